"""Merges the causes and the findings, so that one mistake is one entry, at the line to edit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..compare.difference import enclosing
from ..compare.wording import subject
from ..model import Resource
from ..model.addresses import container_and_path
from ..model.resource import SourceLine, uses_of_lines
from ..rules import changing_values, read_back
from .result import LEVELS, Cause, Located, Outcome, Problem, ProblemKind
from .signs import Sign

_INDEX = re.compile(r"\[\d+\]|(?<=entry )\d+")
_SHORTEST_SHARED = 7  # a shorter value may be the same by chance
_RANKS = {kind: rank for rank, kind in enumerate(LEVELS)}


class Lines:
    """Of the lines that lead to a resource, finds the innermost that leads to no other of its type."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        self._uses = uses_of_lines(resources)

    def own(self, resource: Resource) -> SourceLine | None:
        frames = resource.program.frames
        return next((line for line in frames if self._uses[resource.type, line] <= 1), resource.program.source)


def problems_of(
    causes: Sequence[Cause], findings: Sequence[Located], outcomes: Sequence[Outcome], lines: Lines
) -> list[Problem]:
    reached: dict[object, list[Outcome]] = defaultdict(list)  # by a cause, and by the URN that a finding is about
    for outcome in outcomes:
        for key in (*outcome.causes, outcome.resource.urn, *outcome.tasks):
            reached[key].append(outcome)
    groups: dict[object, list[Cause | Located]] = defaultdict(list)
    for member in sorted(_merged(causes, findings), key=lambda each: _RANKS[_kind(each)]):
        groups[_key(member, lines)].append(member)
    problems = []
    for first, *others in groups.values():
        keys = (each if isinstance(each, Cause) else each.resource.urn for each in (first, *others))
        reaches = {each.resource.urn: each for key in keys for each in reached.get(key, ())}
        place = first.written_at or lines.own(first.resource)
        problems.append(Problem(_kind(first), [first, *others], place, list(reaches.values())))
    return problems


def _merged(causes: Sequence[Cause], findings: Sequence[Located]) -> Iterable[Cause | Located]:
    """What a cause on every run bears out is said there. An edit that brings a finding in is said as that finding."""
    borne_out: set[object] = set()
    for cause in (each for each in causes if each.origin in ("perpetual", None) or each.exemption):
        urn, prediction = cause.resource.urn, cause.fact.prediction
        borne_out |= {(urn, read_back.RULE.name, cause.fact.difference.address)}
        if cause.origin or cause.exemption:
            borne_out |= {(urn, cause.policy, prediction[1].place) if prediction else (urn, cause.policy)}
    remaining = [
        each
        for each in findings
        if (each.resource.urn, each.policy, each.finding.place) not in borne_out
        and not (each.result.rule is changing_values.RULE and (each.resource.urn, each.policy) in borne_out)
    ]
    places = {(each.resource.urn, enclosing(place)[0]) for each in remaining for place in each.finding.explains}

    def is_said(cause: Cause) -> bool:
        above = enclosing(cause.fact.difference.address)
        return (
            Sign.EDITED in cause.signs
            and cause.origin != "perpetual"
            and any((cause.resource.urn, each) in places for each in above)
        )

    return [*(each for each in causes if not is_said(each)), *remaining]


def _kind(member: Cause | Located) -> ProblemKind:
    if member.exemption:
        return "exempted"
    if isinstance(member, Located):
        return "mandatory" if member.level == "mandatory" else "forgiven" if member.finding.is_forgiven else "advisory"
    if member.origin in ("perpetual", "drift"):
        return member.origin
    return "edit" if member.origin or Sign.CONTEXT in member.signs else "unexplained"


def _key(member: Cause | Located, lines: Lines) -> object:
    """Its container, and its index there, may differ between resources, as when a component adds to a list."""
    kind, is_cause = _kind(member), isinstance(member, Cause)
    if kind == "forgiven":
        return kind, member.policy
    address = member.fact.difference.address if isinstance(member, Cause) else member.finding.place
    if member.written_at and member.policy and kind not in ("exempted", "edit"):
        return (
            member.written_at,
            member.policy,
            address[1:3] if address and not isinstance(address[0], str) else address,
        )
    if isinstance(member, Cause) and not member.written_at and member.signs & {Sign.VARIES, Sign.CLOCK}:
        new = member.fact.difference.new
        if isinstance(new, str) and len(new) >= _SHORTEST_SHARED:  # one value, as a clock in every resource's tags
            return kind, member.verdict, _subject(member), new
    place = member.written_at or lines.own(member.resource) or member.resource.urn
    if isinstance(member, Cause):
        values = member.values and repr((member.values.old, member.values.new))
        words: object = (member.verdict, _subject(member), member.difference.change, member.fix, values)
    else:
        words = (_INDEX.sub("", member.finding.problem), member.finding.consequence, member.finding.fix, member.value)
    return place, member.resource.type, kind, is_cause, member.policy, words


def _subject(cause: Cause) -> str:
    return subject(cause.difference, container_and_path(cause.difference.address)[1])
