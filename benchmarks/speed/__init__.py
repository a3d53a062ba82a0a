"""Time covguide and its peers in turn. Run it with `make bench`."""

from benchmarks.speed import jobs as jobs
