"""Lays a diagnosis out as text: the headline, the table of services, the entries, and a closing line."""

from collections.abc import Iterator, Sequence

from ...diagnosis.result import Diagnosis
from ...model.text import counted
from ..reports import DiagnosisReport
from . import diff_text
from .entries import make_entries
from .headline import word_headline
from .naming import name_stack
from .rows import Row, make_rows, word_unchanged
from .terminal import name_in_file, paint, word_not_checked

_WIDEST_NAME = 40


def render(report: DiagnosisReport) -> Iterator[str]:
    """The whole report, with an empty line between its blocks."""
    blocks = [block for diagnosis in report.diagnoses for block in _make_blocks(diagnosis, report)]
    if gaps := list(word_file_gaps(report)):
        blocks.append(gaps)
    for index, block in enumerate(blocks):
        if index:
            yield ""
        yield from block
    closing = list(word_closing(report))
    is_one_line = sum(map(len, blocks)) <= 1
    if closing and not is_one_line:
        yield ""
    yield from closing


def word_opening(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[str]:
    """The headline, and the table."""
    is_grave = diagnosis.headline == "every run" or diagnosis.problems_of_kind("mandatory")
    yield paint(f"{name_stack(diagnosis, report)}: {word_headline(diagnosis)}", "red" if is_grave else "bold")
    if not (rows := make_rows(diagnosis)):
        return
    yield ""
    yield from _lay_out_table(rows)
    yield from (f"  {line}" for line in word_unchanged(diagnosis))


def word_file_gaps(report: DiagnosisReport) -> Iterator[str]:
    """One line for each file that gave no diagnosis."""
    return (word_not_checked(name_in_file(gap.file), gap.reason) for gap in report.file_gaps)


def word_closing(report: DiagnosisReport) -> Iterator[str]:
    """Counts what was checked, and says what was not looked for. It holds none of the user's text."""
    stacks = [each for each in report.diagnoses if each.kind in ("preview", "export")]
    counts = {
        "service": sum(len(each.services) for each in stacks),
        "task definition": sum(not task.not_checked for each in stacks for task in each.tasks),
    }
    checked = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    previews = sum(each.previews for each in stacks)
    sentences = []
    if checked:
        sentences.append(f"Checked {checked} in {counted(previews, 'preview')}." if previews else f"Checked {checked}.")
    if any(each.services and not each.refreshed for each in stacks):
        how = "pass" if previews else "preview with"
        sentences.append(f"Deployments made outside Pulumi were not looked for: {how} --refresh.")
    if sentences:
        yield " ".join(sentences)
    elif not report.diagnoses and report.exit_code == 0:
        yield "Found no ECS task definition."


def _lay_out_table(rows: Sequence[Row]) -> Iterator[str]:
    """Aligns the three columns. A name that is too long for its column gets a line of its own."""
    names = [row.word_names() for row in rows]
    name_width = max((len(name) for name in names if len(name) <= _WIDEST_NAME), default=0)
    fate_width = max(len(row.fate) for row in rows)
    for name, row in zip(names, rows, strict=True):
        fits = len(name) <= name_width
        if not fits:
            yield f"  {name}"
        yield f"  {name if fits else '':{name_width}}   {row.fate:{fate_width}}   {'; '.join(row.why)}".rstrip()


def _make_blocks(diagnosis: Diagnosis, report: DiagnosisReport) -> Iterator[list[str]]:
    if diagnosis.kind == "change":
        yield list(diff_text.render_comparison(diagnosis, report))
        return
    yield list(word_opening(diagnosis, report))
    yield from ([entry.text] for entry in make_entries(diagnosis, report))
