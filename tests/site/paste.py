"""Run each script named on the command line in a process of its own, and save what it shows.

The processes are forked from one that has loaded the slow libraries and run nothing else.
"""

import contextlib
import multiprocessing
import os
import runpy
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

PROMPT = Path(__file__).parents[2] / "theme/js/run/prompt.py"
SLOW = ["covguide", "matplotlib.pyplot", "narwhals", "pandas", "scipy.stats", "sklearn.covariance"]


def paste(script):
    os.chdir(script.parent)
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    with script.with_suffix(".out").open("w", encoding="utf-8") as out:
        with contextlib.redirect_stdout(out):
            ok = runpy.run_path(PROMPT)["run"](script.read_text(encoding="utf-8"))
        out.write("" if ok else "FAILED")


if __name__ == "__main__":
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(SLOW)
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        list(pool.map(paste, map(Path, sys.argv[1:])))
