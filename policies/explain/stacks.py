"""Explains all that an export or a preview holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..model import SERVICE, TASK_DEFINITION, Stack, printable
from ..model.resource_types import about
from ..readers import Document
from ..rulekit.links import tasks_of
from ..runner.config import Setting
from ..runner.isolation import Warn
from .explanation import Explanation
from .predictions import apply_exemptions, predictions_for_others
from .related import as_drift, explain_related
from .rollbacks import Rollback, find_rollbacks
from .tasks import explain_deployed, explain_files, explain_step

_NO_SERVICE = (
    "No service in this preview takes the new revision. If yours ignores `taskDefinition`, your edit will not be "
    "deployed; preview with --show-sames to tell"
)


@dataclass
class Explained:
    tasks: list[Explanation] = field(default_factory=list)
    related: list[Explanation] = field(default_factory=list)  # those that only follow another come last
    rollbacks: list[Rollback] = field(default_factory=list)


def explain_stack(document: Document, settings: Sequence[Setting], warn: Warn) -> Explained:
    explained = _explain(document, settings, warn)
    for explanation in (*explained.tasks, *explained.related):
        explanation.file = document.name
    apply_exemptions([*explained.tasks, *explained.related], settings)
    return explained


def _explain(document: Document, settings: Sequence[Setting], warn: Warn) -> Explained:
    if document.kind == "change":
        return Explained([explain_files(step.old, step.new, warn) for step in document.steps if step.old])
    if document.kind == "export":
        tasks = [task for task in document.resources if task.type == TASK_DEFINITION]
        return Explained([explain_deployed(task, settings, warn) for task in tasks])
    explained = Explained(
        tasks=[explain_step(step, warn) for step in document.steps if step.new.type == TASK_DEFINITION],
        related=_related(document, warn),
        rollbacks=list(find_rollbacks(document.steps)),
    )
    _note_edits_that_reach_no_service(explained.tasks, document)
    rolled_back = {rollback.service.urn for rollback in explained.rollbacks}
    for explanation in explained.related:
        if explanation.new.urn in rolled_back:
            as_drift(explanation, "taskDefinition")
    return explained


def _related(document: Document, warn: Warn) -> list[Explanation]:
    steps = [
        step
        for step in document.steps
        if "explain" in (row := about(step.new.type)).read_by
        and (step.operation == "update" or (step.operation == "replace" and row.compared_by == "provider"))
    ]
    others = [resource for resource in document.resources if resource.type != TASK_DEFINITION]
    known = predictions_for_others(others, warn) if steps else {}
    explanations = [explain_related(step, document.changing, known.get(step.new.urn, {})) for step in steps]
    return sorted(explanations, key=lambda explanation: explanation.only_follows)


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
