"""Words the errors for standard error, the only output that may quote what the program or Pulumi wrote."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ...model import printable
from ...model.known_secrets import KnownSecrets
from ...model.quoting import NO_SECRETS, hide_secrets
from ...readers import InputError
from ..reports import DiagnosisReport, Report, error_text

_LONGEST_LINE = 400


class Complaint(NamedTuple):
    kind: Literal["error", "warning"]
    text: str  # our own words, which the reports hold too
    quotation: str = ""  # what Pulumi or the program wrote, to print after `text`


def word_complaints(report: Report) -> Iterator[Complaint]:
    """Words each error of a report, with its quotation. Pass the original: the safe copy has no quotations."""
    if not (isinstance(report, DiagnosisReport) and report.command == "why"):
        yield from (_complaint("error", error, NO_SECRETS) for error in report.errors)
        return
    for diagnosis in report.diagnoses:
        stack = report.stack_prefix(diagnosis)
        yield from (_complaint("warning", aside, diagnosis.secrets, stack) for aside in diagnosis.asides)
        yield from (_complaint("error", error, diagnosis.secrets, stack) for error in diagnosis.errors)


def _complaint(
    kind: Literal["error", "warning"], error: InputError, secrets: KnownSecrets, prefix: str = ""
) -> Complaint:
    return Complaint(kind, prefix + error_text(error), _quotation(error.quoted, secrets))


def _quotation(lines: Iterable[str], secrets: KnownSecrets) -> str:
    """Indents another program's lines. Their tabs stay, since they line up its tables and its frames."""
    hidden = (hide_secrets(line, secrets)[: _LONGEST_LINE + 1] for line in lines)
    escaped = ("\t".join(printable(part, _LONGEST_LINE) for part in line.split("\t")) for line in hidden)
    return "".join(f"\n  | {line}" for line in escaped)
