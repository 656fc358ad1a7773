"""Answers for each service, from its fate in this run and the problems that reach it."""

from collections import defaultdict
from collections.abc import Sequence

from ..model import TASK_DEFINITION
from .examine import Examination
from .fates import PlannedFate
from .result import Impact, Outcome, Problem, ServiceWarning


class Outcomes:
    def __init__(self, examined: Examination, problems: Sequence[Problem]) -> None:
        self._examined = examined
        self._reaching: dict[str, list[tuple[Problem, Impact]]] = defaultdict(list)
        self._warnings: dict[str, list[ServiceWarning]] = defaultdict(list)
        for problem in problems:
            for impact in problem.reaches:
                self._reaching[impact.resource.urn].append((problem, impact))
        for warning in examined.warnings:
            self._warnings[warning.service.urn].append(warning)

    def for_services(self) -> list[Outcome]:
        return list(map(self._answer, self._examined.service_fates))

    def for_others(self) -> list[Outcome]:
        """Answers for the other resources, but only for those whose change no service's answer tells of."""
        services = self._examined.service_fates
        served_tasks = {urn for service in services for urn in service.tasks}
        told_causes = {route.cause for service in services for route in service.routes}
        told_as_recurring = {
            problem for service in services for problem, impact in self._reaching[service.resource.urn] if impact.recurs
        }

        def is_untold(other: PlannedFate) -> bool:
            urn = other.resource.urn
            recurring = (problem for problem, impact in self._reaching[urn] if impact.recurs)
            return (
                (other.resource.type == TASK_DEFINITION and urn not in served_tasks)
                or not told_causes.issuperset(route.cause for route in other.routes)
                or not told_as_recurring.issuperset(recurring)
            )

        return [self._answer(other) for other in self._examined.other_fates if is_untold(other)]

    def _answer(self, planned: PlannedFate) -> Outcome:
        reaching = self._reaching[planned.resource.urn]
        nothing = Impact(planned.resource, recurs=False)
        strongest = max((impact for _, impact in reaching), key=_strength, default=nothing)
        not_exempt = (impact for problem, impact in reaching if not problem.exemption)
        return Outcome(
            planned.resource,
            planned.fate,
            planned.certain,
            every_run=strongest.recurs,
            recurring=max(not_exempt, key=_strength, default=nothing).effect,
            causes=[route.cause for route in planned.routes],
            warnings=self._warnings[planned.resource.urn],
            renamed=planned.renamed,
            tasks=planned.tasks,
        )


def _strength(impact: Impact) -> int:
    return impact.strength
