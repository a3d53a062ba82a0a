"""What readers ask for must bring up a page that answers it, among the first three."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from sitekit import ROOT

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
    "how do I detect anomalies in sensor readings": ["how-to/monitor-new-rows"],
    "standardize": ["lesson/cosine", "next/pca"],
    "centering": ["lesson/cosine"],
    "streaming": ["how-to/bigger-than-memory"],
    "mahal": ["lesson/mahalanobis"],
    "what is the mahalanbois distanse": ["lesson/mahalanobis"],
    "can I correlate gender with income?": ["how-to/categories-and-ratings"],
    "principal_axes": ["reference/api/matrices"],
    "TypeError: 'city' holds text, such as 'York'. Leave it out": ["reference/errors"],
    'File "a.py", line 3\nnumpy.linalg.LinAlgError: Singular matrix': [
        "how-to/singular-covariance"
    ],
}


def test_search_finds_an_answer_to_each_question(site):
    command = ["node", ROOT / "theme/tools/ask.js", site]
    found = json.loads(subprocess.check_output(command, input=json.dumps([*QUESTIONS]), text=True))
    missed = {
        question: pages[:3]
        for (question, answers), pages in zip(QUESTIONS.items(), found, strict=True)
        if not {page.rstrip("/") for page in pages[:3]} & set(answers)
    }
    assert missed == {}


def test_text_pasted_by_mouse_leads_to_its_section(visit):
    page = visit("")
    page.get_by_role("button", name="Search").click()
    page.keyboard.insert_text("kidney stones")  # with no key events
    page.get_by_role("search").get_by_role("link").first.click()
    expect(page.locator("h1")).to_contain_text("Simpson")
    assert page.url.endswith("#better-in-every-group-worse-overall")


def test_enter_while_it_loads_keeps_the_page_and_the_words(visit):
    page = visit("lesson/cosine/#exercises")
    held = []
    page.route("**/search.json", lambda route: held.append(route))
    with page.expect_request("**/search.json"):
        page.keyboard.press("/")
    page.keyboard.type("masking\n")
    expect(page.get_by_role("search")).to_contain_text("Loading")
    held[0].continue_()
    expect(page.get_by_role("search").get_by_role("link").first).to_contain_text("Mahalanobis")
    assert page.url.endswith("cosine/#exercises")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Mahalanobis")


@pytest.mark.parametrize("file", ["search.json", "engine.js"])
def test_a_failed_download_is_tried_again(visit, file):
    page = visit("")
    page.route(f"**/{file}*", lambda route: route.abort())
    page.reload()  # so that the route is in force before the page asks for anything
    page.keyboard.press("/")
    page.keyboard.insert_text("ties")
    expect(page.get_by_role("search")).to_contain_text("could not be downloaded")
    page.unroute_all()
    page.keyboard.press("Enter")
    expect(page.get_by_role("search").get_by_role("link").first).to_be_visible()
