"""The site's pages, known before it is built."""

from bs4 import BeautifulSoup

from sitekit import ROOT
from sitekit.source import Source, docstrings

DOCS = ROOT / "docs"

# By address in the built site.
PAGES = {
    f"{path.relative_to(DOCS).with_suffix('').as_posix()}/".removesuffix("index/"): Source(
        path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")
    )
    for path in sorted(DOCS.rglob("*.md"))
}
CHAPTERS = [path for path in PAGES if path.startswith("lesson/") and path != "lesson/recap/"]
DOCSTRING_BLOCKS = [
    block
    for module in sorted((ROOT / "covguide").rglob("*.py"))
    for docstring in docstrings(module.name, module.read_text(encoding="utf-8"))
    for block in docstring.snippets
]


def article(site, path):
    html = (site / path / "index.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").article
