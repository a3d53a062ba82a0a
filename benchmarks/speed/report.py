"""Setting out the measurements, for the terminal and for the speed page."""

import math
import os
import platform
import re
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from textwrap import indent

from benchmarks.speed.plans import GOALS, UNTIMED, Goal
from benchmarks.speed.timing import Result, Scaling

LIBRARIES = "covguide", "numpy", "scipy", "pandas", "polars", "scikit-learn", "narwhals"


def line(result: Result) -> str:
    return (
        f"{result.name:37} {result.input:24} {duration(result.time):>8} "
        f"{times(result.ratio):>7} {result.peer:12} {size(result.memory):>8} against "
        f"{size(result.peer_memory):8}{'' if result.met else ' MISSED'}"
    )


def page(results: list[Result], scalings: list[Scaling]) -> str:
    sections = [
        "## The goals",
        "Each ratio is the peer's time over ours, so higher is better.",
        goals(results),
        memory_goals(results),
        "## Where we lose or miss a goal",
        *losses(results),
        "## Every call",
        "The ratios span all of a call's inputs. Peak memory is on the largest of them.",
        summary(results),
        " ".join(f"`{name}` is not timed, as it {reason}." for name, reason in UNTIMED.items()),
        "## At ten times the rows",
        "The factor by which our cost grew, and in brackets the factor that the job needs.",
        growth(scalings),
        "## Versions and hardware",
        machine(),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def goals(results: list[Result]) -> str:
    rows = [
        [goal.job, goal.peer, times(goal.ratio), span(own), f"{met(own)}\u00a0of\u00a0{len(own)}"]
        for goal in GOALS
        if (own := aimed_at(goal, results))
    ]
    return table(["Job", "Peer", "Goal", "Measured", "Cases met"], rows)


def memory_goals(results: list[Result]) -> str:
    return " ".join(
        f"{goal.job}: extra memory is at most {max(r.memory_share for r in own):.1%} of the "
        f"input, where the goal is under {goal.memory:.0%}."
        for goal in GOALS
        if goal.memory < math.inf and (own := aimed_at(goal, results))
    )


def losses(results: list[Result]) -> list[str]:
    missed = [result for result in results if not result.met]
    slower = [result for result in results if result.met and result.ratio < 1]
    return [
        "These cases miss their goal." if missed else "No case misses its goal.",
        by_shape(missed),
        folded("Slower than the peer, but by no more than the goal allows", by_shape(slower)),
    ]


def folded(title: str, text: str) -> str:
    return text and f'??? note "{title}"\n\n{indent(text, "    ")}'


def by_shape(results: list[Result]) -> str:
    """A row for each call and shape, which lists the forms of input."""
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.name, result.input.partition(", ")[0]), []).append(result)
    rows = [
        [
            call(name),
            span(own),
            ", ".join([shape, *(form for r in own if (form := r.input.partition(", ")[2]))]),
            peers(own),
            duration(max(result.time for result in own)),
        ]
        for (name, shape), own in groups.items()
    ]
    return table(["Call", "Ratio", "Input", "Peer", "Our longest"], rows)


def summary(results: list[Result]) -> str:
    rows = []
    for name in dict.fromkeys(result.name for result in results):
        own = [result for result in results if result.name == name]
        largest = max(own, key=lambda result: (result.cells, result.peer_memory is not None))
        memory = size(largest.memory), size(largest.peer_memory)
        rows.append([call(name), span(own), peers(own), *memory])
    return table(["Call", "Ratio", "Peers", "Our memory", "Peer's memory"], rows)


def growth(scalings: list[Scaling]) -> str:
    rows = [
        [
            call(scaling.name) + ("" if scaling.met else " (too steep)"),
            "{:,} × {}".format(*scaling.need.shape),
            f"{scaling.time:.1f} ({scaling.need.time:g})",
            f"{scaling.memory:.1f} ({scaling.need.memory:g})",
        ]
        for scaling in scalings
    ]
    return table(["Call", "From", "Time", "Memory"], rows)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"{model[1] if model else platform.processor()} with {os.cpu_count()} cores, "
        f"{platform.system()} on {platform.machine()}. "
        f"Python {platform.python_version()}, {libraries}."
    )


def aimed_at(goal: Goal, results: list[Result]) -> list[Result]:
    return [result for result in results if result.goal == goal]


def met(results: list[Result]) -> int:
    return sum(result.met for result in results)


def peers(results: list[Result]) -> str:
    return ", ".join(dict.fromkeys(result.peer for result in results))


def call(name: str) -> str:
    function, _, option = name.partition(" ")
    return f"`{function}` {option}".strip()


def span(results: list[Result]) -> str:
    ratios = [result.ratio for result in results]
    return "\u00a0to\u00a0".join(dict.fromkeys([times(min(ratios)), times(max(ratios))]))


def times(ratio: float) -> str:
    """Two significant digits, rounded down so that a near miss never reads as a hit."""
    places = 1 - math.floor(math.log10(ratio))
    return f"{math.floor(round(ratio * 10**places, 9)) / 10**places:g}×"


def duration(seconds: float) -> str:
    return in_units(seconds * 1e6, ["µs", "ms", "s"])


def size(memory: int | None) -> str:
    return "unknown" if memory is None else in_units(memory / 1e3, ["kB", "MB", "GB"])


def in_units(value: float, units: Sequence[str]) -> str:
    if value >= 995 and len(units) > 1:
        return in_units(value / 1e3, units[1:])
    return f"{float(f'{value:.2g}'):g} {units[0]}"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join(lines) if len(lines) > 2 else ""
