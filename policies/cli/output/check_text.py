"""`check` as text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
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
from .terminal import at_source, not_checked_line, paint, title, where, wrapped

_COLOURS = {"mandatory": "red", "advisory": "yellow", "remediate": "green"}
_MAX_TEMPLATES = 10
_INDEX = re.compile(r"\[\d+\]|(?<=entry )\d+")


class Entry(NamedTuple):
    """One finding, or the same one on each resource that one line of the program makes."""

    findings: list[Located]
    left_out: int = 0  # the further findings of its policy on its resources

    @property
    def place(self) -> str:
        first = self.findings[0]
        if len(self.findings) == 1:
            return place_text(first)
        resources = f"{len(self.findings)} resources ({printable(first.result.resource.type)})"
        return f"{_in_file(first)}{resources}{at_source(first.result.resource)}"

    @property
    def body(self) -> str:
        first, *others = self.findings
        if not others:
            return finding_body(first)
        names = [printable(each.result.resource.name) for each in self.findings]
        if any(each.finding.container != first.finding.container for each in others):
            containers = (printable(each.finding.container or "") for each in self.findings)
            names = [f'{name} (container "{container}")' for name, container in zip(names, containers, strict=True)]
            first = replace(first, finding=replace(first.finding, container=None))
        return "\n".join([finding_body(first), *(f"  {line}" for line in wrapped("In:", names))])


def entries(findings: Iterable[Located]) -> list[Entry]:
    found: dict[object, Entry] = {}
    for group in by_result(findings):
        seen: Counter[object] = Counter()
        for located in group[:MAX_LISTED]:
            finding, source = located.finding, located.result.resource.program.source
            # Its index may differ between resources, as when a component adds to a list that it is given.
            words = (_INDEX.sub("", finding.problem), finding.consequence, finding.fix, located.value)
            same = (located.file, source or id(located), located.result.rule.name, located.level, *words)
            seen[same] += 1
            found.setdefault(key := (same, seen[same]), Entry([])).findings.append(located)
        found[key] = found[key]._replace(left_out=found[key].left_out + len(group[MAX_LISTED:]))
    return list(found.values())


def entry_text(entry: Entry) -> str:
    first = entry.findings[0]
    level, name = paint(f"[{first.level}]", _COLOURS[first.level]), first.result.rule.name
    text = f"{paint(entry.place, 'bold')}: {level} {name}\n{indent(entry.body, '  ')}"
    return f"{text}\n\n... and {entry.left_out} more from {name}." if entry.left_out else text


def lines(report: CheckReport) -> Iterator[str]:
    yield from (f"{entry_text(entry)}\n" for entry in entries(report.findings))
    yield from map(exempted_line, report.exempted)
    yield from map(stale_line, report.stale)
    yield from (not_checked_line(place, reason) for place, reason in not_checked(report))
    yield from placeholder_lines(report)
    yield from closing_lines(report)


def placeholder_lines(report: CheckReport) -> Iterator[str]:
    templates = [each for each in report.tasks if set(each.placeholders.values()) - {PLACEHOLDER}]
    for status in templates[:_MAX_TEMPLATES]:
        places = [f"`{form}` in {_path(address)}" for address, form in islice(status.placeholders.items(), 3)]
        more = f", and {rest} more" if (rest := len(status.placeholders) - len(places)) else ""
        yield f"{where(status.file, status.task)}: taken for placeholders, and not checked: {', '.join(places)}{more}."
    if len(templates) > _MAX_TEMPLATES:
        yield f"... and {counted(len(templates) - _MAX_TEMPLATES, 'more template')}, which --format json lists."
    if templates:
        yield "If that is ordinary text, pass --no-placeholders."


def _path(address: NamedAddress) -> str:
    return container_and_path(address)[1] or "a container"


def not_checked(report: CheckReport) -> Iterator[tuple[str, str]]:
    """Each place, and the reason."""
    yield from ((where(each.file, each.task), each.not_checked) for each in report.tasks if each.not_checked)
    yield from ((where(gap.file, gap.resource), gap.reason) for gap in report.gaps)


def closing_lines(report: CheckReport) -> Iterator[str]:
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


def finding_body(located: Located) -> str:
    body = describe(located.finding)
    return f"{body}\n  Value: {printable(located.value, 400)}" if located.value else body


def place_text(located: Located) -> str:
    if located.position:
        return "{}:{}:{}".format(printable(located.file, NAME_LIMIT), *located.position)
    return f"{_in_file(located)}{title(located.result.resource)}{at_source(located.result.resource)}"


def _in_file(located: Located) -> str:
    return f"{printable(located.file, NAME_LIMIT)}: "


def exempted_line(located: Located) -> str:
    what = in_container(located.finding.container, sentence(located.finding.problem))
    reason = printable(located.exemption.reason, 200) if located.exemption else ""
    return f"{place_text(located)}: {paint('[exempted]', 'dim')} {located.result.rule.name}: {what} Reason: {reason}"


def stale_line(stale: Stale) -> str:
    return f"The exemption of {stale.exemption} {stale.problem}. It can be removed."
