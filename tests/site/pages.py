"""The site's pages, known before it is built."""

from sitekit import ROOT
from sitekit.source import Source

DOCS = ROOT / "docs"

# By address in the built site.
PAGES = {
    f"{path.relative_to(DOCS).with_suffix('').as_posix()}/".removesuffix("index/"): Source(
        path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")
    )
    for path in sorted(DOCS.rglob("*.md"))
}
CHAPTERS = [path for path in PAGES if path.startswith("lesson/") and path != "lesson/recap/"]
