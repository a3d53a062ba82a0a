"""The API reference is complete, and tied to the pages that teach it."""

import inspect
from urllib.parse import urljoin

import pytest

import covguide
from covguide import plot
from tests.site.pages import CHAPTERS, PAGES, article

PUBLIC = {f"covguide.{name}": getattr(covguide, name) for name in covguide.__all__}
PUBLIC |= {f"covguide.plot.{name}": getattr(plot, name) for name in plot.__all__}
METHODS = [
    f"{name}.{member}"
    for name, thing in PUBLIC.items()
    if inspect.isclass(thing)
    for member, value in vars(thing).items()
    if inspect.isroutine(value) and not member.startswith("_")
]
# A result has the formula of the function that returns it, and a plot or a data set has none.
RESULTS = [name for name, thing in PUBLIC.items() if thing.__doc__.startswith("What `")]
NO_FORMULA = [*RESULTS, "covguide.load_dataset", *(name for name in PUBLIC if ".plot." in name)]


@pytest.fixture(scope="module")
def entries(site):
    """Each documented name, with its page and its part of that page."""
    return {
        heading["id"]: (path, heading.parent)
        for path in PAGES
        if path.startswith("reference/api/")
        for heading in article(site, path).select(".doc-heading")
    }


def test_all_lists_every_public_name():
    found = {name for name, thing in vars(covguide).items() if not inspect.ismodule(thing)}
    assert {name for name in found if not name.startswith("_")} == set(covguide.__all__)


@pytest.mark.parametrize("name", [*PUBLIC, *METHODS])
def test_each_name_has_its_example_formula_and_source(entries, name):
    contents = entries[name][1].select_one(".doc-contents")
    assert contents.select(":scope > .language-pycon")
    assert contents.select(":scope > details.mkdocstrings-source")
    assert bool(contents.select(":scope > blockquote")) == (name not in NO_FORMULA)


@pytest.mark.parametrize("name", [name for name in PUBLIC if name not in RESULTS])
def test_links_run_both_ways(site, entries, name):
    path, entry = entries[name]
    teacher = urljoin(path, entry.find_next_sibling().select_one(".taught a")["href"])
    back = [urljoin(teacher, link["href"]) for link in article(site, teacher).select("a[href]")]
    assert f"{path}#{name}" in back


@pytest.mark.parametrize("path", CHAPTERS)
def test_each_chapter_ends_with_worked_exercises(site, path):
    solutions = article(site, path).select("#exercises ~ details.solution:has(pre)")
    assert 3 <= len(solutions) <= 4
