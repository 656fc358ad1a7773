"""Scores recordings, and prints the counts by kind, the tables of marks, and each wrong answer."""

from collections import Counter
from typing import get_args

from .fates import score_fates, score_note
from .recording import Recording
from .roots import score_roots
from .scores import Mark, Question, Score
from .services import list_kinds
from .verdicts import score_verdicts

FULL_SIZE = 2000  # the basic services of a whole run
_FEWEST_OF_A_KIND = 20  # in a whole run
_MOST_UNDECIDED = 0.05  # of the answers to a question that are not marked undecidable


def score(recording: Recording, *, replay: bool) -> list[Score]:
    """Holds one answer against the truth, in every question."""
    scorers = (score_verdicts, score_roots, score_fates, score_note)
    return [each for scorer in scorers for each in scorer(recording, replay=replay)]


def print_report(recordings: list[Recording]) -> bool:
    """Returns whether every target is met."""
    print("The Pulumi CLI is real. The providers and ECS are stand-ins. The generator marks what is undecidable.")
    basic = [each for each in recordings if each.family == "basic"]
    others = [each for each in recordings if each.family != "basic"]
    is_whole_run = sum(len(each.services) for each in basic) >= FULL_SIZE
    targets_met = []
    for title, group in (("Basic services", basic), ("Look-alikes, exemptions, build contexts and `apply`", others)):
        if group:
            print(f"\n{title}\n")
            fewest = _print_kinds(group)
            targets_met.append(fewest >= _FEWEST_OF_A_KIND or not is_whole_run)
            targets_met.append(_print_scores(group))
    return all(targets_met)


def _print_kinds(recordings: list[Recording]) -> int:
    """Returns the count of the rarest kind."""
    kinds: Counter[str] = Counter()
    for recording in recordings:
        for service in recording.services:
            kinds.update(list_kinds(service, recording.mode, recording.family))
    for kind, count in sorted(kinds.items()):
        print(f"{count:5}  {kind}")
    return min(kinds.values())


def _print_scores(recordings: list[Recording]) -> bool:
    """Returns whether nothing is wrong, and little is undecided."""
    print(f"\n{'':24}{''.join(f'{mark:>13}' for mark in get_args(Mark))}")
    mistakes = []
    is_decided = True
    for replay in (False, True):
        suffix = ", --replay" if replay else ""
        scores = [(recording.mode, each) for recording in recordings for each in score(recording, replay=replay)]
        for question in get_args(Question):
            marks = Counter(each.mark for _, each in scores if each.question == question)
            print(f"{question + suffix:24}{''.join(f'{marks[mark]:13}' for mark in get_args(Mark))}")
            if marks["undecided"] > _MOST_UNDECIDED * (marks.total() - marks["undecidable"]):
                is_decided = False
        mistakes += [
            f"wrong {each.question} ({mode}{suffix}): {each.detail}: {each.service or 'the stack'}"
            for mode, each in scores
            if each.mark == "wrong"
        ]
    for mistake in mistakes:
        print(mistake)
    return is_decided and not mistakes
