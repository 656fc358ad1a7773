"""Prints the counts by kind, and what was right, undecided and wrong. Exits 1 if a target is missed."""

import itertools
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

from .fates import fates
from .run import Recording, record
from .services import Mode, kinds_of
from .verdicts import Mark, Score, verdicts

STACK_SIZE = 500
MODES: tuple[Mode, ...] = ("plain", "refresh", "plain", "saved refresh")
FEWEST_OF_A_KIND = 20  # in a run of 2,000


def scores(recording: Recording, *, replay: bool) -> list[Score]:
    has_fates = "services" in recording.answers[replay]  # an older release has none
    return [*verdicts(recording, replay=replay), *(fates(recording, replay=replay) if has_fates else ())]


def main() -> int:
    parser = ArgumentParser(prog="python -m scripts.truth", description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--services", type=int, default=2000)
    args = parser.parse_args()
    sizes = [min(STACK_SIZE, args.services - start) for start in range(0, args.services, STACK_SIZE)]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        stacks = zip(itertools.count(), sizes, itertools.cycle(MODES))
        jobs = [pool.submit(record, Path(folder, str(n)), f"{args.seed}/{n}", size, mode) for n, size, mode in stacks]
        return report([job.result() for job in jobs])


def report(recordings: list[Recording]) -> int:
    print("The Pulumi CLI is real. The providers and ECS are stand-ins.\n")
    kinds = Counter(kind for each in recordings for service in each.services for kind in kinds_of(service, each.mode))
    for kind, count in sorted(kinds.items()):
        print(f"{count:5}  {kind}")
    is_met = sum(len(each.services) for each in recordings) < 2000 or min(kinds.values()) >= FEWEST_OF_A_KIND
    print(f"\n{'':24}{''.join(f'{mark:>13}' for mark in get_args(Mark))}")
    wrong = []
    for replay in (False, True):
        found = [(each.mode, score) for each in recordings for score in scores(each, replay=replay)]
        for question in dict.fromkeys(score.question for _, score in found):
            marks = Counter(score.mark for _, score in found if score.question == question)
            print(f"{question + ', --replay' * replay:24}{''.join(f'{marks[mark]:13}' for mark in get_args(Mark))}")
            is_met = is_met and not marks["wrong"] and 20 * marks["undecided"] <= marks.total() - marks["undecidable"]
        wrong += [(mode + ", --replay" * replay, score) for mode, score in found if score.mark == "wrong"]
    for mode, score in wrong:
        print(f"wrong {score.question} ({mode}): {score.detail}: {score.service}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
