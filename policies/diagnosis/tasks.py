"""Says what happens to one task definition, and how much of it could be checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..compare.difference import Difference, enclosing
from ..compare.resources import as_stored, why_unreadable
from ..jsontext.placeholders import PLACEHOLDER
from ..model import NamedAddress, Opaque
from ..provider.versions import NEWEST
from ..readers import Document, Step
from . import coverage
from .evidence import Live
from .result import Cause, Change, Gap
from .signs import Sign
from .task_facts import TEXT, TaskFacts, list_pending_places

_NOT_REPLACED = {"create": "will be created", "delete": "will be deleted"}


class TaskDescriber:
    def __init__(self, document: Document, live: Live | None) -> None:
        self._document = document
        self._live = live
        self._planned = {each.urn: each for each in document.resources}  # with what the last run stored

    def describe(self, step: Step, operation: str | None, found: TaskFacts, causes: Sequence[Cause]) -> Change:
        """Puts together what is said of a task definition. `operation` is None unless a preview plans one."""
        why_not_compared = None
        old = as_stored(step.old) if step.old and operation else step.old
        if old and operation in (None, "replace"):
            step = replace(step, old=old)
            not_checked = coverage.why_not_checked("explain", step.new, old)
        else:
            # Pulumi's own verdict is the answer, so only a new definition needs its text.
            needs_text = operation == "create" or not isinstance(step.new[TEXT].value, Opaque)
            not_checked = coverage.why_text_not_checked(step.new, "explain") if needs_text else None
            why_not_compared = f"It {_NOT_REPLACED.get(step.operation, 'is not replaced')}"
        if gap := self._gap_in_a_live_stack(step):
            not_checked = gap.reason
        if not_checked and self._document.kind == "change":
            not_checked = f"in {'NEW' if why_unreadable(step.new) else 'OLD'}, {not_checked}"
        return Change(
            step,
            operation,
            causes,
            not_checked=not_checked,
            is_compared=found.is_compared,
            pending=_pending_forms(list(list_pending_places(found, step)), step),
            forgiven=[Difference(each.address, None, None, each.reordered) for each in found.comparison.forgiven],
            why_not_compared=why_not_compared,
            hints=list(_give_hints(step, causes, is_preview=operation is not None)),
        )

    def find_gap(self, task: Change) -> Gap | None:
        """Says why a task definition was not checked, or was checked only in part. None if it was checked whole."""
        file = self._document.name
        gap = None
        if task.not_checked:
            gap = self._gap_in_a_live_stack(task.step) or Gap(file, task.not_checked, resource=task.resource)
        elif self._live and task.operation != "delete":
            gap = coverage.find_partial_gap(task.resource, file, self._live)
        return gap and replace(gap, may_hide_a_fault=self._may_change_unseen(task.step))

    def _gap_in_a_live_stack(self, step: Step) -> Gap | None:
        if not self._live or step.operation == "delete":
            return None
        return coverage.find_gap_in_a_live_stack(self._planned[step.new.urn], self._document.name, self._live)

    def _may_change_unseen(self, step: Step) -> bool:
        """Whether the new text, or a part that a callback makes, may hold something that no preview shows."""
        is_hidden = why_unreadable(step.new) and not step.new.ignores(TEXT)
        has_callback = self._live and "callback" in self._live.hook_events.get(step.new.urn, ())
        return bool(is_hidden or has_callback)


def _give_hints(step: Step, causes: Sequence[Cause], *, is_preview: bool) -> Iterator[str]:
    """Hints at what the user could tell us, where that may change the answer."""
    new = step.new
    old = step.old or new
    if not is_preview and new.ignores(TEXT):
        yield "`ignoreChanges` covers containerDefinitions, so no difference in them counts"
    in_two_files = (cause.difference for cause in causes if Sign.TWO_FILES in cause.signs)
    host_port_differs = any(difference.address[-1:] == ("hostPort",) for difference in in_two_files)
    if host_port_differs and not (old["networkMode"].known or new["networkMode"].known):
        yield "Neither file gives the network mode. If it is awsvpc, pass --network-mode awsvpc"
    no_difference_is_seen = any(Sign.UNSEEN in cause.signs for cause in causes)
    if no_difference_is_seen and new.provider_version == NEWEST and not why_unreadable(new):
        yield "The provider's version is not known. If it is not the newest, pass --provider-version"


def _pending_forms(pending: Sequence[NamedAddress], step: Step) -> dict[NamedAddress, str]:
    """For each place that is pending, the form of a placeholder at or below it, such as `${NAME}`."""
    if not pending:
        return {}
    forms = {}
    for task in filter(None, (step.old, step.new)):
        for address, form in coverage.placeholders_in(task).items():
            forms.update(dict.fromkeys((*enclosing(address), ()), form))
    any_form = forms.get((), PLACEHOLDER)
    return {address: forms.get(enclosing(address)[0], any_form) for address in pending}
