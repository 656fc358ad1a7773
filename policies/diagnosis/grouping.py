"""Groups the causes and findings, so that one mistake is one problem, at the line to edit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..compare.difference import enclosing
from ..compare.wording import subject
from ..model import NamedAddress, Resource
from ..model.addresses import container_and_path
from ..model.resource import SourceLine, uses_of_lines
from ..rules import changing_values, read_back
from .result import KINDS, Cause, Located, ProblemKind, Reason
from .signs import Sign

# A finding's index may differ between resources, as when a component adds to a list that it is given.
_INDEX = re.compile(r"\[\d+\]|(?<=entry )\d+")
_WORD = re.compile(r"[A-Za-z0-9]+")
_SHORTEST_SHARED = 7  # a shorter value may be the same by chance


class Group(NamedTuple):
    kind: ProblemKind
    members: list[Reason]  # the gravest first
    repeats: list[Reason]  # those that only say again what a member says


class Lines:
    """Chooses the line of the program at which a resource is reported."""

    def __init__(self, resources: Iterable[Resource]) -> None:
        self._uses = uses_of_lines(resources)

    def own_line(self, resource: Resource) -> SourceLine | None:
        """The innermost line that leads to this resource and to no other of its type, such as a component's call."""
        frames = resource.program.frames
        return next((line for line in frames if self._uses[resource.type, line] <= 1), resource.program.source)


def group_reasons(causes: Sequence[Cause], findings: Sequence[Located], lines: Lines) -> list[Group]:
    """Sorts root causes and findings into groups, the gravest first."""
    said_by = _find_repeats(causes, findings)
    repeats: dict[Reason, list[Reason]] = defaultdict(list)
    for repeat, original in said_by.items():
        repeats[original].append(repeat)
    reasons: list[Reason] = [*causes, *findings]
    members = sorted((each for each in reasons if each not in said_by), key=lambda each: KINDS.index(_kind_of(each)))

    groups: dict[object, Group] = {}
    for member, key in zip(members, _keys_of(members, lines), strict=True):
        group = groups.setdefault(key, Group(_kind_of(member), [], []))
        group.members.append(member)
        group.repeats.extend(repeats[member])
    return list(groups.values())


def _find_repeats(causes: Sequence[Cause], findings: Sequence[Located]) -> dict[Reason, Reason]:
    """Finds the duplicates, each with the cause or finding that already says it.

    Those are a finding that a cause confirms, and an edit whose only effect is a finding.
    """
    confirmed = _find_confirmed_findings(causes, findings)
    confirming = set(confirmed.values())
    other_causes = [cause for cause in causes if cause not in confirming]
    other_findings = [found for found in findings if found not in confirmed]
    return dict([*confirmed.items(), *_find_edits_behind_findings(other_causes, other_findings).items()])


def _find_confirmed_findings(causes: Sequence[Cause], findings: Sequence[Located]) -> dict[Located, Cause]:
    """For each finding whose prediction was observed, the cause. An exempt cause covers only an exempt finding."""
    causes_by_finding: dict[object, list[Cause]] = defaultdict(list)
    for cause in causes:
        for policy, place in _findings_confirmed_by(cause):
            causes_by_finding[cause.resource.urn, policy, place].append(cause)
    confirmed = {}
    for found in findings:
        # `changing-values` predicts no one place, so any changing value of the resource confirms it.
        place = None if found.result.rule is changing_values.RULE else found.finding.place
        candidates = causes_by_finding.get((found.resource.urn, found.policy, place), ())
        covering = (cause for cause in candidates if found.exemption or not cause.exemption)
        if first := next(covering, None):
            confirmed[found] = first
    return confirmed


def _find_edits_behind_findings(causes: Sequence[Cause], findings: Sequence[Located]) -> dict[Cause, Located]:
    """For each edit at a place where a finding that is not exempt predicts a difference, that finding."""
    predicting = {
        (found.resource.urn, enclosing(address)[0]): found
        for found in findings
        if not found.exemption
        for address in found.finding.explains
    }
    behind = {}
    for cause in causes:
        if Sign.EDITED in cause.signs and cause.origin != "perpetual":
            places = ((cause.resource.urn, address) for address in enclosing(cause.difference.address))
            if found := next(filter(None, map(predicting.get, places)), None):
                behind[cause] = found
    return behind


def _findings_confirmed_by(cause: Cause) -> Iterable[tuple[str | None, NamedAddress | None]]:
    """The policy and the place of each finding that says no more than this cause."""
    if cause.origin not in ("perpetual", None) and not cause.exemption:
        return
    yield read_back.RULE.name, cause.difference.address
    if cause.origin or cause.exemption:
        prediction = cause.fact.prediction
        yield cause.policy, prediction.finding.place if prediction and cause.policy == prediction.policy else None


def _kind_of(reason: Reason) -> ProblemKind:
    if reason.exemption:
        return "exempted"
    if isinstance(reason, Located):
        if reason.level == "mandatory":
            return "mandatory"
        return "forgiven" if reason.finding.is_forgiven else "advisory"
    if reason.origin in ("perpetual", "drift"):
        return reason.origin
    return "edit" if reason.origin or Sign.CONTEXT in reason.signs else "unexplained"


def _keys_of(members: Sequence[Reason], lines: Lines) -> list[object]:
    """A key for each member, which is equal for those that are one mistake.

    They are if they say the same at one line, or if one changing value stands in them at several lines, as a clock
    does in every resource's tags.
    """
    by_line = [_key_by_line(member, lines) for member in members]
    by_value = list(map(_key_by_changing_value, members))
    lines_with: dict[object, set[object]] = defaultdict(set)
    for line_key, value_key in zip(by_line, by_value, strict=True):
        lines_with[value_key].add(line_key)
    return [
        value_key if value_key and len(lines_with[value_key]) > 1 else line_key
        for line_key, value_key in zip(by_line, by_value, strict=True)
    ]


def _key_by_line(member: Reason, lines: Lines) -> object:
    kind = _kind_of(member)
    if kind == "forgiven":
        return kind, member.policy
    address = member.difference.address if isinstance(member, Cause) else member.finding.place
    if member.written_at and member.policy and kind not in ("exempted", "edit"):
        is_in_a_container = bool(address) and not isinstance(address[0], str)
        return member.written_at, member.policy, address[1:3] if is_in_a_container else address
    place = member.written_at or lines.own_line(member.resource) or member.resource.urn
    return place, member.resource.type, kind, member.policy, _exempted_as(member), _words_of(member)


def _words_of(member: Reason) -> object:
    """What a member says, apart from its resource and its container."""
    if isinstance(member, Located):
        finding = member.finding
        return _INDEX.sub("", finding.problem), finding.consequence, finding.fix, member.value
    values = member.values and repr((member.values.old, member.values.new))
    return member.verdict, _subject_of(member), member.difference.change, member.fix, values


def _key_by_changing_value(member: Reason) -> object:
    """The part of a value that changes, such as the tag in `shop/api:TAG`. None unless it is long enough to tell by."""
    if not isinstance(member, Cause) or member.written_at or not member.signs & {Sign.VARIES, Sign.CLOCK}:
        return None
    old, new = member.difference.old, member.difference.new
    if not isinstance(new, str):
        return None
    steady_words = set(_WORD.findall(old)) if isinstance(old, str) else set()
    changing = " ".join(word for word in _WORD.findall(new) if word not in steady_words)
    value = changing if len(changing) >= _SHORTEST_SHARED else new
    if len(value) < _SHORTEST_SHARED:
        return None
    return _kind_of(member), member.verdict, _exempted_as(member), _subject_of(member), value


def _exempted_as(member: Reason) -> str | None:
    """The reason that its exemption gives. A problem shows only one, so members with different ones stay apart."""
    return member.exemption.reason if member.exemption else None


def _subject_of(cause: Cause) -> str:
    return subject(cause.difference, container_and_path(cause.difference.address)[1])
