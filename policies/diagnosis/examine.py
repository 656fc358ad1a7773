"""Finds and judges every difference in a document: facts, then the graph, then the judge."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..compare.resources import as_stored
from ..model import SERVICE, TASK_DEFINITION, Resource
from ..model.resource_types import about
from ..readers import Document, Step
from ..runner.isolation import Warn
from ..runner.run import remediate
from .causes import CauseMaker
from .evidence import Live
from .facts import Facts
from .fates import Fates, PlannedFate, Route, pair_renames
from .graph import Graph, Reach, is_only_new
from .predictions import Predictions
from .request import Request
from .result import Cause, Change, Gap, Located, ServiceWarning
from .signs import Fact, Sign
from .task_facts import TaskFacts, compare_two_files, examine_export
from .tasks import TaskDescriber
from .warnings import Warnings

# In a long chain of edits outside ECS, each resource would otherwise repeat all the others as its roots.
_NEAREST_ROOTS = 20
_WORTH_A_SECOND_PREVIEW = {Sign.EDITED, Sign.NEW, Sign.REPLAYED, Sign.CONTEXT}
_NO_SERVICE = (
    "No service in this preview takes the new revision. If yours ignores `taskDefinition`, your edit will not be "
    "deployed; preview with --show-sames to tell"
)


@dataclass(frozen=True)
class Examination:
    """What was found in one document, before it is sorted into problems."""

    tasks: Sequence[Change]
    task_gaps: Sequence[Gap]
    other_fates: Sequence[PlannedFate]  # of the resources that change and are no services
    service_fates: Sequence[PlannedFate] = ()
    related: Sequence[Change] = ()
    warnings: Sequence[ServiceWarning] = ()

    @property
    def roots(self) -> list[Cause]:
        causes = (cause for change in (*self.related, *self.tasks) for cause in change.causes)
        return list(dict.fromkeys(cause for cause in causes if cause.is_root))


def wants_a_second_preview(document: Document, live: Live, warn: Warn) -> bool:
    """Whether the program sends something new, which may be an edit or a value that changes on every run.

    A preview runs the program and may build images, so a second one is not free.
    """
    predictions = Predictions(document.resources, warn)
    facts = Facts(document, live, predictions)
    steps = _steps_to_explain(facts, predictions, is_live=True)
    graph = Graph(facts, (fact for step in steps for fact in facts.find(step)))
    return any(fact.signs & _WORTH_A_SECOND_PREVIEW for fact in graph.links if graph.is_root(fact))


def examine_state(document: Document, request: Request, live: Live | None, predictions: Predictions) -> Examination:
    """Examines an export, or two files. No run is planned there, and nothing flows between resources."""
    compared = [(step, compare_two_files(step, predictions)) for step in document.steps if step.old]
    for task in () if document.steps else document.resources:
        if task.type == TASK_DEFINITION:
            sent = remediate(task, request.settings, request.warn)
            step = Step("replace", sent, as_stored(task), None, ())
            compared.append((step, examine_export(step, predictions)))
    causes = CauseMaker(request, live or Live())
    describer = TaskDescriber(document, live)
    tasks = [describer.describe(step, None, found, list(map(causes.make, found.facts))) for step, found in compared]
    fates = [
        PlannedFate(task.resource, "replaced", routes=[Route(cause, "replaced") for cause in task.causes])
        for task in tasks
        if task.causes
    ]
    return Examination(tasks, _gaps_in(tasks, describer), fates)


def examine_preview(
    document: Document, request: Request, live: Live | None, predictions: Predictions, refusals: Iterable[Located]
) -> Examination:
    """Examines a preview: each change in ECS, all that flows into it, and the fate of each service."""
    evidence = live or Live()
    facts = Facts(document, evidence, predictions)
    explained = list(_steps_to_explain(facts, predictions, is_live=live is not None))
    start = [fact for step in explained for fact in facts.find(step) if not is_only_new(fact)]
    graph = Graph(facts, start)
    causes = _judge_graph(graph, start, CauseMaker(request, evidence))

    describer = TaskDescriber(document, live)
    changes = _Changes(graph, causes)
    task_steps = [step for step in document.steps if step.new.type == TASK_DEFINITION]
    tasks = [changes.describe_task(step, facts, describer) for step in task_steps]

    fates = Fates(facts, graph, causes, may_miss_resources=evidence.may_miss_resources)
    service_steps = [step for step in document.steps if step.new.type == SERVICE]
    services = pair_renames([fates.plan_service(step) for step in service_steps], facts.changes.all)
    deleted_tasks = [step for step in task_steps if step.operation == "delete"]
    others = [fates.plan_other(step) for step in (*explained, *deleted_tasks) if step.new.type != SERVICE]

    finder = Warnings(facts, lambda task: fates.plan_other(task).certain, refusals)
    warnings = [each for step, fate in zip(service_steps, services, strict=True) for each in finder.find(step, fate)]
    if not document.complete:
        served = {urn for service in services for urn in service.tasks}
        tasks = [_note_if_unserved(task, served) for task in tasks]
    return Examination(tasks, _gaps_in(tasks, describer), others, services, changes.describe_related(), warnings)


def _steps_to_explain(facts: Facts, predictions: Predictions, *, is_live: bool) -> Iterator[Step]:
    """The steps whose changes are asked about: those in ECS, and some of those around it.

    `explain` takes all the resources around ECS. `why` takes one only if a policy knows it, such as a blue/green
    listener.
    """
    for step in facts.changes.steps.values():
        if not about(step.new.type).compared_by:
            continue
        is_wanted_around = step.operation != "create" and (not is_live or predictions.knows(step.new))
        if step.new.is_ecs or is_wanted_around:
            yield step


def _judge_graph(graph: Graph, start: Sequence[Fact], maker: CauseMaker) -> dict[Fact, Cause]:
    """Judges each fact that has a root, with the signs that only its place in the graph can give."""
    surely_reach_ecs = set(graph.list_roots(Reach.union(graph.reach[fact] for fact in start).sure))
    copies = defaultdict(list)
    for fact in graph.links:
        if fact.copies:
            copies[fact.copies].append(fact)

    def signs_from_the_graph(fact: Fact) -> frozenset[Sign]:
        if not graph.is_root(fact):
            return frozenset({Sign.FOLLOWS})
        return frozenset() if fact in surely_reach_ecs else frozenset({Sign.MAY_NOT_REACH})

    with_a_root = (fact for fact in graph.links if graph.reach[fact].any)
    return {fact: maker.make(fact, signs_from_the_graph(fact), copies.get(fact, ())) for fact in with_a_root}


class _Changes:
    """Sorts the causes by their resource, and names the other resources where each one's changes start."""

    def __init__(self, graph: Graph, causes: Mapping[Fact, Cause]) -> None:
        self._graph = graph
        self._by_urn: dict[str, list[Cause]] = {}
        for cause in causes.values():
            self._by_urn.setdefault(cause.resource.urn, []).append(cause)

    def describe_task(self, step: Step, facts: Facts, describer: TaskDescriber) -> Change:
        # An update in place, as of the tags, is listed among the related changes.
        causes = self._by_urn.get(step.new.urn, []) if step.operation != "update" else []
        change = describer.describe(step, step.operation, facts.by_task.get(step.new.urn, TaskFacts()), causes)
        return replace(change, roots=self._root_urns(step.new)) if causes else change

    def describe_related(self) -> list[Change]:
        """The changes of all but the task definitions that are replaced or created. Those with a root come first."""
        related = []
        for causes in self._by_urn.values():
            step = causes[0].fact.step
            if step.new.type != TASK_DEFINITION or step.operation == "update":
                related.append(Change(step, step.operation, causes, self._root_urns(step.new)))
        return sorted(related, key=lambda change: not any(cause.is_root for cause in change.causes))

    def _root_urns(self, resource: Resource) -> list[str]:
        reach = Reach.union(self._graph.reach[cause.fact] for cause in self._by_urn[resource.urn])
        roots = self._graph.list_roots(reach.any, None if resource.is_ecs else _NEAREST_ROOTS)
        return sorted({root.step.new.urn for root in roots} - {resource.urn})


def _gaps_in(tasks: Sequence[Change], describer: TaskDescriber) -> list[Gap]:
    return [gap for task in tasks if (gap := describer.find_gap(task))]


def _note_if_unserved(task: Change, served: Collection[str]) -> Change:
    """Adds a note to an edited task definition whose service, if it has one, is not in the preview."""
    is_edited = task.operation == "replace" and any(cause.origin == "edit" for cause in task.causes)
    return replace(task, hints=[*task.hints, _NO_SERVICE]) if is_edited and task.resource.urn not in served else task
