"""The goals, and the inputs on which each job is held to them.

A job takes a table and gives the calls to time, ours and then each peer's. Whatever it does
before giving them is set-up, and is not timed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from benchmarks.speed import tables
from benchmarks.speed.tables import FORMS, Shape
from covguide.table import Floats

Call = Callable[[], Any]
Calls = tuple[Call, dict[str, Call]]

UNTIMED = {"SingularCovarianceError": "is an exception"}


@dataclass(frozen=True)
class Goal:
    """The least that the peer's time over ours should be."""

    job: str
    peer: str
    ratio: float
    memory: float = np.inf  # the most extra memory, as a share of the input
    excused: float = 0  # the seconds by which we may trail


TALL = Goal("Covariance and correlation, about 10⁶ rows", "NumPy", 2, memory=0.1)
FRAME = Goal("The same from a data frame", "pandas", 1.5)
WIDE = Goal("The same with hundreds of columns", "NumPy", 1)
DISTANCE = Goal("Mahalanobis distance and log density, 10⁶ rows", "scikit-learn, SciPy", 2)
SHRUNK = Goal("Shrunk fit", "scikit-learn", 2)
SPEARMAN = Goal("Spearman matrix, about 200,000 × 20", "SciPy, pandas", 4)
POLARS = Goal("Spearman matrix, about 200,000 × 20", "polars", 1)
GAPS = Goal("Pairwise correlation, about 100,000 × 50", "pandas", 5)
TEST = Goal("Correlation test, about 100 pairs", "SciPy", 3)
FEW = Goal("Robust outliers, about 200 × 5", "scikit-learn", 2)
MANY = Goal("Robust outliers, 100,000 × 10", "scikit-learn", 50)
IMPORT = Goal("Import, in at most 1.5 times as long", "NumPy", 1 / 1.5)
REST = Goal("Everything else, to within 100 µs", "the usual one", 1, excused=100e-6)
PLOT = Goal("The plots, drawn", "Matplotlib", 1)
NONE = Goal("Distance correlation", "SciPy", 0)
GOALS = (
    TALL,
    FRAME,
    WIDE,
    DISTANCE,
    SHRUNK,
    SPEARMAN,
    POLARS,
    GAPS,
    TEST,
    FEW,
    MANY,
    IMPORT,
    REST,
    PLOT,
)

Plan = list[tuple[Goal, Shape, str]]


def on(*shapes: Shape, forms: Sequence[str] = tuple(FORMS), goal: Goal = REST) -> Plan:
    """Each shape in each form, except that lists stop at 200,000 values."""
    pairs = product(shapes, forms)
    return [(goal, (n, p), form) for (n, p), form in pairs if form != "list" or n * p <= 200_000]


C = ["C array"]
ARRAYS = ["C array", "F array"]
LONG = (1_000_000, 3), (1_200_000, 7), (900_000, 11), (1_000_000, 30)
BROAD = (2_000, 300), (10_000, 600)
PAIRS = on((20, 2), (100_000, 2)) + on((1_000_000, 2), forms=["F array"])
TABLES = on((20, 3), (20_000, 10), (600, 200))
SQUARES = on((3, 3), (200, 200))
MATRICES = (
    on(*LONG, forms=ARRAYS, goal=TALL)
    + on(*LONG, forms=["pandas"], goal=FRAME)
    + on(*BROAD, forms=ARRAYS, goal=WIDE)
    + on(LONG[1], forms=["polars"])
    + TABLES
)
POINTS = on(*[(1_000_000, p) for p in (3, 6, 12, 30)], forms=ARRAYS, goal=DISTANCE) + TABLES
RANKS = on((200_000, 20), forms=[*ARRAYS, "pandas"], goal=SPEARMAN)


def close(ours: Any, theirs: Any) -> bool:
    a, b = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    return a.size == b.size and np.allclose(a.ravel(), b.ravel(), rtol=1e-7, atol=1e-9)


@dataclass(frozen=True)
class Growth:
    """By what factors the job's time and memory need to grow at ten times the rows."""

    shape: Shape
    time: float = 10
    memory: float = 10


BLOCKED = Growth((100_000, 10), memory=1)
PER_ROW = Growth((100_000, 10))
SORTED = Growth((50_000, 4), time=12)


@dataclass(frozen=True)
class Job:
    name: str  # the public name, and any option
    calls: Callable[[Any], Calls]
    plan: Plan
    table: Callable[[int, int], Floats] = tables.gaussian
    agree: Callable[[Any, Any], bool] = close
    growth: Growth | None = None
    covers: Sequence[str] = ()  # the other public names that the calls use


@dataclass(frozen=True)
class Case:
    job: Job
    goal: Goal
    shape: Shape
    form: str

    def calls(self) -> Calls:
        return self.job.calls(FORMS[self.form](self.job.table(*self.shape)))

    def __str__(self) -> str:
        return f"{self.job.name}, {self.shape[0]}x{self.shape[1]}, {self.form}"


JOBS: list[Job] = []


def job(name: str, plan: Plan, **options: Any) -> Callable[[Callable[[Any], Calls]], None]:
    return lambda calls: JOBS.append(Job(name, calls, plan, **options))


def cases(seed: int | None = None) -> Iterator[Case]:
    """Every case. With a seed, its shapes are moved to ones that nobody has tuned for."""
    for job in JOBS:
        for goal, shape, form in job.plan:
            yield Case(job, goal, shape if seed is None else moved(shape, seed), form)


def moved(shape: Shape, seed: int) -> Shape:
    """Up to a half longer or a third shorter, and likewise wider if the width is free."""
    n, p = shape
    longer, wider = 1.5 ** np.random.default_rng([seed, n, p]).uniform(-1, 1, 2)
    columns = round(p * wider) if p > 3 else p
    return columns if n == p else round(n * longer), columns


def own(data: Any, otherwise: dict[str, Call], **libraries: Call) -> dict[str, Call]:
    """The call from the data's own library, if it has one."""
    library = type(data).__module__.partition(".")[0]
    return {library: libraries[library]} if library in libraries else otherwise
