"""`mocks`: what `ecs-diff-guard/testing` of the npm package calls. It is not public, and is not in the help.

Standard input holds one object:

- `resources`, as in a stack export. The `inputs` of an awsx ECS component are its own arguments. A preview's
  placeholder stands for an output that the mocks left out.
- `nullsUnchecked`, the URNs whose containers the program's own callback built from such an output. It is optional.
- `config`, which is optional too.
"""

from argparse import Namespace
from dataclasses import replace

from ...diagnosis.coverage import why_policies_cannot_tell
from ...diagnosis.result import Located
from ...jsontext.syntax import UnreadableError, parse_json
from ...model import TASK_DEFINITION, Resource
from ...provider.versions import NEWEST
from ...readers import Assumptions, InputError
from ...readers.export import read_states
from ...readers.files import STDIN, decode, read_bytes
from ...readers.states import well_formed
from ...runner.config import parse_config
from ...runner.isolation import Warn
from ...runner.mocked import MockedStack
from ...runner.policy_exceptions import ConfigError
from ..reports import CheckReport, TaskStatus
from .inputs import note_read


def run(_: Namespace, warn: Warn) -> CheckReport:
    try:
        request = parse_json(decode(STDIN, read_bytes("-")))
    except UnreadableError as error:
        raise InputError(STDIN, error.problem) from None
    with well_formed(STDIN, "ecs-diff-guard/testing"):
        document = read_states(STDIN, request["resources"], Assumptions())
        stack = MockedStack(map(_as_mock, document.resources), set(request.get("nullsUnchecked") or ()), warn)
    try:
        settings = parse_config(request.get("config") or {}, warn)
    except ConfigError as error:
        raise InputError("config", f"is not valid: {error}") from None
    report = CheckReport()
    note_read(replace(document, resources=stack.resources, parents=stack.component_urns), report)
    tasks = (each for each in stack.resources if each.type == TASK_DEFINITION)
    report.tasks = [TaskStatus(stack.as_reported(task), STDIN, why_policies_cannot_tell(task), {}) for task in tasks]
    for result in stack.check(settings):
        report.findings += (Located(result, finding, STDIN) for finding in result.findings)
    return report


def _as_mock(resource: Resource) -> Resource:
    version = None if resource.provider_version == NEWEST else resource.provider_version
    return replace(resource, deployed=None, provider_version=version)
