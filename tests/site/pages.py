"""The site's pages, known before it is built."""

from bs4 import BeautifulSoup

from sitekit import ROOT
from sitekit.source import Source, package_docstrings

DOCS = ROOT / "docs"

# By address in the built site.
PAGES = {
    f"{path.relative_to(DOCS).with_suffix('').as_posix()}/".removesuffix("index/"): Source(
        path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")
    )
    for path in sorted(DOCS.rglob("*.md"))
}
CHAPTERS = [path for path in PAGES if path.startswith("lesson/") and path != "lesson/recap/"]
DOCSTRING_BLOCKS = [block for source in package_docstrings() for block in source.snippets]


def article(site, path):
    html = (site / path / "index.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").article


def copyable(site, path):
    """Each Python block on a built page, with its buttons."""
    known = {b.text.strip(): b for b in [*DOCSTRING_BLOCKS, *PAGES[path].snippets]}
    for buttons in article(site, path).select("cg-buttons"):
        if block := known.get(buttons.find_next_sibling("pre").get_text().strip()):
            yield block, buttons


def lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]
