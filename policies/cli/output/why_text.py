"""`why` as text: the answer, then each root once, with what it changes, and last what was checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from ...explain.explanation import Basis, Cause, Explanation
from ...model import SERVICE, TASK_DEFINITION, Resource, printable
from ...model.addresses import container_and_path
from ...model.resource_types import about
from ...model.text import counted
from ...rules import changing_values, read_back
from ...runner.result import in_container, sentence
from ..reports import Located, WhyReport
from .causes import evidence_of, what_differs
from .check_text import entries, entry_text, exempted_line
from .explain_text import Block, cause_details, rollback_text, store_of
from .full_view import full_view
from .terminal import at_source, paint, title_of, wrapped

Level = Literal["error", "warning", "notice"]
Entry = list[tuple[Explanation, list[Cause]]]  # the same causes, on one resource or on many
Followers = Mapping[str, list[Resource]]  # by the URN of their root

# For the causes that do not come back on every run: the heading, and the level.
_OTHERS: dict[str | None, tuple[str, Level]] = {
    "drift": ("Changed outside Pulumi", "warning"),
    None: ("Origin not known", "warning"),
    "edit": ("Your edits", "notice"),
    "exempted": ("Exempted", "notice"),
}
# The heading or the sentence itself says what the evidence is.
_SELF_EVIDENT = (Basis.STORED, Basis.TWO_PREVIEWS, Basis.EDIT, Basis.NEW, Basis.REFRESH, Basis.PROVIDER)
_MAX_NAMED = 3
_MAX_CAUSES = 100


def lines(report: WhyReport) -> Iterator[str]:
    for index, block in enumerate(blocks(report) if report.read else ()):
        if index:
            yield ""
        yield from block.lines


def blocks(report: WhyReport) -> Iterator[Block]:
    """The first is the answer, and the last says what was checked."""
    # A task definition that is updated in place has its causes among the related.
    changes = [*(each for each in report.explanations if each.operation != "update"), *report.related]
    followers = defaultdict(list)
    for each in sorted(changes, key=lambda each: (each.new.is_ecs, each.new.type != TASK_DEFINITION)):
        for root in each.roots:
            followers[root].append(each.new)
    # A root comes before those that follow it.
    roots = sorted((each for each in changes if each.is_root), key=lambda each: len(each.roots))
    reasons = _grouped((each, [cause]) for each in roots for cause in _causes(each, "perpetual")[:_MAX_CAUSES])
    findings = entries(
        sorted(_not_yet_said(report.checked.findings, changes), key=lambda each: each.level != "mandatory")
    )

    yield _answer(report, reasons, followers, sum(each.findings[0].level == "mandatory" for each in findings))
    for number, reason in enumerate(reasons, 1):
        yield _entry(f"{number}. ", reason, followers, "error", report)
    for entry in (each for each in findings if each.findings[0].level == "mandatory"):
        yield Block([entry_text(entry)], entry.findings[0].result.resource, "error")
    for rollback in report.rollbacks:
        yield Block([rollback_text(rollback)], rollback.service, "warning")
    for kind, (heading, level) in _OTHERS.items():
        of_kind = ((each, _causes(each, kind)) for each in roots)
        said = ((each, causes) for each, causes in of_kind if causes or (kind is None and not each.own_causes))
        for group in _grouped(said):
            yield _entry(f"{heading}: ", group, followers, level, report)
    for entry in (each for each in findings if each.findings[0].level != "mandatory"):
        yield Block([entry_text(entry)], entry.findings[0].result.resource, "warning")
    if exempted := _not_yet_said(report.checked.exempted, changes):
        yield Block(list(map(exempted_line, exempted)), level="notice")
    for each in report.explanations if report.full else ():
        if each.operation == "replace" and not each.not_checked:
            yield Block([_named(each.new), *full_view(each, show_values=report.show_values)], each.new)
    if gaps := list(_gap_lines(report)):
        yield Block(gaps, level="warning")
    if any(report.coverage):
        yield Block([_coverage(report)])


def _causes(explanation: Explanation, kind: str | None) -> list[Cause]:
    return [cause for cause in explanation.own_causes if ("exempted" if cause.exemption else cause.origin) == kind]


def _grouped(said: Iterable[tuple[Explanation, list[Cause]]]) -> list[Entry]:
    """The same causes from the same line of the program are one entry, whatever their containers are called."""
    entries_by_words: dict[tuple[object, ...], Entry] = {}
    for explanation, causes in said:
        resource = explanation.new
        words = [(what_differs(each, "AWS"), each.basis, each.policy) for each in causes]
        key = (resource.program.source or resource.urn, resource.type, *words)
        entries_by_words.setdefault(key, []).append((explanation, causes))
    return list(entries_by_words.values())


def _entry(label: str, entry: Entry, followers: Followers, level: Level, report: WhyReport) -> Block:
    first, causes = entry[0]
    members = {each.new.urn: each for each, _ in entry}
    containers = [[container_and_path(cause.shown.address)[0] for cause in each] for _, each in entry]
    in_one_container = all(each == containers[0] for each in containers)
    body = []
    for cause, container in zip(causes[:_MAX_CAUSES], containers[0], strict=False):
        evidence = "" if cause.basis in _SELF_EVIDENT else f" ({evidence_of(cause)})"
        words = f"{what_differs(cause, store_of(first))}{evidence}."
        body.append(in_container(container if in_one_container else None, words))
        body += cause_details(cause, first, report.show_values and len(entry) == 1)
    if len(causes) > _MAX_CAUSES:
        body.append(f"... and {len(causes) - _MAX_CAUSES} more; --format json lists them all.")
    if first.of_deployed and any(cause.basis is Basis.STORED for cause in causes):
        body.append("This is about the text that is deployed. The new one is not known yet, and may be mended already.")
    if first.operation != "create":
        body += map(sentence, first.notes)
    if not body:
        body.append(f"Pulumi will {first.operation} it, and what differs cannot be seen.")
    if len(entry) > 1:
        names = (
            printable(each.new.name) + ("" if in_one_container else f' (container "{printable(own[0] or "")}")')
            for (each, _), own in zip(entry, containers, strict=True)
        )
        body += wrapped("In:", names)
    if changed := {each.urn: each for urn in members for each in followers[urn]}:
        body += wrapped("It changes:", map(_named, changed.values()))
    name = _named(first.new) if len(members) == 1 else f"{len(members)} resources ({_noun(first.new)})"
    heading = f"{label}{paint(name, 'bold')}{at_source(first.new)}"
    return Block([heading, *(f"   {line}" for line in body)], first.new, level)


def _noun(resource: Resource) -> str:
    return about(resource.type).noun or printable(resource.type)


def _named(resource: Resource) -> str:
    return f"{printable(resource.name)} ({_noun(resource)})"


def _not_yet_said(findings: Sequence[Located], changes: Sequence[Explanation]) -> list[Located]:
    """A finding that a perpetual cause bears out is said there."""
    said: set[tuple[object, ...]] = set()
    for each in changes:
        for cause in (cause for cause in each.causes if cause.origin == "perpetual" or cause.exemption):
            said |= {(each.new.urn, read_back.RULE.name, cause.difference.address), (each.new.urn, cause.policy)}
            if cause.finding:
                said.add((each.new.urn, cause.policy, cause.finding.place))
    return [
        each
        for each in findings
        if (each.result.resource.urn, each.result.rule.name, each.finding.place) not in said
        and not (each.result.rule is changing_values.RULE and (each.result.resource.urn, each.result.rule.name) in said)
    ]


def _answer(report: WhyReport, reasons: list[Entry], followers: Followers, blocking: int) -> Block:
    blocks_too = f"{counted(blocking, 'mandatory finding')} would block the deployment."
    if reasons:
        roots = [each for entry in reasons for each, _ in entry]
        reached = [resource for root in roots for resource in (root.new, *followers[root.new.urn]) if resource.is_ecs]
        services, tasks = ([each for each in reached if each.type == type_] for type_ in (SERVICE, TASK_DEFINITION))
        names = list(dict.fromkeys(printable(each.name) for each in services or tasks or reached or [roots[0].new]))
        verb = "is" if len(names) == 1 else "are"
        verb = "would be" if all(root.operation == "create" for root in roots) else verb
        replaced = {each.new.urn for each in report.explanations if each.operation != "update"}
        is_replaced = any(each.urn in replaced for each in tasks)
        fate = "redeployed" if services else "replaced" if is_replaced else "changed"
        text = f"{_some(names)} {verb} {fate} on every run, for {counted(len(reasons), 'reason')}."
        return Block([paint(text, "red") + (f" {blocks_too}" if blocking else "")], level="error")
    if blocking:
        return Block([paint(blocks_too, "red")], level="error")
    changes = [*report.explanations, *report.related]
    if report.errors or not report.has_ecs:
        return Block(
            ["Pulumi failed, so there is no whole answer." if report.errors else "The stack has no ECS in it."]
        )
    if any(cause.exemption and cause.origin == "perpetual" for each in changes for cause in each.causes):
        return Block(["Only what is exempted changes on every run."])
    if report.is_unchanged:
        return Block(["Nothing in ECS changes."])
    return Block(["Nothing was seen to change on every run."])


def _some(names: list[str]) -> str:
    *first, last = names if len(names) <= _MAX_NAMED else [*names[:_MAX_NAMED], f"{len(names) - _MAX_NAMED} more"]
    return f"{', '.join(first)} and {last}" if first else last


def _gap_lines(report: WhyReport) -> Iterator[str]:
    by_reason = defaultdict(list)
    for status in report.checked.tasks:
        if status.not_checked:
            by_reason[status.not_checked].append(_named(status.task) + at_source(status.task))
    for gap in report.gaps:
        if gap.resource:
            by_reason[gap.reason].append(title_of(gap.resource))
    for reason, names in by_reason.items():
        yield from wrapped(f"{paint('Not checked', 'yellow')}:", names)
        yield f"   {sentence(reason)}"
    yield from report.notes


def _coverage(report: WhyReport) -> str:
    whole, in_part, not_at_all = report.coverage
    tally = f"{whole} whole, {in_part} in part, {not_at_all} not at all"
    seen = counted(report.previews, "preview") if report.previews else "what is deployed"
    return " ".join([f"Task definitions checked, in {seen}: {tally}.", *map(sentence, report.next_steps)])
