"""What `why` could not check, and the next step. The other commands advise running this one."""

from dataclasses import replace
from typing import NamedTuple

from ...live.stack import Hindrance, HookState, Observation
from ..reports import TaskStatus, WhyReport, quotation


class _Gap(NamedTuple):
    reason: str | None  # None if the definition was checked in part, and needs no line of its own
    next_step: str


_HIDDEN = "a secret in it stayed hidden"
_HINDRANCES: dict[Hindrance | None, _Gap] = {
    "no pipe": _Gap(
        f"{_HIDDEN}, since Pulumi could reach no pipe for its plan",
        "For the secrets, run `pulumi stack export --show-secrets | ecs-diff-guard explain -`",
    ),
    "no plan": _Gap(f"{_HIDDEN}, since a preview that fails gives no plan", "For the secrets, mend the preview first"),
    "no export": _Gap(_HIDDEN, "For the secrets, see why `pulumi stack export --show-secrets` fails"),
    "no passphrase": _Gap(_HIDDEN, "For the secrets, set the stack's passphrase"),
    None: _Gap(_HIDDEN, "For the secrets, preview with the policy pack, which is given them"),
}
_REPLAY = "To see what your own callbacks make, pass --replay, which runs them on placeholders, with their side effects"
_AFTER_UP = "To check the values that are not known yet, run this again after `pulumi up`"
_BY_A_CALLBACK = _Gap("the program's own callback makes it, from values that are not known yet", _REPLAY)
_UNFIT = _Gap(
    "a number or a list in it is not known yet, or a callback fails on the placeholder or gives a wrong type",
    _AFTER_UP,
)
_UNKNOWN = _Gap("containerDefinitions is not known until `pulumi up`", _AFTER_UP)
_NO_HOOK = _Gap(_UNKNOWN.reason, "To see inside unknown text without the hook, use `previewable` in the program")
_HOOK_NOTES: dict[HookState, str] = {
    "stood back": (
        "The hook that fills unknown values stood back, because it does not understand this program's Pulumi SDK or "
        "runtime. It needs Pulumi 3, and Python 3.10 or Node.js 18 or later"
    ),
    "no runtime": "The hook that fills unknown values was not loaded: the project's `runtime` could not be read",
    "failed": "The preview fails only with the hook that fills unknown values, so this is from one without it",
}
_FAILED_ONCE = "A preview failed, and passed when it was run again"
_NO_PIPE = "Pulumi could reach no pipe for its plan, so this run went on without the secrets"


def word_the_gaps(report: WhyReport, observation: Observation) -> None:
    gaps = {each.task.urn: gap for each in report.checked.tasks if (gap := _gap(each, observation))}
    reasons = {urn: gap.reason for urn, gap in gaps.items() if gap.reason}
    report.checked.tasks = [replace(each, not_checked=reasons.get(each.task.urn)) for each in report.checked.tasks]
    for explanation in report.explanations:
        explanation.not_checked = reasons.get(explanation.new.urn, explanation.not_checked)
    steps = [*(gap.next_step for gap in gaps.values()), *(gap.next_step for gap in report.gaps if gap.next_step)]
    report.next_steps = list(dict.fromkeys(steps))
    if failure := observation.earlier_failure:
        note = _HOOK_NOTES["failed"] if observation.hook == "failed" else _FAILED_ONCE
        report.notes.append(f"{note}. It said:{quotation(failure.quoted)}")
    elif observation.hook in _HOOK_NOTES:
        report.notes.append(f"{_HOOK_NOTES[observation.hook]}.")
    if observation.hindrance == "no pipe":
        report.notes.append(f"{_NO_PIPE}.")


def _gap(status: TaskStatus, observation: Observation) -> _Gap | None:
    events = observation.hook_events.get(status.task.urn, ())
    if not status.not_checked:
        is_whole = not (status.placeholders or status.is_replayed)
        return None if is_whole else _Gap(None, _REPLAY if "callback" in events else _AFTER_UP)
    if not (status.task["containerDefinitions"].unknown or status.task.decoded.pending):
        return _HINDRANCES[observation.hindrance]
    if observation.hook != "on":
        return _NO_HOOK
    return _BY_A_CALLBACK if "callback" in events else _UNFIT if "unfit" in events else _UNKNOWN
