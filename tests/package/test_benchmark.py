"""The benchmark covers the package, compares answers, and reports what it finds."""

import dataclasses
import inspect

import pytest

import covguide as cg
from benchmarks.speed import plans, report, timing
from covguide import plot


def smallest(job):
    return min((case for case in plans.cases() if case.job is job), key=lambda case: case.shape)


def test_every_public_function_and_method_has_a_case():
    public = {*cg.__all__, "Moments.__add__", "Moments.cov", "Moments.correlation"}
    public |= {f"plot.{name}" for name in plot.__all__}
    for name in cg.__all__:
        if inspect.isclass(kind := getattr(cg, name)):
            methods = inspect.getmembers(kind, inspect.isroutine)
            public |= {f"{name}.{m}" for m, _ in methods if m in vars(kind) and m[0] != "_"}
    covered = {name for job in plans.JOBS for name in [job.name.split()[0], *job.covers]}
    assert public == covered | set(plans.UNTIMED)


@pytest.mark.parametrize(
    "job", [job for job in plans.JOBS if smallest(job).shape[0] <= 1_000], ids=lambda job: job.name
)
def test_the_peers_agree_on_a_small_table(job):
    ours, peers = smallest(job).calls()
    assert all(job.agree(ours(), peer()) for peer in peers.values())


def test_a_different_answer_stops_the_run():
    job = plans.Job("wrong", lambda _: (lambda: 1.0, {"NumPy": lambda: 1.001}), [])
    with pytest.raises(timing.DisagreementError, match="wrong, 5x2, list: covguide and NumPy"):
        timing.race(plans.Case(job, plans.REST, (5, 2), "list"))


def test_the_page_lists_each_miss_and_loss_and_never_rounds_up():
    win = timing.Result("win", "9 × 2, list", plans.TALL, "NumPy", 1, 3, 1, 1, cells=18)
    results = [
        win,
        dataclasses.replace(win, name="near", peer_time=1.999),
        dataclasses.replace(win, name="greedy", memory=100),
        dataclasses.replace(win, name="tiny", goal=plans.REST, time=5e-5, peer_time=1e-5),
    ]
    losses = report.page(results, []).split("## ")[2]
    assert "| `near` | 1.9× | 9 × 2, list | NumPy |" in losses
    assert "`greedy`" in losses
    assert "`tiny`" in losses
    assert "`win`" not in losses


def test_a_seed_moves_the_shapes_but_keeps_what_the_job_needs():
    pairs = list(zip(plans.cases(), plans.cases(seed=1), strict=True))
    assert sum(listed.shape != moved.shape for listed, moved in pairs) > 0.8 * len(pairs)
    for listed, moved in pairs:
        (n, p), (rows, columns) = listed.shape, moved.shape
        assert (rows == columns) == (n == p)
        assert columns == p or p > 3
