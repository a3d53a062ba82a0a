"""Sharing long jobs among the processor's cores."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

MOST_THREADS = 4  # any more would queue for Python's lock between calls to NumPy


def side_by_side(
    work: Callable[[Job], Answer], jobs: Sequence[Job], long: bool = True
) -> list[Answer]:
    """Do each job, on threads if they are `long`, and give the answers in the jobs' order."""
    if not long or len(jobs) < 2 or (count := min(len(jobs), spare_cores(), MOST_THREADS)) < 2:
        return list(map(work, jobs))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, jobs))


def spare_cores() -> int:
    """Just one in another thread, as Python exits, in a browser, or if the user asks for one."""
    main = threading.main_thread()
    ours = threading.current_thread() is main and main.is_alive()  # it is not, as Python exits
    if not ours or os.environ.get("OMP_NUM_THREADS") == "1" or sys.platform == "emscripten":
        return 1
    return os.cpu_count() or 1
