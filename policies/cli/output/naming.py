"""How a diagnosis names resources, and lists of them."""

import re
from collections.abc import Iterable, Sequence

from ...diagnosis.result import Cause, Diagnosis, Reason
from ...model import SERVICE, Resource, printable
from ...model.resource_types import about
from ..reports import NAME_LIMIT, DiagnosisReport
from .causes import place_of

MAX_IN_A_SENTENCE = 3
MAX_IN_A_LIST = 20


def name_stack(diagnosis: Diagnosis, report: DiagnosisReport) -> str:
    """The stack's name, with its file if several were read. A file that holds no stack has only its own name."""
    file = printable(diagnosis.file, NAME_LIMIT)
    if not diagnosis.stack:
        return file
    is_one_of_many_files = report.command != "why" and len(report.read) > 1
    return f"{printable(diagnosis.stack)} ({file})" if is_one_of_many_files else printable(diagnosis.stack)


def noun_for(resource: Resource) -> str:
    """What users call a resource of this type: `aws:cloudwatch/logGroup:LogGroup` is a log group."""
    class_name = "Provider" if resource.type.startswith("pulumi:providers:") else resource.type.rpartition(":")[2]
    return about(resource.type).noun or printable(re.sub("(?<=[a-z])(?=[A-Z])", " ", class_name).lower())


def name_with_noun(resource: Resource) -> str:
    """Names a resource as in "api (task definition)"."""
    return f"{printable(resource.name)} ({noun_for(resource)})"


def name_in_a_row(resource: Resource) -> str:
    """A service needs only its name there, since the rows are about services."""
    return printable(resource.name) if resource.type == SERVICE else name_with_noun(resource)


def name_with_container(reason: Reason) -> str:
    """Names the resource of a cause or a finding, and its container if it has one."""
    container = place_of(reason).container if isinstance(reason, Cause) else reason.finding.container
    within = "" if container is None else f', container "{printable(container)}"'
    return f"{printable(reason.resource.name)} ({noun_for(reason.resource)}{within})"


def shorten_list(names: Iterable[str]) -> list[str]:
    """Drops repeats, and ends a long list with a count of the rest."""
    unique = list(dict.fromkeys(names))
    if len(unique) <= MAX_IN_A_LIST:
        return unique
    return [*unique[:MAX_IN_A_LIST], f"and {len(unique) - MAX_IN_A_LIST} more"]


def join_some(names: Sequence[str], limit: int = MAX_IN_A_SENTENCE) -> str:
    """Joins names as in "a, b and c", or as in "a, b, c and 2 more" if there are more than `limit`."""
    shown = list(names) if len(names) <= limit else [*names[:limit], f"{len(names) - limit} more"]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
