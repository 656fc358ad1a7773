"""`explain` and `diff`: say why a task definition, a service or a resource around it changes."""

from argparse import Namespace

from ...diagnosis.diagnose import diagnose
from ...diagnosis.request import Request
from ...model import Resource
from ...readers import Document, InputError, Step, read
from ...readers.files import STDIN
from ...runner.isolation import Warn
from ..reports import DiagnosisReport
from .inputs import documents, make_assumptions, read_config
from .verdict import decide, fail_on, found_in_files

_NO_HISTORY = (
    "is not the output of `pulumi stack export` or `pulumi preview --json`. "
    "For a task definition file, use `check` or `diff`"
)


def make_request(args: Namespace, warn: Warn) -> Request:
    _, settings = read_config(args.config, warn)
    return Request(settings, warn, args.show_values, fail_on(args))


def run(args: Namespace, warn: Warn) -> DiagnosisReport:
    report, request = DiagnosisReport.from_arguments(args, []), make_request(args, warn)
    for document in documents(args, report):
        if document.kind != "definitions":
            report.diagnoses.append(diagnose(document, request))
        elif document.name in args.files or document.name == STDIN:
            report.errors.append(InputError(document.name, _NO_HISTORY))
        else:
            report.other_files += 1
    tasks = [task for each in report.diagnoses for task in each.tasks]
    # Under --fail-on, it is enough that some text could be compared, or that there is nothing to compare it with.
    is_gate = args.fail_on is not None
    examined = any(
        not each.not_checked or (is_gate and (each.is_compared or each.operation == "create")) for each in tasks
    )
    found = {word for each in report.diagnoses for word in each.found}
    decide(report, args, found | found_in_files(report, args, examined=examined if tasks else None))
    return report


def run_diff(args: Namespace, warn: Warn) -> DiagnosisReport:
    request = make_request(args, warn)  # no level changes a difference, but a bad config is still refused
    old, new = _read_task(args.old, args), _read_task(args.new, args)
    diagnosis = diagnose(Document("", "change", [new], [Step("replace", new, old, None, ())]), request)
    report = DiagnosisReport.from_arguments(args, [diagnosis])
    is_unchecked = bool(diagnosis.problems_of_kind("gap"))
    decide(report, args, {*diagnosis.found, *(["nothing checked"] if is_unchecked else [])})
    return report


def _read_task(file: str, args: Namespace) -> Resource:
    document = read(file, make_assumptions(args))
    if document.kind != "definitions":
        raise InputError(document.name, "is not a task definition or a list of containers. Use `explain` for that")
    if len(document.resources) > 1:
        raise InputError(document.name, f"holds {len(document.resources)} task definitions, and `diff` takes one")
    return document.resources[0]
