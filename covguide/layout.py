"""Setting out a report as plain text."""

import math
import textwrap

WIDTH = 76
LEAST_CHANCE = 1e-12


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


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def length(d: float) -> str:
    return f"{round(d, 9):.2f}" if d < 1e4 else f"{d:.2e}"


def chance(p_value: float) -> str:
    return f"<{LEAST_CHANCE:g}" if p_value < LEAST_CHANCE else figure(p_value, 2)


def figure(x: float, digits: int) -> str:
    """Write x to some significant digits, or more if that saves a short exponent."""
    if 1 <= abs(x) < 1e9:
        digits = max(digits, len(f"{abs(x):.0f}"))
    return f"{float(f'{x:.{max(digits, 11)}g}'):z.{digits}g}"  # the first rounding removes noise


def pair(value: float, expected: float) -> list[str]:
    """Write two numbers with enough digits to show how they differ."""
    size, gap = max(abs(value), abs(expected)), abs(value - expected)
    digits = 4 if gap <= 1e-15 * size else max(4, 2 + int(math.log10(size / gap)))
    return [figure(value, digits), figure(expected if abs(expected) > 1e-12 * size else 0, digits)]
