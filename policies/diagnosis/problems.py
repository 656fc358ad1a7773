"""Makes the one list of problems. The exit code, the headline and each service's `every_run` only read that list.

Each problem is given here the resources that it reaches, whether it recurs at each, and the words of `--fail-on` that
select it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from ..model import SERVICE, TASK_DEFINITION
from ..readers import InputError
from ..rules import definition_known, ignored_edits
from .examine import Examination
from .fates import PlannedFate
from .findings import Findings
from .grouping import Group, Lines, group_reasons
from .result import Cause, Gap, Impact, Located, Problem, ProblemKind, Reason, ServiceWarning, WarningKind

_SELECTS_WARNING: dict[WarningKind, str] = {
    **dict.fromkeys(("stale-secret", "stale-image", "ignored-revision", "not-live"), "stale"),
    **dict.fromkeys(("image-deleted", "rename", "scaled-to-zero"), "outage"),
    "rollback": "rollback",
    "refused": "refused",
}


def list_problems(
    examined: Examination, findings: Findings, other_gaps: Sequence[Gap], lines: Lines, fail_on: Collection[str]
) -> list[Problem]:
    """All that a diagnosis has found in a stack. `other_gaps` are those that are not about one task definition."""
    maker = _ProblemMaker(examined, findings, lines)
    unseen = {gap.resource.urn for gap in examined.task_gaps if gap.resource and not gap.is_partial}
    causes: list[Cause] = []
    said_by_a_gap: dict[str, list[Reason]] = defaultdict(list)
    for cause in examined.roots:
        if cause.fact.is_difference or cause.resource.urn not in unseen:
            causes.append(cause)
        else:
            said_by_a_gap[cause.resource.urn].append(cause)
    warned_of = {warning.finding for warning in examined.warnings}
    listed: list[Located] = []
    unlisted = list(findings.only_predicted)
    for found in findings.reported:
        if found.result.rule is definition_known.RULE:
            said_by_a_gap[found.resource.urn].append(found)
        elif _is_left_to_a_warning(found, fail_on) or (found in warned_of and found.level != "mandatory"):
            unlisted.append(found)
        else:
            listed.append(found)
    return [
        *map(maker.from_group, group_reasons(causes, listed, lines)),
        *maker.from_warnings(examined.warnings),
        *maker.from_gaps([*examined.task_gaps, *other_gaps], said_by_a_gap),
        *maker.from_fates(),
        *(maker.from_group(Group("unlisted", [found], [])) for found in unlisted),
    ]


def failure(word: str, errors: Sequence[InputError] = ()) -> Problem:
    """A problem that keeps the answer from being whole. `word` is one of `result.INCOMPLETE`."""
    return Problem("no ECS" if word == "no ecs" else "failure", errors, frozenset({word}))


def _is_left_to_a_warning(found: Located, fail_on: Collection[str]) -> bool:
    """Whether this is `ignored-edits` on a service, which is listed only if it decides the exit code.

    CI deploys most such services on purpose, and `ignored-revision` warns when an edit really stays behind.
    """
    decides = found.level in fail_on and not found.exemption
    return found.result.rule is ignored_edits.RULE and found.resource.type == SERVICE and not decides


class _ProblemMaker:
    def __init__(self, examined: Examination, findings: Findings, lines: Lines) -> None:
        self._findings = findings
        self._lines = lines
        self._fates = [*examined.service_fates, *examined.other_fates]
        self._impacts_of_causes: dict[Cause, list[Impact]] = defaultdict(list)
        self._users: dict[str, list[PlannedFate]] = defaultdict(list)  # by the URN of what they are, or run
        for fate in self._fates:
            for cause, effect in fate.routes:
                recurs = _cause_recurs(cause, is_sure=effect is not None)
                self._impacts_of_causes[cause].append(Impact(fate.resource, recurs, effect if recurs else None))
            for urn in (fate.resource.urn, *fate.tasks):
                self._users[urn].append(fate)
        self._replacing_a_task = set(_causes_that_replace_a_task(examined))

    def from_group(self, group: Group) -> Problem:
        first = group.members[0]
        reasons = [*group.members, *group.repeats]
        return Problem(
            group.kind,
            group.members,
            selected_by=frozenset(word for reason in reasons for word in self._words_for(reason)),
            reaches=_strongest(impact for reason in reasons for impact in self._impacts_of(reason)),
            place=first.written_at or self._lines.own_line(first.resource),
            exemption=first.exemption,
            repeats=group.repeats,
        )

    def from_warnings(self, warnings: Iterable[ServiceWarning]) -> Iterator[Problem]:
        """One problem for each warning, however many services get it."""
        alike = defaultdict(list)
        for warning in warnings:
            alike[warning.kind, warning.cause.urn, warning.message].append(warning)
        for group in alike.values():
            first = group[0]
            words = {_SELECTS_WARNING[first.kind], *(["differs"] if first.moves_back else [])}
            # Each run tries a revision that is not live again, until its tasks start.
            recurs = None if first.kind == "not-live" else False
            reaches = _strongest(Impact(warning.service, recurs) for warning in group)
            written_at = first.finding.written_at if first.finding else None
            yield Problem("warning", group, frozenset(words), reaches, written_at or self._lines.own_line(first.cause))

    def from_gaps(self, gaps: Iterable[Gap], said_by_a_gap: dict[str, list[Reason]]) -> Iterator[Problem]:
        """One problem for all the gaps that have the same reason and the same cure."""
        alike = defaultdict(list)
        for gap in gaps:
            alike[gap.is_partial, gap.reason, gap.next_step].append(gap)
        for group in alike.values():
            resources = [gap.resource for gap in group if gap.resource]
            repeats = [reason for resource in resources for reason in said_by_a_gap.pop(resource.urn, ())]
            words = {word for reason in repeats for word in self._words_for(reason)}
            impacts = [impact for reason in repeats for impact in self._impacts_of(reason)]
            for gap in group:
                if gap.resource and gap.may_hide_a_fault:
                    impacts += self._impacts_through(gap.resource.urn, recurs=None)
            if not group[0].is_partial:
                words.add("unchecked")
            place = resources[0].program.source if resources else None
            kind: ProblemKind = "checked in part" if group[0].is_partial else "gap"
            yield Problem(kind, group, frozenset(words), _strongest(impacts), place, repeats=repeats)

    def from_fates(self) -> Iterator[Problem]:
        """One problem for each resource that this run changes. Only the loss of a service can be selected."""
        for each in self._fates:
            if each.fate != "unchanged":
                is_outage = each.resource.type == SERVICE and each.fate in ("replaced", "deleted")
                # Nothing is known of the later runs of a resource that may only be missing from the preview.
                recurs = None if each.fate == "deleted" and not each.certain else False
                yield Problem("change", (), frozenset({"outage"} if is_outage else ()), [Impact(each.resource, recurs)])

    def _words_for(self, reason: Reason) -> Iterator[str]:
        """The words of `--fail-on` that select a reason. `differs` is the default of `explain` and `diff`."""
        if reason.exemption:
            return
        if isinstance(reason, Cause):
            yield reason.origin or "unexplained"
            if reason in self._replacing_a_task:
                yield "differs"
            return
        if self._findings.recurs(reason):
            yield "perpetual"
        if reason in self._findings.refusals:
            yield "refused"
        if self._findings.counts_at_its_level(reason):
            yield reason.level

    def _impacts_of(self, reason: Reason) -> list[Impact]:
        if isinstance(reason, Cause):
            return self._impacts_of_causes.get(reason, [])
        return self._impacts_through(reason.resource.urn, recurs=self._findings.recurs(reason))

    def _impacts_through(self, urn: str, *, recurs: bool | None) -> list[Impact]:
        """How a fault in one resource reaches it and its services. It recurs only where this run brings it in."""
        impacts = []
        for user in self._users.get(urn, ()):
            effect = dict(user.sent_anew).get(urn)
            impacts.append(Impact(user.resource, recurs if effect else False, effect if recurs else None))
        return impacts


def _cause_recurs(cause: Cause, *, is_sure: bool) -> bool | None:
    """Whether a cause changes a resource that it reaches on every run. None if no preview can tell."""
    if cause.origin == "perpetual":
        return True if is_sure else None
    return None if cause.origin is None else False


def _causes_that_replace_a_task(examined: Examination) -> Iterator[Cause]:
    """The roots of each task definition that a difference, and not only one of the engine's options, replaces."""
    routes = {each.resource.urn: each.routes for each in examined.other_fates if each.resource.type == TASK_DEFINITION}
    for task in examined.tasks:
        if task.operation not in (None, "replace"):
            continue
        replacing = [each for each in task.differences if each.fact.replaces and each.verdict.name != "forced"]
        yield from (each for each in replacing if each.is_root)
        if not all(each.is_root for each in replacing):
            upstream = (route.cause for route in routes.get(task.resource.urn, ()))
            yield from (each for each in upstream if each.resource.urn != task.resource.urn)


def _strongest(impacts: Iterable[Impact]) -> list[Impact]:
    """One impact for each resource: the one that says most about later runs."""
    by_urn: dict[str, Impact] = {}
    for impact in impacts:
        urn = impact.resource.urn
        by_urn[urn] = max(by_urn.get(urn, impact), impact, key=lambda each: each.strength)
    return list(by_urn.values())
