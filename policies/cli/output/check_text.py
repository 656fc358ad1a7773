"""Lays the report of `check` out as text. The other formats of `check` borrow its sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from textwrap import indent
from typing import NamedTuple

from ...diagnosis.result import Located
from ...jsontext.placeholders import PLACEHOLDER
from ...model import NamedAddress, printable
from ...model.addresses import container_and_path
from ...model.text import counted
from ...runner.baseline import Stale
from ...runner.result import MAX_LISTED, describe, in_container, sentence
from ..reports import NAME_LIMIT, CheckReport, by_result
from .terminal import name_in_file, name_resource, paint, word_not_checked, word_source, wrap_names

_COLOURS = {"mandatory": "red", "advisory": "yellow", "remediate": "green"}
_VARIABLE_BY_INDEX = re.compile(r"(?:environment|secrets)\[\d+\]")
_MAX_TEMPLATES = 10
_MAX_PLACEHOLDERS = 3  # for each template
_INDEX = re.compile(r"\[\d+\]|(?<=entry )\d+")


@dataclass
class FindingGroup:
    """One finding, or the same one on each resource that one line of the program makes."""

    findings: list[Located] = field(default_factory=list)
    left_out: int = 0  # the further findings of its policy on its resources


class Unchecked(NamedTuple):
    place: str
    reason: str


def render(report: CheckReport) -> Iterator[str]:
    """The whole report: the findings, the exemptions, what was not checked, and the totals."""
    yield from (f"{_word_group(group)}\n" for group in group_findings(report.findings))
    yield from map(word_exempted, report.exempted)
    yield from map(word_stale, report.stale)
    yield from (word_not_checked(each.place, each.reason) for each in list_unchecked(report))
    yield from word_placeholders(report)
    yield from word_closing(report)


def group_findings(findings: Iterable[Located]) -> list[FindingGroup]:
    """Groups the findings that differ only in their resource, so that a fault in a loop is printed once."""
    groups: dict[object, FindingGroup] = {}
    for on_one_resource in by_result(findings):
        occurrences: Counter[object] = Counter()
        for located in on_one_resource[:MAX_LISTED]:
            likeness = _identify(located)
            # Two like findings on one resource stay apart: the second joins the second of the other resources.
            occurrences[likeness] += 1
            group = groups.setdefault((likeness, occurrences[likeness]), FindingGroup())
            group.findings.append(located)
        group.left_out += len(on_one_resource[MAX_LISTED:])  # said after the last one that is listed
    return list(groups.values())


def _identify(located: Located) -> tuple[object, ...]:
    """Returns what two findings must share to be printed as one. One without a source line is like no other."""
    finding = located.finding
    source = located.result.resource.program.source or id(located)
    # An index may differ between resources, as when a component adds to a list that it is given.
    words = (_INDEX.sub("", finding.problem), finding.consequence, finding.fix, located.value)
    return (located.file, source, located.result.rule.name, located.level, *words)


def _word_group(group: FindingGroup) -> str:
    first = group.findings[0]
    level = paint(f"[{first.level}]", _COLOURS[first.level])
    policy = first.result.rule.name
    text = f"{paint(name_group(group), 'bold')}: {level} {policy}\n{indent(word_group_body(group), '  ')}"
    return f"{text}\n\n... and {group.left_out} more from {policy}." if group.left_out else text


def name_group(group: FindingGroup) -> str:
    """Names the place of a single finding, or counts the resources of several."""
    first = group.findings[0]
    if len(group.findings) == 1:
        return name_place(first)
    resources = f"{len(group.findings)} resources ({printable(first.result.resource.type)})"
    return f"{_name_file(first)}: {resources}{word_source(first.result.resource)}"


def word_group_body(group: FindingGroup) -> str:
    """Words the finding once, and lists its resources if there are several."""
    first, *others = group.findings
    if not others:
        return word_finding(first)
    names = [printable(each.result.resource.name) for each in group.findings]
    if any(each.finding.container != first.finding.container for each in others):
        containers = (printable(each.finding.container or "") for each in group.findings)
        names = [f'{name} (container "{container}")' for name, container in zip(names, containers, strict=True)]
        first = replace(first, finding=replace(first.finding, container=None))
    resource_lines = [f"  {line}" for line in wrap_names("In:", names)]
    return "\n".join([word_finding(first), *resource_lines])


def word_placeholders(report: CheckReport) -> Iterator[str]:
    """Says which texts in each template were taken for placeholders, since that is a guess."""
    templates = [each for each in report.tasks if set(each.placeholders.values()) - {PLACEHOLDER}]
    for status in templates[:_MAX_TEMPLATES]:
        shown = islice(status.placeholders.items(), _MAX_PLACEHOLDERS)
        places = [f"`{form}` in {_name_path(address)}" for address, form in shown]
        if left_out := len(status.placeholders) - len(places):
            places.append(f"and {left_out} more")
        template = name_in_file(status.file, status.task)
        yield f"{template}: taken for placeholders, and not checked: {', '.join(places)}."
    if len(templates) > _MAX_TEMPLATES:
        yield f"... and {counted(len(templates) - _MAX_TEMPLATES, 'more template')}, which --format json lists."
    if templates:
        yield "If that is ordinary text, pass --no-placeholders."


def _name_path(address: NamedAddress) -> str:
    _, path = container_and_path(address)
    return path or "a container"


def list_unchecked(report: CheckReport) -> Iterator[Unchecked]:
    """Lists the task definitions that were not checked, and then the other gaps."""
    for status in report.tasks:
        if status.not_checked:
            yield Unchecked(name_in_file(status.file, status.task), status.not_checked)
    for gap in report.gaps:
        yield Unchecked(name_in_file(gap.file, gap.resource), gap.reason)


def word_closing(report: CheckReport) -> Iterator[str]:
    """Counts what was checked and what was found. It holds none of the user's text."""
    checked = [counted(report.checked_tasks, "task definition")]
    if report.other_resources:
        checked.append(counted(report.other_resources, "other resource"))
    levels: Counter[str] = Counter(located.level for located in report.findings)
    tally = ", ".join(f"{levels[level]} {level}" for level in _COLOURS if levels[level]) or "no findings"
    if report.exempted:
        tally += f"; {len(report.exempted)} exempted"
    if report.not_checked:
        tally += f"; {report.not_checked} not checked"
    if report.errors:
        tally += f"; {counted(len(report.errors), 'file')} could not be read"
    if report.tasks or report.other_resources or report.gaps:
        yield f"Checked {' and '.join(checked)}: {tally}."
    elif report.has_preview:
        yield "This preview changes no task definition or service."
    elif report.exit_code == 0:
        yield "Found no ECS task definition or service."
    if report.other_files:
        yield f"Passed over {counted(report.other_files, 'JSON file')} without a task definition."


def word_finding(located: Located) -> str:
    """Words a finding with its consequence and fix, and its value if that was asked for."""
    body = describe(located.finding)
    return f"{body}\n  Value: {printable(located.value, 400)}" if located.value else body


def name_place(located: Located) -> str:
    """Names a finding's line and column in a definition file, or else its resource."""
    if located.position:
        line, column = located.position
        return f"{_name_file(located)}:{line}:{column}"
    resource = located.result.resource
    return f"{_name_file(located)}: {name_resource(resource)}{word_source(resource)}"


def _name_file(located: Located) -> str:
    return printable(located.file, NAME_LIMIT)


def word_exempted(located: Located) -> str:
    what = in_container(located.finding.container, sentence(located.finding.problem))
    reason = printable(located.exemption.reason, 200) if located.exemption else ""
    return f"{name_place(located)}: {paint('[exempted]', 'dim')} {located.result.rule.name}: {what} Reason: {reason}"


def word_stale(stale: Stale) -> str:
    # A finding prints a variable's index, which is easily copied, but an exemption needs its name.
    names_an_index = not stale.expired and _VARIABLE_BY_INDEX.match(stale.exemption.path or "")
    advice = "Write the variable's name in place of its index" if names_an_index else "It can be removed"
    return f"The exemption of {stale.exemption} {stale.problem}. {advice}."
