"""Explains all that an export or a preview holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..model import SERVICE, TASK_DEFINITION, Stack, printable
from ..model.resource_types import about
from ..readers import Document, Step
from ..rulekit.links import tasks_of
from ..runner.config import Setting
from ..runner.isolation import Warn
from .explanation import Basis, Explanation
from .flow import Flow
from .predictions import apply_exemptions, predictions_for_others
from .related import as_drift, explain_related
from .rerun import Rerun
from .rollbacks import Rollback, find_rollbacks
from .roots import follow_upstream
from .tasks import explain_deployed, explain_files, explain_step

_NO_SERVICE = (
    "No service in this preview takes the new revision. If yours ignores `taskDefinition`, your edit will not be "
    "deployed; preview with --show-sames to tell"
)


@dataclass
class Explained:
    tasks: list[Explanation] = field(default_factory=list)
    related: list[Explanation] = field(default_factory=list)  # the roots come first
    rollbacks: list[Rollback] = field(default_factory=list)

    @property
    def sends_something_new(self) -> bool:
        """Whether a second preview could tell more. It runs the program again, so it is not free."""
        bases = {cause.basis for each in (*self.tasks, *self.related) for cause in each.causes}
        return not bases.isdisjoint({Basis.EDIT, Basis.CLOCK, Basis.NEW, Basis.REPLAY})


def explain_stack(
    document: Document,
    settings: Sequence[Setting],
    warn: Warn,
    *,
    again: Document | None = None,
    only_ecs: bool = False,
) -> Explained:
    """`again` is a second preview of the same program. With `only_ecs`, what never reaches ECS is left out."""
    if document.kind == "change":
        explained = Explained([explain_files(step.old, step.new, warn) for step in document.steps if step.old])
    elif document.kind == "export":
        tasks = [task for task in document.resources if task.type == TASK_DEFINITION]
        explained = Explained([explain_deployed(task, settings, warn) for task in tasks])
    else:
        explained = _explain_preview(document, Rerun(document, again) if again else None, only_ecs, warn)
    for explanation in (*explained.tasks, *explained.related):
        explanation.file = document.name
    apply_exemptions([*explained.tasks, *explained.related], settings)
    return explained


def _explain_preview(document: Document, rerun: Rerun | None, only_ecs: bool, warn: Warn) -> Explained:
    flow = Flow(document)
    others = [resource for resource in document.resources if resource.type != TASK_DEFINITION]
    is_needed = any(step.operation in ("update", "replace") for step in flow.steps.values())
    known = predictions_for_others(others, warn) if is_needed else {}

    def explain(step: Step) -> Explanation:
        return explain_related(step, known.get(step.new.urn, {}))

    def is_asked_about(step: Step) -> bool:
        row = about(step.new.type)
        if not row.compared_by or (row.compared_by == "model" and step.operation != "update"):
            return False
        if step.operation == "create":
            return rerun is not None and step.new.is_ecs
        return not only_ecs or step.new.is_ecs or step.new.urn in known  # as a blue/green listener is

    tasks = [explain_step(step, warn) for step in document.steps if step.new.type == TASK_DEFINITION]
    related = list(map(explain, filter(is_asked_about, flow.steps.values())))
    changing = [each for each in tasks if each.operation == "replace" or (rerun and each.operation == "create")]
    upstream = follow_upstream([*changing, *related], explain, flow, rerun, document.replayed)
    related = [each for each in (*upstream[::-1], *related) if each.operation != "create" or each.causes or each.roots]
    related.sort(key=lambda explanation: not explanation.is_root)

    _note_edits_that_reach_no_service(tasks, document)
    rollbacks = list(find_rollbacks(document.steps))
    rolled_back = {rollback.service.urn for rollback in rollbacks}
    for explanation in related:
        if explanation.new.urn in rolled_back:
            as_drift(explanation, "taskDefinition")
    return Explained(tasks, related, rollbacks)


def _note_edits_that_reach_no_service(tasks: list[Explanation], document: Document) -> None:
    stack = Stack(document.resources)
    services = [(service, tasks_of(service, stack)) for service in stack.of_type(SERVICE)]
    for task in tasks:
        if task.operation != "replace":
            continue
        users = [service for service, urns in services if task.new.urn in urns]
        for service in users:
            if service.ignores("taskDefinition"):
                is_code_deploy = service["deploymentController"]["type"].text == "CODE_DEPLOY"
                outcome = "runs only when CodeDeploy deploys it" if is_code_deploy else "will not be deployed by Pulumi"
                task.notes.append(
                    f'The service "{printable(service.name)}" ignores `taskDefinition`, so the new revision {outcome}'
                )
        if not (users or document.complete) and any(cause.origin == "edit" for cause in task.causes):
            task.notes.append(_NO_SERVICE)
