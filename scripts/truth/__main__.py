"""Holds what `why` says against what was planted and what then happens. Exits 1 if a target is missed."""

import itertools
import sys
import tempfile
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from .report import FULL_SIZE, print_report
from .run import record
from .services import Family, Mode

_STACK_SIZE = 500
_MODES: tuple[Mode, ...] = ("plain", "refresh", "plain", "saved refresh")


class _Plan(NamedTuple):
    size: int
    mode: Mode
    family: Family


def _plan_stacks(basic_services: int) -> list[_Plan]:
    """Splits the basic services into stacks, and adds stacks of the other families in proportion."""
    sizes = [min(_STACK_SIZE, basic_services - start) for start in range(0, basic_services, _STACK_SIZE)]
    plans = [_Plan(size, mode, "basic") for size, mode in zip(sizes, itertools.cycle(_MODES))]
    plans += [_Plan(basic_services // 8, mode, "tangled") for mode in _MODES[:2]]
    plans.append(_Plan(basic_services // 50, "plain", "context"))
    plans.append(_Plan(basic_services // 20, "plain", "apply"))
    return [plan for plan in plans if plan.size]


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.truth", description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument(
        "--services", type=int, default=FULL_SIZE, help="how many basic services. The other kinds add a third"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        jobs = [
            pool.submit(record, Path(folder, str(number)), f"{args.seed}/{number}", *plan)
            for number, plan in enumerate(_plan_stacks(args.services))
        ]
        recordings = [job.result() for job in jobs]
    return 0 if print_report(recordings) else 1


if __name__ == "__main__":
    sys.exit(main())
