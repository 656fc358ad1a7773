"""`why`: runs Pulumi, and says what the next deployment does to each service, and why."""

import sys
from argparse import Namespace
from pathlib import Path

from ...diagnosis.diagnose import Request, diagnose
from ...diagnosis.result import Answer, Diagnosis
from ...live.failures import PULUMI
from ...live.stack import LiveStack
from ...readers import Assumptions, InputError
from ...runner.isolation import Warn
from ..reports import DiagnosisReport
from .explain import request_of
from .verdict import decide


def run(args: Namespace, warn: Warn) -> DiagnosisReport:
    diagnosis = _ask(Path(args.cwd), args.stack, args, request_of(args, warn))
    report = DiagnosisReport.of(args, [diagnosis])
    report.errors += diagnosis.errors
    decide(report, args, set(diagnosis.found) - ({"no ecs"} if args.allow_empty else set()))
    return report


def _progress(doing: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"{doing} ...", file=sys.stderr, flush=True)


def _ask(folder: Path, name: str | None, args: Namespace, request: Request) -> Diagnosis:
    arguments = [*(["--refresh"] if args.refresh else []), *args.pulumi_arguments]
    try:
        stack = LiveStack(folder, name, arguments, Assumptions(args.provider_version), _progress, replay=args.replay)
        document, live = stack.observe(request.warn)
    except InputError as error:
        return Diagnosis(PULUMI, None, None, Answer("failed"), frozenset({"pulumi failed"}), errors=[error])
    return diagnose(document, request, live)
