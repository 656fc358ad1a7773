"""What the run does to each service, and whether later runs do it again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ..model import SERVICE, TASK_DEFINITION, Resource
from ..readers import Step
from .facts import TAGS, Facts
from .graph import Graph, Reach
from .predictions import Predictions
from .result import Cause, Fate, Outcome
from .revisions import Revisions
from .second_preview import is_generated
from .signs import Fact

# From the documentation of UpdateService. Any other setting starts new tasks only with `forceNewDeployment`.
_START_NEW_TASKS = {
    *("taskDefinition", "networkConfiguration", "platformVersion", "loadBalancers", "serviceRegistries"),
    *("serviceConnectConfiguration", "volumeConfiguration", "vpcLatticeConfigurations"),
}
_NEVER_SENT = {*TAGS, "forceDelete", "initErrors", ""}  # for these the provider does not call UpdateService
_FATES: dict[str, Fate] = {"create": "created", "replace": "replaced", "update": "updated", "delete": "deleted"}


class Outcomes:
    def __init__(
        self,
        facts: Facts,
        graph: Graph,
        causes: Mapping[Fact, Cause],
        predictions: Predictions,
        is_blind: Callable[[Step], bool],
        blocked: Collection[str],
    ) -> None:
        """`is_blind` tells a task definition in whose new text something may change unseen.

        `blocked` are the URNs with a mandatory finding.
        """
        self._facts, self._graph, self._causes = facts, graph, causes
        self._predictions, self._is_blind, self._blocked = predictions, is_blind, blocked

    def of_service(self, step: Step, revisions: Revisions) -> Outcome:
        facts = self._facts.of(step) if step.changes else []
        starting = [each for each in facts if _starts_new_tasks(each, revisions)]
        fate = "redeployed" if step.operation == "update" and starting else _FATES.get(step.operation, "unchanged")
        tasks = (
            []
            if step.new.ignores("taskDefinition") or not step.changes
            else [each for each in revisions.tasks if each.changes]
        )
        outcome = self._outcome(
            step, fate, {"replaced": _replacing(facts), "redeployed": starting, "updated": facts}, tasks
        )
        if outcome.recurring == "redeployed" and not _is_deployed_by_ecs(step.new):
            outcome = replace(outcome, recurring="updated")
        if revisions.runs_an_older_one and not (outcome.every_run or step.new.ignores("taskDefinition")):
            outcome = replace(outcome, every_run=None)  # each run tries again, until the new tasks start
        return replace(outcome, tasks=[each.new.urn for each in revisions.tasks])

    def of_other(self, step: Step) -> Outcome:
        facts = self._facts.of(step) if step.changes else []
        tasks = [step] if step.new.type == TASK_DEFINITION and step.changes else []
        outcome = self._outcome(step, _FATES[step.operation], {"replaced": _replacing(facts), "updated": facts}, tasks)
        return replace(outcome, recurring="replaced") if outcome.recurring == "redeployed" else outcome

    def _outcome(self, step: Step, fate: Fate, by_fate: Mapping[Fate, list[Fact]], tasks: Sequence[Step]) -> Outcome:
        """`by_fate` holds the facts that bring each fate about, the gravest first."""
        reaches = {
            each: Reach.of(self._graph.reach.get(fact, Reach()) for fact in facts) for each, facts in by_fate.items()
        }
        causes, sure = self._causes_in(reaches["updated"].any), self._causes_in(reaches["updated"].sure)
        recurring = next(
            (each for each, reach in reaches.items() if any(map(_recurs, self._causes_in(reach.sure)))), None
        )
        sent_anew = [each for each in tasks if each.operation != "update"]
        sent_anew += [step] if step.new.type == SERVICE and step.operation == "create" else []
        levels = {level for each in sent_anew for level in self._predictions.of_the_next_run(each.new.urn)}
        every_run: bool | None = False
        if any(each.origin == "perpetual" for each in sure) or "mandatory" in levels:
            every_run = True
        elif (
            levels or any(each.origin in (None, "perpetual") for each in causes) or any(map(self._is_blind, sent_anew))
        ):
            every_run = None
        if (
            "mandatory" in levels
            and recurring in (None, "updated")
            and any(each.new.urn in self._blocked for each in tasks)
        ):
            recurring = "redeployed"
        certain = fate not in reaches or bool(reaches[fate].sure)
        return Outcome(step.new, fate, certain, every_run, recurring, causes)

    def _causes_in(self, bits: int) -> list[Cause]:
        return [self._causes[fact] for fact in reversed(self._graph.roots_in(bits))]


def _recurs(cause: Cause) -> bool:
    return cause.origin == "perpetual" and not cause.exemption


def _replacing(facts: list[Fact]) -> list[Fact]:
    is_task = bool(facts) and facts[0].step.new.type == TASK_DEFINITION
    return [
        each
        for each in facts
        if each.replaces and (each.step.operation == "replace" or (is_task and each.step.operation == "create"))
    ]


def _is_deployed_by_ecs(service: Resource) -> bool:
    return service["deploymentController"]["type"].text not in ("CODE_DEPLOY", "EXTERNAL")


def _starts_new_tasks(fact: Fact, revisions: Revisions) -> bool:
    service = fact.step.new
    if fact.input in _NEVER_SENT or not _is_deployed_by_ecs(service):
        return False
    is_only_respelt = fact.input == "taskDefinition" and not fact.tied_to and revisions.stays
    return service["forceNewDeployment"].value is True or (fact.input in _START_NEW_TASKS and not is_only_respelt)


def with_renames(services: Sequence[Outcome], steps: Mapping[str, Step]) -> list[Outcome]:
    """Pairs a deleted service with a created one, if only those two have the same name, family or containers."""
    alike: dict[object, list[Outcome]] = defaultdict(list)
    for service in (each for each in services if each.fate in ("created", "deleted")):
        for mark in _marks(service, steps):
            alike[mark].append(service)
    pairs = [each for each in alike.values() if sorted(service.fate for service in each) == ["created", "deleted"]]
    other = {a.resource.urn: b.resource for pair in pairs for a, b in (pair, pair[::-1])}
    return [replace(each, renamed=other.get(each.resource.urn)) for each in services]


def _marks(service: Outcome, steps: Mapping[str, Step]) -> Iterator[object]:
    if (name := service.resource["name"].text) and not is_generated(service.resource, "name"):
        yield "name", name, service.resource["cluster"].text
    for task in (steps[urn].new for urn in service.tasks):
        if family := task["family"].text:
            yield "family", family
        if images := [(container["name"].text, container["image"].text) for container in task.containers]:
            yield from [("containers", *images)] if all(image for _, image in images) else ()
