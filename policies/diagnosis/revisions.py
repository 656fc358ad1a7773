"""Works out which revision a service runs, which it was given, and which Pulumi registered."""

import re
from dataclasses import dataclass

from ..ecs.task_fields import Revision, read_revision
from ..model import Resource, Stack
from ..readers import Step
from ..rulekit.links import last_part, tasks_of
from .changes import Changes

_HASHED_FAMILY = re.compile(r"(.*)-[0-9a-f]{8}")


def strip_hash(family: str | None) -> str | None:
    """Gives the component's name in awsx's default family, which ends in a hash. None for any other family."""
    match = _HASHED_FAMILY.fullmatch(family or "")
    return match[1] if match else None


def read_own_revision(task: Resource | None) -> Revision | None:
    """Reads the revision that a task definition's state holds."""
    return read_revision(task.outputs.get("arn")) if task else None


def holds_a_tracked_text(task: Step) -> bool:
    """Whether the state's input is ECS's own text, as after a saved refresh has read another deployer's revision."""
    last_run = task.before_refresh
    if not last_run or last_run["trackLatest"].value is not True:
        return False
    text = last_run.inputs.get("containerDefinitions")
    return isinstance(text, str) and text == last_run.outputs.get("containerDefinitions")


@dataclass(frozen=True)
class Revisions:
    """The revisions that matter to one service. Each is None where it is not known."""

    tasks: tuple[Step, ...]  # the task definitions of this stack that it takes its revision from
    running: Revision | None  # as far as the state knows
    given: Revision | None  # by the last update
    registered: Revision | None  # by Pulumi, or else the one that was given
    planned: Revision | None  # what this run sends
    bare_family: str | None  # if that is all that the program sends

    @staticmethod
    def find(service: Step, changes: Changes, stack: Stack, *, is_rewritten: bool) -> "Revisions":
        """Reads them from the steps of a service and of its task definitions."""
        tasks = tuple(changes.all[urn] for urn in sorted(tasks_of(service.new, stack)) if urn in changes.all)
        sent = service.new["taskDefinition"].text
        given = read_revision(service.before_refresh.inputs.get("taskDefinition")) if service.before_refresh else None
        is_its_own = len(tasks) == 1 and tasks[0].new.urn in service.new.program.dependencies.get("taskDefinition", ())
        registered = (read_own_revision(tasks[0].before_refresh) if is_its_own else None) or given
        # A saved refresh overwrites which revision the service was given. That was its task definition's, unless the
        # refresh has moved that on too.
        if is_rewritten and not any(map(holds_a_tracked_text, tasks)):
            given = registered
        return Revisions(
            tasks,
            running=read_revision(service.old.outputs.get("taskDefinition")) if service.old else None,
            given=given,
            registered=registered,
            planned=read_revision(sent),
            bare_family=last_part(sent) if sent and not read_revision(sent) else None,
        )

    @property
    def runs_a_later_one(self) -> bool:
        """Whether something else has deployed a revision after Pulumi's."""
        return _is_after(self.running, self.registered)

    @property
    def runs_an_older_one(self) -> bool:
        """Whether the last deployment is not live. Under awsx, the older revision has another hash in its family."""
        if not (self.running and self.given) or self.running.family == self.given.family:
            return _is_after(self.given, self.running)
        stem = strip_hash(self.given.family)
        return stem is not None and stem == strip_hash(self.running.family)

    @property
    def moves_back(self) -> bool:
        """Whether this run sends an older revision than the one that runs."""
        return _is_after(self.running, self.planned)

    @property
    def stays(self) -> bool:
        """Whether the program only spells the running revision in another way."""
        if self.running and self.bare_family == self.running.family:
            return not any(_is_after(read_own_revision(task.old), self.running) for task in self.tasks)
        return self.running is not None and self.running == self.planned


def _is_after(one: Revision | None, other: Revision | None) -> bool:
    return bool(one and other and one.family == other.family and one.number > other.number)
