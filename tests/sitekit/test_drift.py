"""The guarantee, tried on the real lesson: change the text or the code, and a check fails."""

import re

import pytest

import covguide as cg
from sitekit import bindings, checks, snippets
from sitekit.source import Block, PageError, Source
from tests.site.pages import PAGES

LESSON = [path for path in PAGES if path.startswith("lesson/")]


def with_last_digit_changed(claim, number, step):
    digits = re.match(r"[^eE×\\%]*[0-9]", number.text)[0]
    changed = digits[:-1] + str((int(digits[-1]) + step) % 10) + number.text[len(digits) :]
    (parsed,) = bindings.numerals(Source("", f"${changed}$"))
    numerals = [parsed if other is number else other for other in claim.numerals]
    return bindings.Claim(claim.start, claim.text, numerals)


def fails(source, claim, namespace):
    try:
        bindings.check(source, claim, namespace)
    except PageError:
        return True
    return False


@pytest.mark.parametrize("path", LESSON)
def test_changing_the_last_digit_of_any_bound_number_fails(path):
    source = PAGES[path]
    with snippets.session() as namespace:
        for step in checks.steps(source):
            if isinstance(step, Block):
                snippets.run(source, step, namespace)
                continue
            bound = bindings.check(source, step, namespace)
            for change in (1, -1):
                changed = [with_last_digit_changed(step, n, change) for n in step.numerals]
                assert sum(fails(source, claim, namespace) for claim in changed) == bound, step


def test_a_pearson_that_is_one_percent_wrong_fails(monkeypatch):
    pearson = cg.pearson
    monkeypatch.setattr(cg, "pearson", lambda x, y: 1.01 * pearson(x, y))
    source = PAGES["lesson/cosine/"]
    with snippets.session() as namespace, pytest.raises(PageError, match=r"0\.782"):
        snippets.run(source, source.snippets[0], namespace)
