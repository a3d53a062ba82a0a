"""Run pages' code for the build, in fresh processes, so that edits to the package are seen."""

import hashlib
import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np

from sitekit import ROOT, browser_python, optional, snippets, standalone, style
from sitekit.drawing import Drawing
from sitekit.source import Block, Source

START = re.compile(r'data-start="([^"]*)"')
SLOW_TO_IMPORT = [
    "__main__",
    "hatchling.builders.wheel",
    "matplotlib.pyplot",
    "pandas",
    "scipy.stats",
    "sybil",
    "unittest.mock",
]


@dataclass(frozen=True)
class Results:
    """What a page's code gives the build."""

    drawings: dict[str, Drawing]  # by the figure's name
    starts: dict[str, str]  # a live figure's first state, as JSON
    runnable: set[str]  # the scripts that a browser can run


# Lasts as long as `mkdocs serve` does, and no longer.
_results: dict[tuple[object, ...], Results] = {}


def execute(sources: list[Source]) -> dict[Source, Results]:
    """Only a source whose code or inputs have changed is run again."""
    inputs = fingerprint()
    keys = {source: (inputs, *map(_essence, source.snippets)) for source in sources}
    stale = [source for source in sources if keys[source] not in _results]
    # Workers are forked from a server that holds the slow libraries, and never our own code.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(SLOW_TO_IMPORT)
    with ProcessPoolExecutor(mp_context=context) as pool:
        jobs = [(s, pool.submit(_draw, s), pool.submit(_runnable, s)) for s in stale]
        try:
            for source, drawn, runnable in jobs:
                _results[keys[source]] = Results(*drawn.result(), runnable.result())
        finally:
            pool.shutdown(cancel_futures=True)
    return {source: _results[keys[source]] for source in sources}


def fingerprint() -> bytes:
    """A digest of all that a page's code depends on, other than itself."""
    package = [p for p in (ROOT / "covguide").rglob("*.*") if p.suffix != ".pyc"]
    paths = sorted([*package, *(ROOT / "sitekit").glob("*.py"), style.PALETTE, style.STYLE])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


def for_figures(source: Source) -> list[Block]:
    """The blocks up to the last figure, less those that the build must do without."""
    last = max((block.start for block in source.snippets if block.figure), default=-1)
    skipped = optional.torch_blocks(source)
    return [block for block in source.snippets if block.start <= last and block not in skipped]


def _essence(block: Block) -> object:
    return block.text, block.figure and (block.figure.name, block.figure.attributes)


def _draw(source: Source) -> tuple[dict[str, Drawing], dict[str, str]]:
    drawings, starts = {}, {}
    with snippets.session() as namespace:
        for block in [] if source.is_lab else for_figures(source):
            if (drawing := snippets.run(source, block, namespace)) and block.figure:
                drawings[block.figure.name] = drawing
                if start := START.search(block.figure.attributes):
                    starts[block.figure.name] = json.dumps(
                        eval(start[1], namespace), default=_plain
                    )
    return drawings, starts


def _runnable(source: Source) -> set[str]:
    scripts = set()
    with snippets.session():
        for block in source.snippets:
            try:
                if browser_python.can_run(script := standalone.script(source, block)):
                    scripts.add(script)
            except Exception as error:
                raise source.fault(block.line, f"run alone, this block raises {error!r}") from error
    return scripts


def _plain(array: np.ndarray) -> object:
    return array.round(6).tolist()
