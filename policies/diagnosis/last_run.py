"""Supplies the time of the last run, which tells a clock or a date from an edit.

The previews of older CLIs, such as 3.125, leave a resource's `created` and `modified` out. An export has them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..readers import Document, Step
from ..rulekit.clock import may_hold_a_time
from .flows import list_texts


def lacks_a_needed_time(steps: Iterable[Step]) -> bool:
    """Whether a changed input looks like a time, in a resource whose last run has no known time."""
    for step in steps:
        last_run = step.before_refresh
        if last_run and last_run.program.run_at is None:
            changed = [value for name, value in last_run.inputs.items() if value != step.new.inputs.get(name)]
            if any(map(may_hold_a_time, list_texts(changed))):
                return True
    return False


def add_times(document: Document, sent_at: Mapping[str, float]) -> Document:
    """Gives each step the time at which its resource was last sent. `sent_at` is by URN."""

    def add_time(step: Step) -> Step:
        last_run = step.before_refresh
        if last_run and last_run.urn in sent_at:
            return replace(step, before_refresh=last_run.with_program(run_at=sent_at[last_run.urn]))
        return step

    return replace(
        document, steps=list(map(add_time, document.steps)), other_steps=list(map(add_time, document.other_steps))
    )
