"""Run every call on the cheat sheet, and hold it to covguide's and to the note beside it."""

import re

import numpy as np
import pytest

from tests.site.pages import PAGES

SHEET = PAGES["reference/cheat-sheet/"]
TABLES = {
    section.partition("\n")[0]: re.findall(r"^\| (\S+) \| `(.+)` \| (.+) \|$", section, re.M)
    for section in SHEET.text.split("\n## ")[1:]
}
ROWS = [
    pytest.param(rows[0], row, id=f"{job}: {row[1]}")
    for job, rows in TABLES.items()
    for row in rows[1:]
]

# What each warning in bold claims, as a function of covguide's answer and the number of rows.
WARNINGS = {
    "**divisor n**": lambda ours, n: ours * (n - 1) / n,
    "**1 − r**": lambda ours, n: 1 - ours,
    "**1 − cosine**": lambda ours, n: 1 - ours,
    "**smallest first**": lambda ours, n: ours[::-1],
    "**d²**": lambda ours, n: ours**2,
    "**d², divisor n**": lambda ours, n: ours**2 * n / (n - 1),
}


@pytest.fixture(scope="module")
def namespace():
    found = {}
    for block in SHEET.snippets:
        exec(block.code, found)
    return found


@pytest.mark.parametrize(("first", "row"), ROWS)
def test_call_gives_what_its_note_says(namespace, first, row):
    (library, our_call, our_note), (_, call, note) = first, row
    assert library == "covguide"
    expected = np.asarray(eval(our_call, namespace))
    if note != our_note:
        expected = WARNINGS[note](expected, len(namespace["X"]))
    np.testing.assert_allclose(eval(call, namespace), expected, rtol=1e-9)


def test_no_row_escapes():
    rows = [line for line in SHEET.text.splitlines() if line.startswith("| ")]
    assert len(rows) == len(ROWS) + 2 * len(TABLES)  # each table has a header and our own row


def test_the_data_have_the_ties_and_gaps_that_the_notes_speak_of(namespace):
    gappy, x, y = (namespace[name] for name in ("gappy", "x", "y"))
    assert not x.is_unique
    assert not y.is_unique
    assert 0 < gappy.isna().any().sum() < gappy.shape[1]
