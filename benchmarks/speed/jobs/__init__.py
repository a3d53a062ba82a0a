"""What is timed, and against what. Importing a module adds its jobs to `plans.JOBS`."""

from importlib import import_module

for topic in "pairs", "groups", "matrices", "gaussian", "fits", "plots":
    import_module(f"{__name__}.{topic}")
