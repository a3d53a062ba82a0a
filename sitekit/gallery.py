"""Draw the figures of many pages, in fresh processes, so that edits to the package are seen."""

import hashlib
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from sitekit import ROOT, figures, optional, snippets
from sitekit.figures import Drawing
from sitekit.source import Block, Source

# Lasts as long as `mkdocs serve` does, and no longer.
_drawn: dict[tuple[object, ...], dict[str, Drawing]] = {}


def draw(sources: list[Source]) -> dict[str, dict[str, Drawing]]:
    """Each page's drawings by name. Only pages whose code or inputs changed are run again."""
    inputs = fingerprint()
    keys = {
        source: (inputs, *((b.text, b.figure and b.figure.name) for b in _needed(source)))
        for source in sources
    }
    stale = [source for source in sources if keys[source] not in _drawn]
    workers = max(1, min(len(stale), os.cpu_count() or 1))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        _drawn.update(zip(map(keys.__getitem__, stale), pool.map(_draw_page, stale), strict=True))
    return {source.path: _drawn[keys[source]] for source in sources}


def fingerprint() -> bytes:
    """A digest of all that a page's code depends on, other than itself."""
    package = [p for p in (ROOT / "covguide").rglob("*.*") if p.suffix != ".pyc"]
    paths = sorted([*package, *(ROOT / "sitekit").glob("*.py"), figures.PALETTE, figures.STYLE])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def _needed(source: Source) -> list[Block]:
    """The blocks up to the last figure, less those that the build must do without."""
    last = max((block.start for block in source.snippets if block.figure), default=-1)
    skipped = optional.torch_blocks(source)
    return [block for block in source.snippets if block.start <= last and block not in skipped]


def _draw_page(source: Source) -> dict[str, Drawing]:
    drawings = {}
    with snippets.session() as namespace:
        for block in _needed(source):
            if (drawing := snippets.run(source, block, namespace)) and block.figure:
                drawings[block.figure.name] = drawing
    return drawings
