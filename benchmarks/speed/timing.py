"""Measuring time and memory."""

import gc
import os
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import dataclass
from time import perf_counter, sleep

from benchmarks.speed.plans import IMPORT, REST, Call, Case, Goal, Growth, Job

ROUNDS = 3  # or twice as many for a job with a goal of its own
TURN = 0.015  # the seconds for which a call is repeated in each round
SLOW = 0.3  # a call that takes more seconds than this gets one round after its first run
GLACIAL = 5  # and one that takes more than this is run only once
PAUSE = 0.12  # the seconds before each turn on a long or wide table
TIME_SLACK = 2.5  # a table that outgrows the processor's cache costs more for each row
MEMORY_SLACK = 1.2


class DisagreementError(Exception):
    """A peer's answer differs from ours."""


@dataclass(frozen=True)
class Result:
    """Our seconds and peak bytes, and those of the fastest peer."""

    name: str
    input: str
    goal: Goal
    peer: str
    time: float
    peer_time: float
    memory: int | None = None
    peer_memory: int | None = None
    cells: int = 0

    @property
    def memory_share(self) -> float:
        return self.memory / (8 * self.cells) if self.memory else 0

    @property
    def ratio(self) -> float:
        return self.peer_time / self.time

    @property
    def met(self) -> bool:
        fast = self.ratio >= self.goal.ratio or 0 < self.time - self.peer_time < self.goal.excused
        return fast and self.memory_share < self.goal.memory


@dataclass(frozen=True)
class Scaling:
    """By what factors our time and memory grew at ten times the rows."""

    name: str
    need: Growth
    time: float
    memory: float

    @property
    def met(self) -> bool:
        need = self.need
        return self.time <= TIME_SLACK * need.time and self.memory <= MEMORY_SLACK * need.memory


def race(case: Case) -> Result:
    """Check that the answers agree, then let the calls take turns and keep each one's best."""
    (ours, peers), (n, p) = case.calls(), case.shape
    calls = {"covguide": ours, **peers}
    answers, best = {}, {}
    for name, call in calls.items():
        start = perf_counter()
        answers[name] = call()
        best[name] = perf_counter() - start
        if name in peers and not case.job.agree(answers["covguide"], answers[name]):
            raise DisagreementError(f"{case}: covguide and {name} give different answers.")
    answers.clear()
    for done in range(ROUNDS if case.goal is REST else 2 * ROUNDS):
        for name, call in calls.items():
            if best[name] < (SLOW if done else GLACIAL):
                # NumPy's threads spin for a while after a product, and would slow the next call.
                sleep(PAUSE if n * p >= 2_000_000 or p >= 100 else 0)
                best[name] = min(best[name], turn(call))
    peer = min(peers, key=best.__getitem__)
    traceable = peer != "polars" and best[peer] < GLACIAL  # polars allocates out of Python's sight
    return Result(
        case.job.name,
        f"{n:,} × {p}, {case.form}",
        case.goal,
        peer,
        best["covguide"],
        best[peer],
        peak(ours),
        peak(peers[peer]) if traceable else None,
        n * p,
    )


def scale(job: Job, need: Growth) -> Scaling:
    (n, p), costs = need.shape, []
    for rows in n, 10 * n:
        ours = job.calls(job.table(rows, p))[0]
        costs.append((min(turn(ours) for _ in range(ROUNDS)), peak(ours)))
    (time, memory), (more_time, more_memory) = costs
    return Scaling(job.name, need, more_time / time, more_memory / memory)


def race_imports() -> Result:
    """Time each import in new processes, from bytecode, as an installed package has it."""
    times: dict[str, list[float]] = {"covguide": [], "numpy": []}
    code = "from time import perf_counter as now; start = now(); import {}; print(now() - start)"
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        for _ in range(10):
            for module, seconds in times.items():
                command = [sys.executable, "-c", code.format(module)]
                seconds.append(float(subprocess.check_output(command, env=env)))
    ours, numpy = map(min, times.values())
    return Result("import", "a new process", IMPORT, "NumPy", ours, numpy)


def turn(call: Call) -> float:
    """The least time of as many runs as fit in one turn."""
    times: list[float] = []
    end = perf_counter() + TURN
    gc.disable()
    while (start := perf_counter()) < end or not times:
        call()
        times.append(perf_counter() - start)
    gc.enable()
    return min(times)


def peak(call: Call) -> int:
    """The most bytes that a call holds at once, with its answer but without its input."""
    tracemalloc.start()
    call()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most
