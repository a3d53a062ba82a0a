"""Turn what a block drew into a light and a dark SVG.

A figure is drawn once, in the light palette. Its dark twin is the same SVG with each colour
swapped, so the two cannot differ in anything else.
"""

import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any
from unittest import mock

import matplotlib as mpl
import matplotlib.figure
import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.font_manager import fontManager
from matplotlib.legend import Legend
from matplotlib.text import Text

from sitekit import ROOT
from sitekit.source import Block, PageError, Source

PALETTE = ROOT / "theme/css/palette.css"
STYLE = ROOT / "theme/figures.mplstyle"

# "C0" to "C9". Where Matplotlib has a like hue it keeps its place, so pasted code looks alike.
CYCLE = ("blue", "orange", "green", "red", "plum", "ink", "paper", "grey", "rule", "wash")
MAX_INCHES = 6.4  # any wider, and the labels are too small to read on a phone
PIXELS_PER_POINT = 1.45
MIN_ALT_WORDS = 8


@dataclass(frozen=True)
class Drawing:
    light: str
    dark: str
    width: int
    height: int


def palettes() -> tuple[dict[str, str], dict[str, str]]:
    """The light and the dark colours by name, as the style sheet defines them."""
    rules = re.findall(r"\{(.*?)\}", PALETTE.read_text(encoding="utf-8"), re.S)
    light, dark = (dict(re.findall(r"--cg-(\w+): (#\w{6})", rule)) for rule in rules)
    return light, dark


@cache
def _load_fonts() -> None:
    for face in ("Regular", "It", "Bold"):
        fontManager.addfont(ROOT / f"node_modules/source-sans/TTF/SourceSans3-{face}.ttf")


def settings() -> dict[Any, Any]:
    """Matplotlib's settings for the site."""
    _load_fonts()
    colour, _ = palettes()
    roles = {
        "ink": "text.color axes.labelcolor axes.titlecolor patch.edgecolor hatch.color",
        "grey": "xtick.labelcolor ytick.labelcolor",
        "rule": "axes.edgecolor xtick.color ytick.color grid.color legend.edgecolor",
        "paper": "legend.facecolor figure.facecolor figure.edgecolor axes.facecolor",
    }
    return {
        **mpl.rc_params_from_file(STYLE, use_default_template=False),
        **{key: colour[name] for name, keys in roles.items() for key in keys.split()},
        "axes.prop_cycle": cycler(color=[colour[name] for name in CYCLE]),
    }


@contextmanager
def style() -> Iterator[None]:
    plt.switch_backend("svg")
    # A snippet may end as a script would, by showing its figure. Here that has nothing to do.
    with mpl.rc_context(settings()), mock.patch.object(plt, "show"):
        yield
    discard()


def discard() -> None:
    plt.close("all")


def faults(source: Source) -> Iterator[PageError]:
    """Pictures that no code draws, and figures that do not describe themselves."""
    drawn = {block: block.figure for block in source.blocks if block.figure}
    for image in re.finditer(r"(?<!`)(!\[|<(img|svg|picture)\b)", source.prose):
        if not any(b.end <= image.start() < figure.end for b, figure in drawn.items()):
            yield source.fault(
                source.line(image.start()),
                "no code draws this picture; put ![alt](name.svg) right after a Python block",
            )
    seen = set()
    for block, figure in drawn.items():
        line = source.line(source.text.index("![", block.end))
        if len(re.sub(r"<!--.*?-->", "", figure.alt).split()) < MIN_ALT_WORDS:
            yield source.fault(line, "the alt text is too short to say what the figure shows")
        if not figure.caption.strip():
            yield source.fault(line, "this figure needs a caption, on the line after its image")
        if figure.name in seen:
            yield source.fault(line, f"two figures are named {figure.name}.svg")
        seen.add(figure.name)


def take(source: Source, block: Block) -> Drawing | None:
    """Collect what a block has just drawn. That is one figure if an image follows, else none."""
    __tracebackhide__ = True
    drawn = [plt.figure(number) for number in plt.get_fignums()]
    if len(drawn) != bool(block.figure):
        shown = "1 figure" if block.figure else "no figure"
        raise source.fault(block.line, f"the page shows {shown}, but the code draws {len(drawn)}")
    try:
        return from_svg(_to_svg(drawn[0])) if drawn else None
    except (ValueError, Warning) as error:
        raise source.fault(block.line, str(error)) from error


def _to_svg(figure: mpl.figure.Figure) -> str:
    if figure.get_figwidth() > MAX_INCHES:
        raise ValueError(f"a figure may be {MAX_INCHES} inches wide at most, to suit a phone")
    if not any(axes.has_data() or axes.texts for axes in figure.axes):
        raise ValueError("this figure is empty")
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    _refuse_overlaps(figure)
    return svg.getvalue()


def _refuse_overlaps(figure: mpl.figure.Figure) -> None:
    labels = [text for axes in figure.axes for text in (*axes.texts, axes.title)] + figure.texts
    labels += [text for legend in figure.findobj(Legend) for text in legend.get_texts()]
    boxes = [
        (label.get_text(), Text.get_window_extent(label).padded(-1.5))
        for label in labels
        if label.get_text() and label.get_rotation() % 90 == 0
    ]
    for (one, box), (other, other_box) in itertools.combinations(boxes, 2):
        if box.overlaps(other_box):
            raise ValueError(f"the labels {one!r} and {other!r} overlap")


def from_svg(svg: str) -> Drawing:
    """Both schemes of an SVG that Matplotlib drew in the light palette."""
    light, dark = palettes()
    swap = {light[name]: dark[name] for name in light}
    svg = re.sub(r"<metadata>.*?</metadata>|<!--.*?-->", "", svg[svg.index("<svg") :], flags=re.S)
    colour = re.compile(r"(?<=: )#[0-9a-f]{6}\b")
    foreign = set(colour.findall(svg)) - set(swap)
    if foreign or "<image" in svg:
        what = ", ".join(sorted(foreign)) or "a raster image"
        raise ValueError(f'{what} cannot follow the colour scheme; draw with "C0" to "C9"')
    # Matplotlib leaves a black fill unsaid, because it is SVG's default.
    svg = svg.replace("<svg ", f'<svg style="fill: {light["ink"]}" ', 1)
    # A hundredth of a point is finer than any screen, and a third of the bytes.
    svg = re.sub(r' (?:d|x|y)="[^"]*"', lambda m: re.sub(r"(\.\d\d)\d+", r"\1", m[0]), svg)
    svg = _thinned(re.sub(r"\s+", " ", svg))
    width, height = map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0])
    return Drawing(
        svg,
        colour.sub(lambda m: swap[m[0]], svg),
        round(width * PIXELS_PER_POINT),
        round(height * PIXELS_PER_POINT),
    )


def _thinned(svg: str) -> str:
    """Drop each marker that lands on two of its like, where it would cost time and not be seen."""
    seen: Counter[tuple[str, int, int, str]] = Counter()

    def marker(match: re.Match[str]) -> str:
        spot = (match[1], round(float(match[2])), round(float(match[3])), match[4])
        seen[spot] += 1
        return match[0] if seen[spot] <= 2 else ""

    return re.sub(r'<use xlink:href="(#m\w+)" x="([-\d.]+)" y="([-\d.]+)"([^>]*)/> ', marker, svg)
