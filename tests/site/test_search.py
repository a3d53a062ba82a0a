"""What readers ask for must bring up a page that answers it, among the first three."""

from urllib.parse import urlsplit

QUESTIONS = {
    "covariance or correlation": ["lesson/cosine"],
    "np.cov has the wrong shape": ["lesson/covariance-matrix"],
    "n or n − 1": ["lesson/deviations"],
    "n or n-1": ["lesson/deviations"],
    "Pearson or Spearman": ["lesson/rank-correlation"],
    "ties": ["lesson/rank-correlation"],
    "Mahalanobis threshold": ["lesson/mahalanobis"],
    "singular matrix": ["how-to/singular-covariance"],
    "does r = 0 mean independent": ["lesson/zero-correlation"],
    "Mahalanobis against Euclid": ["lesson/mahalanobis"],
    "missing values": ["how-to/missing-values"],
    "draw a 95% ellipse": ["how-to/draw-an-ellipse"],
    "share inside one sigma": ["lesson/gaussian-ellipses"],
    "interval for r": ["next/trusting-r"],
    "matrix not positive semi-definite": ["how-to/missing-values"],
    "which feature made the outlier": ["how-to/unusual-rows"],
    "PCA on covariance or correlation": ["next/pca"],
    "correlated samples": ["how-to/generate-and-whiten"],
    "d or d²": ["reference/cheat-sheet", "lesson/recap"],
    "constant column": ["lesson/cosine", "reference/errors"],
    "masking": ["lesson/mahalanobis"],
    "two uncorrelated normals": ["lesson/zero-correlation"],
    "ZCA, PCA or Cholesky whitening": ["how-to/generate-and-whiten"],
    "pooled or split": ["lesson/simpsons-paradox"],
    "conditional Gaussian": ["lesson/gaussian-ellipses"],
    "r against slope": ["lesson/cosine"],
    "correlation with NaN": ["how-to/missing-values"],
    "remove outliers from dataframe": ["how-to/unusual-rows"],
    "anomaly detection": ["how-to/unusual-rows"],
    "csv too large": ["how-to/bigger-than-memory"],
    "control for a third variable": ["lesson/simpsons-paradox"],
    "skewed data log transform": ["labs/height-and-weight"],
    "is my correlation significant": ["next/trusting-r"],
    "could not convert string to float": ["reference/errors"],
    "VIF multicollinearity": ["how-to/singular-covariance"],
    "which columns are most correlated": ["how-to/messy-table"],
}


def test_search_finds_an_answer_to_each_question(visit, address):
    page = visit("reference/glossary/")
    box = page.get_by_role("textbox", name="Search")
    results = page.locator(".md-search-result__item > .md-search-result__link:first-child")
    box.press_sequentially("ties")
    results.first.wait_for()  # the index is built
    missed = {}
    for question, answers in QUESTIONS.items():
        for text, state in (("", "detached"), (question, "attached")):
            box.fill(text)
            box.press("End")  # the theme listens for keys
            results.first.wait_for(state=state)
        links = results.evaluate_all("links => links.slice(0, 3).map(link => link.href)")
        found = [urlsplit(link.removeprefix(address)).path.rstrip("/") for link in links]
        if not set(found) & set(answers):
            missed[question] = found
    assert missed == {}
