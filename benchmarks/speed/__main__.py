"""The command line."""

import argparse
import re
import sys
from pathlib import Path

from benchmarks.speed import report
from benchmarks.speed.plans import JOBS, cases
from benchmarks.speed.timing import DisagreementError, race, race_imports, scale

RESULTS = Path(__file__).parents[1] / "results.md"


def main() -> None:
    parser = argparse.ArgumentParser("make bench", description="Time covguide and its peers.")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "pattern",
        nargs="?",
        help='a regular expression to find in names such as "pearson, 20x2, list" and '
        '"pearson, growth"',
    )
    choice.add_argument("--publish", action="store_true", help="write benchmarks/results.md")
    parser.add_argument("--seed", type=int, help="move every shape at random, from this seed")
    args = parser.parse_args()
    if args.publish and args.seed is not None:
        parser.error("the published figures are for the listed shapes, so leave out --seed")
    try:
        wanted = re.compile(args.pattern or "").search
    except re.error as error:
        parser.error(f"the pattern is not a regular expression: {error}")

    chosen = [case for case in cases(args.seed) if wanted(str(case))]
    results = {}
    for i, case in sorted(enumerate(chosen), key=lambda item: item[1].shape):  # to reuse tables
        try:
            results[i] = race(case)
        except DisagreementError as error:
            sys.exit(str(error))
        print(report.line(results[i]), flush=True)
    measured = [results[i] for i in sorted(results)]
    if wanted("import"):
        measured.append(race_imports())
        print(report.line(measured[-1]))
    scalings = [
        scale(job, job.growth) for job in JOBS if job.growth and wanted(f"{job.name}, growth")
    ]
    if not (measured or scalings):
        parser.error(f"no case matches {args.pattern!r}")

    print("", report.goals(measured), report.growth(scalings), sep="\n\n")
    if args.publish:
        RESULTS.write_text(report.page(measured, scalings), encoding="utf-8")
    if steep := [scaling.name for scaling in scalings if not scaling.met]:
        sys.exit(f"Cost grows faster than the job needs: {', '.join(steep)}.")


if __name__ == "__main__":
    main()
