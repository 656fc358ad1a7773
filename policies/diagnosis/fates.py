"""Works out what this run does to each service, and which root causes bring that about."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..model import TASK_DEFINITION, Resource
from ..readers import Step
from .facts import TAGS, Facts
from .graph import Graph, Reach
from .result import Cause, Fate
from .revisions import Revisions
from .second_preview import is_generated
from .signs import Fact

# From the documentation of UpdateService. Any other setting starts new tasks only with `forceNewDeployment`.
_START_NEW_TASKS = {
    *("taskDefinition", "networkConfiguration", "platformVersion", "loadBalancers", "serviceRegistries"),
    *("serviceConnectConfiguration", "volumeConfiguration", "vpcLatticeConfigurations"),
}
NEVER_SENT = {*TAGS, "forceDelete", "initErrors", ""}  # for these the provider does not call UpdateService
_FATES: dict[str, Fate] = {"create": "created", "replace": "replaced", "update": "updated", "delete": "deleted"}


class Route(NamedTuple):
    """A root cause that reaches a resource."""

    cause: Cause
    effect: Fate | None  # the gravest thing that it surely does there. None if it may not arrive


@dataclass(frozen=True)
class PlannedFate:
    """What this run does to one resource. Whether later runs do it again is for the list of problems to say."""

    resource: Resource
    fate: Fate
    certain: bool = True
    routes: Sequence[Route] = ()
    tasks: Sequence[str] = ()  # the URNs of the task definitions that it runs
    # The URN of each new revision that it gets, and its own if it is new. ECS may store these otherwise than they are
    # sent. Beside each URN stands what such a fault would then do to this resource on every run.
    sent_anew: Sequence[tuple[str, Fate]] = ()
    surely_changed: frozenset[str] = frozenset()  # a service's inputs, but for those that may come back the same
    renamed: Resource | None = None  # the other half of a rename without an alias


class Fates:
    def __init__(self, facts: Facts, graph: Graph, causes: Mapping[Fact, Cause], *, may_miss_resources: bool) -> None:
        """`may_miss_resources` says that the preview skipped a callback in which the program may make resources."""
        self._facts = facts
        self._graph = graph
        self._causes = causes
        self._may_miss_resources = may_miss_resources

    def plan_service(self, step: Step) -> PlannedFate:
        service = step.new
        revisions = self._facts.find_revisions(step)
        facts = self._facts.find(step) if step.changes else []
        starting = [fact for fact in facts if _starts_new_tasks(fact, revisions)]
        fate = "redeployed" if step.operation == "update" and starting else _FATES.get(step.operation, "unchanged")
        planned = self._plan(step, fate, {"replaced": _replacing(facts), "redeployed": starting, "updated": facts})

        sent_anew: list[tuple[str, Fate]] = [(service.urn, "updated")] if step.operation == "create" else []
        if step.changes and not service.ignores("taskDefinition"):
            effect: Fate = "redeployed" if is_deployed_by_ecs(service) else "updated"
            sent_anew += [(task.new.urn, effect) for task in revisions.tasks if registers_a_revision(task)]
        surely_changed = frozenset(fact.input for fact in facts if self._reach_of([fact]).sure)
        tasks = [task.new.urn for task in revisions.tasks]
        return replace(planned, tasks=tasks, sent_anew=sent_anew, surely_changed=surely_changed)

    def plan_other(self, step: Step) -> PlannedFate:
        """The fate of a task definition, or of a resource around ECS."""
        facts = self._facts.find(step) if step.changes else []
        planned = self._plan(step, _FATES[step.operation], {"replaced": _replacing(facts), "updated": facts})
        return replace(planned, sent_anew=[(step.new.urn, "replaced")]) if registers_a_revision(step) else planned

    def _plan(self, step: Step, fate: Fate, facts_by_effect: Mapping[Fate, list[Fact]]) -> PlannedFate:
        """`facts_by_effect` has the gravest effect first. Every fact at least updates the resource."""
        reaches = {effect: self._reach_of(facts) for effect, facts in facts_by_effect.items()}
        effects: dict[Fact, Fate] = {}
        for effect, reach in reaches.items():
            for root in self._graph.list_roots(reach.sure):
                effects.setdefault(root, effect)
        roots = reversed(self._graph.list_roots(reaches["updated"].any))
        routes = [Route(self._causes[root], effects.get(root)) for root in roots]
        if fate == "deleted":
            return PlannedFate(step.new, fate, certain=not self._may_miss_resources)
        return PlannedFate(step.new, fate, certain=fate not in reaches or bool(reaches[fate].sure), routes=routes)

    def _reach_of(self, facts: Sequence[Fact]) -> Reach:
        return Reach.union(self._graph.reach.get(fact, Reach()) for fact in facts)


def registers_a_revision(step: Step) -> bool:
    return step.new.type == TASK_DEFINITION and step.operation in ("create", "replace")


def is_deployed_by_ecs(service: Resource) -> bool:
    """Whether an update of the service can start tasks. Under the other controllers it cannot."""
    return service["deploymentController"]["type"].text not in ("CODE_DEPLOY", "EXTERNAL")


def _replacing(facts: Sequence[Fact]) -> list[Fact]:
    """The facts that replace their resource, now or, for a new task definition, once it is deployed."""
    return [
        each
        for each in facts
        if each.replaces and (each.step.operation == "replace" or registers_a_revision(each.step))
    ]


def _starts_new_tasks(fact: Fact, revisions: Revisions) -> bool:
    service = fact.step.new
    if fact.input in NEVER_SENT or not is_deployed_by_ecs(service):
        return False
    is_only_respelt = fact.input == "taskDefinition" and not fact.tied_to and revisions.stays
    return service["forceNewDeployment"].value is True or (fact.input in _START_NEW_TASKS and not is_only_respelt)


def pair_renames(services: Sequence[PlannedFate], steps: Mapping[str, Step]) -> list[PlannedFate]:
    """Pairs a deleted service with a created one, if only those two have the same name, family or containers."""
    alike: dict[_Mark, list[PlannedFate]] = defaultdict(list)
    for service in services:
        if service.fate in ("created", "deleted"):
            for mark in _identifying_marks(service, steps):
                alike[mark].append(service)
    partners: dict[str, Resource] = {}
    for mark, group in alike.items():
        if sorted(service.fate for service in group) != ["created", "deleted"]:
            continue
        one, other = group
        # Unrelated services can run the same images, so those alone are too little.
        if mark.kind != "images" or (
            one.certain and other.certain and _variables(one, steps) == _variables(other, steps)
        ):
            partners |= {one.resource.urn: other.resource, other.resource.urn: one.resource}
    return [replace(service, renamed=partners.get(service.resource.urn)) for service in services]


class _Mark(NamedTuple):
    """Something that a service keeps when only its logical name changes."""

    kind: Literal["name", "family", "images"]
    value: object


def _identifying_marks(service: PlannedFate, steps: Mapping[str, Step]) -> Iterator[_Mark]:
    name = service.resource["name"].text
    if name and not is_generated(service.resource, "name"):
        yield _Mark("name", (name, service.resource["cluster"].text))
    for task in (steps[urn].new for urn in service.tasks):
        if family := task["family"].text:
            yield _Mark("family", family)
        images = tuple((container["name"].text, container["image"].text) for container in task.containers)
        if images and all(image for _, image in images):
            yield _Mark("images", images)


def _variables(service: PlannedFate, steps: Mapping[str, Step]) -> set[tuple[str | None, str | None]]:
    """The name and the value of each variable in a service's containers."""
    containers = (container for urn in service.tasks for container in steps[urn].new.containers)
    return {(each["name"].text, each["value"].text) for container in containers for each in container["environment"]}
