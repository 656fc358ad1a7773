"""`why`: runs Pulumi, and says what the next deployment does to each service, and why."""

import sys
from argparse import Namespace
from dataclasses import replace
from itertools import product
from pathlib import Path

from ...diagnosis.diagnose import diagnose
from ...diagnosis.problems import failure
from ...diagnosis.request import Request
from ...diagnosis.result import Diagnosis, exit_code
from ...live.failures import PULUMI
from ...live.project import config_file_in, project_file, refusal, setting_of
from ...live.stack import LiveStack
from ...model.quoting import NO_SECRETS, hide_secrets
from ...readers import Assumptions, InputError
from ...runner.isolation import Warn
from ..reports import Asked, DiagnosisReport
from .explain import make_request
from .verdict import decide


def run(args: Namespace, warn: Warn) -> DiagnosisReport:
    """Diagnoses each stack in turn.

    A stack that fails does not stop the others, and one without ECS fails only if none has any.
    """
    request, report = make_request(args, warn), DiagnosisReport.from_arguments(args, [])
    for folder, name in list_stacks(args):
        diagnosis = _ask(Path(folder), name, args, request)
        # If Pulumi gave no answer, the names come from the project file and `--stack`, which may be `org/stack`.
        file, short_name = project_file(Path(folder)), name and name.rpartition("/")[2]
        project, stack = (
            diagnosis.stack.split("/", 1)
            if diagnosis.stack
            else (setting_of(file, "name") if file else None, short_name)
        )
        report.asked.append(Asked(project, stack, folder, 0))
        report.diagnoses.append(replace(diagnosis, stack="/".join(filter(None, [project or folder, stack]))))
        report.errors += diagnosis.errors
    is_empty_fine = args.allow_empty or any(not each.errors and "no ecs" not in each.found for each in report.diagnoses)
    found = [each.found - ({"no ecs"} if is_empty_fine else set()) for each in report.diagnoses]
    report.asked = [
        each._replace(exit_code=exit_code(words, request.fail_on))
        for each, words in zip(report.asked, found, strict=True)
    ]
    decide(report, args, {word for words in found for word in words})
    return report


def list_stacks(args: Namespace) -> list[tuple[str, str | None]]:
    """Lists the folder and the name of each stack to ask about: every `--stack` in every `--cwd`."""
    folders = {Path(each).resolve(): each for each in args.cwd or ["."]}
    return list(product(folders.values(), dict.fromkeys(args.stack or [None])))


def find_refusal(args: Namespace) -> str | None:
    """Says why these arguments cannot be passed on to Pulumi, or None if they can."""
    if len(list_stacks(args)) > 1 and config_file_in(args.pulumi_arguments):
        return "--config-file cannot be passed on with more than one stack: it is one stack's. Run `why` for each"
    return refusal(args.pulumi_arguments)


def _progress(doing: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"{doing} ...", file=sys.stderr, flush=True)


def _ask(folder: Path, name: str | None, args: Namespace, request: Request) -> Diagnosis:
    """Previews one stack and diagnoses it. If Pulumi fails, that is the diagnosis."""
    arguments = [*(["--refresh"] if args.refresh else []), *args.pulumi_arguments]
    secrets = NO_SECRETS

    def warn(message: str) -> None:
        request.warn(hide_secrets(message, secrets))

    try:
        stack = LiveStack(folder, name, arguments, Assumptions(args.provider_version), _progress, replay=args.replay)
        secrets = stack.secrets
        document, live = stack.observe(warn)
    except InputError as error:
        return Diagnosis(PULUMI, None, None, [failure("pulumi failed", [error])], secrets=secrets)
    return diagnose(document, replace(request, warn=warn), live)
