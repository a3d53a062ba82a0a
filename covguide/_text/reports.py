"""How outliers and their explanations are set out as plain text."""

import math
import textwrap
from collections.abc import Hashable
from typing import Any

import numpy as np

from covguide._text.words import counted, listed

WIDTH = 76
LEAST_CHANCE = 1e-12
MOST_COLUMNS = 15  # that an explanation lists


def outliers(report: Any, worst: list[Any], advice: list[str]) -> str:
    """An `Outliers`, with the explanations of its worst rows."""
    flags, dropped = int(report.flagged.sum()), int(np.isnan(report.distance).sum())
    n = len(report.flagged) - dropped
    lines = [
        paragraph(
            f"{flags:,} of {counted(n, 'row')} flagged at alpha = {report.alpha:g}. "
            f"Chance alone would flag about {figure(n * report.alpha, 2)}."
        )
    ]
    if dropped:
        lines.append(f"{counted(dropped, 'row')} with missing values dropped.")
    if flags:
        header = ["row", "d", "p-value", "mostly", "value", "expected", "off by"]
        lines.append(grid(header, [summary(why) for why in worst], "<>><>>>", flags))
    for title, columns in ("Left out", report.left_out), ("Straightened", report.transformed):
        alike: dict[str, list[str]] = {}
        for column, note in columns.items():
            alike.setdefault(note, []).append(name(column))
        if notes := [f"{listed(names)} ({note})" for note, names in alike.items()]:
            lines.append(paragraph(f"{title}: {'; '.join(notes)}."))
    return "\n".join([*lines, *map(paragraph, advice)])


def advice(too_many: bool, method: str, group: tuple[float, Hashable] | None) -> list[str]:
    """What to do about a table that is not one cloud."""
    notes = []
    if too_many and method == "adaptive":
        notes.append("That is far more than chance explains. Look for what those rows share.")
    elif too_many:
        notes.append(
            "That is far more than chance explains. Groups or skew can do that, as well "
            "as true outliers. Fit each group on its own, or transform skewed columns."
        )
    if group:
        notes.append(
            f"About {group[0]:.0%} of the rows stand apart as a group, most clearly in "
            f"{name(group[1])}. They are too many to flag, and can hide a row that is odd for its "
            "own group. Split the table, and run each group on its own."
        )
    return notes


def name(column: Hashable) -> str:
    return cut(" ".join(column.split()), 40) if isinstance(column, str) else f"column {column}"


def logarithm(gap: float, median: float) -> str:
    """How a column was straightened, given the gap from its median to the logarithm's pole."""
    pole = float(median + gap)
    if abs(pole) < 1e-9 * abs(gap):
        return "skewed right, so log(x)" if gap < 0 else "skewed left, so log(-x)"
    digits = max(3, 3 + int(math.log10(abs(pole / gap))))
    if gap < 0:
        return f"skewed right, so log(x {'+' if pole < 0 else '-'} {figure(abs(pole), digits)})"
    return f"skewed left, so log({figure(pole, digits)} - x)"


def summary(why: Any) -> list[str]:
    """An `Explanation` as one line of a report."""
    numbers = compared(why.values[0], why.expected[0], why.z_scores[0])
    return [str(why.row), length(why.distance), chance(why.p_value), name(why.columns[0]), *numbers]


def explanation(why: Any) -> str:
    """An `Explanation`, with a line for each column."""
    entries = zip(why.columns, why.shares, why.values, why.expected, why.z_scores, strict=True)
    rows = [
        [str(label), *compared(*cell), f"{round(share, 9):.0%}"] for label, share, *cell in entries
    ]
    title = f"Row {why.row} lies at d = {length(why.distance)} (p-value {chance(why.p_value)})."
    header = ["column", "value", "expected", "off by", "share of d²"]
    return f"{paragraph(title)}\n{grid(header, rows[:MOST_COLUMNS], '<>>>>', len(rows))}"


def paragraph(text: str) -> str:
    return textwrap.fill(text, WIDTH)


def grid(header: list[str], rows: list[list[str]], sides: str, total: int) -> str:
    """Set cells in columns, each against its side, "<" or ">". Cut text that will not fit.

    If the rows are only the first of `total`, a last line says so.
    """
    cells = [header, *([" ".join(cell.split()) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    text = [j for j, side in enumerate(sides) if side == "<"]
    while sum(widths) + 2 * len(widths) > WIDTH:
        widths[max(text, key=widths.__getitem__)] -= 1
    lines = [
        "".join(
            f"  {cut(cell, width):{side}{width}}"
            for cell, side, width in zip(row, sides, widths, strict=True)
        )
        for row in cells
    ]
    return "\n".join(lines + [f"  ... and {total - len(rows):,} more"] * (total > len(rows)))


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def length(d: float) -> str:
    return f"{round(d, 9):.2f}" if d < 1e4 else f"{d:.2e}"


def chance(p_value: float) -> str:
    return f"<{LEAST_CHANCE:g}" if p_value < LEAST_CHANCE else figure(p_value, 2)


def figure(x: float, digits: int) -> str:
    """Write x to some significant digits, or more if that saves a short exponent."""
    if 1 <= abs(x) < 1e9:
        digits = max(digits, len(f"{abs(x):.0f}"))
    return f"{float(f'{x:.{max(digits, 11)}g}'):z.{digits}g}"  # the first rounding removes noise


def compared(value: float, expected: float, z: float) -> list[str]:
    """Write two numbers with enough digits to show how they differ, and then the gap."""
    size, gap = max(abs(value), abs(expected)), abs(value - expected)
    digits = 4 if gap <= 1e-15 * size else max(4, 2 + int(math.log10(size / gap)))
    expected = expected if abs(expected) > 1e-12 * size else 0
    off = f"{round(z, 9):+z.1f} sd" if abs(z) < 1e4 else f"{z:+.0e} sd"
    return [figure(value, digits), figure(expected, digits), "a rule" if math.isinf(z) else off]
