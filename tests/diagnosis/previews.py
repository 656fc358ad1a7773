"""Small previews, in the forms that the real bridge gives them."""

import pytest

from policies.cli.output.causes import place_of
from policies.diagnosis.diagnose import diagnose
from policies.diagnosis.evidence import Live
from policies.diagnosis.request import Request
from policies.model import SERVICE, TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING
from policies.readers import Assumptions
from policies.readers.preview import read_digest
from policies.runner.config import parse_config

from ..helpers import web
from ..pulumi_files import preview, state, step, values

COMMAND, PARAMETER, ROLE = "command:local:Command", "aws:ssm/parameter:Parameter", "aws:iam/role:Role"
UNKNOWN_TEXT = {"family": "api", "containerDefinitions": UNKNOWN_STRING}
UNDER_AWSX = f"awsx:ecs:FargateTaskDefinition${TASK_DEFINITION}"
PLAIN = values(web())


def arn(revision):
    return f"arn:aws:ecs:r:1:task-definition/api:{revision}"


def change(name, old, new, type_=COMMAND, outputs=None, operation="update", created=None, **sources):
    """`sources` are the steps that each input depends on. The provider finds what differs from what is stored."""
    urns = {key: [each["urn"] for each in steps] for key, steps in sources.items()}
    after = state(new, name=name, type_=type_, propertyDependencies=urns)
    if old is None:
        return step("create", None, after)
    stored = old | (outputs or {})
    reasons = [key for key in new if new[key] != old.get(key) or new[key] != stored.get(key)]
    before = state(old, stored, name, type_, created=created, propertyDependencies=urns)
    return step(operation if reasons else "same", before, after, *reasons)


def task(old, new, *sources, type_=TASK_DEFINITION, created=None, stored=None):
    outputs = {"arn": arn(1), **(stored or {})}
    return change("api", old, new, type_, outputs, "replace", created, **dict.fromkeys(new, sources))


def service(definition, old=None, new=None, stored=None, **more):
    """It takes its revision from `definition`."""
    sent = {"taskDefinition": arn(1) if definition["op"] == "same" else UNKNOWN_STRING, **(new or {})}
    last = {"taskDefinition": arn(1), **(old or {})}
    return change("svc", last, sent, SERVICE, stored, taskDefinition=[definition], **more)


def with_fields(entry, old=None, new=None, **fields):
    states = {side: entry[side] | more for side, more in (("oldState", old), ("newState", new)) if more}
    return entry | states | fields


def refreshed(entry, **found):
    """Its two steps, where the refresh found these outputs."""
    before = entry["oldState"]
    after = with_fields(entry, {"outputs": before["outputs"] | found}, diffReasons=[*entry["diffReasons"], *found])
    return [step("refresh", before, before), after | {"op": entry["op"].replace("same", "update")}]


def ask(first, second=None, *, planned=None, config=None, fail_on=(), **evidence):
    document, again = (
        steps and read_digest("p", preview(*steps), Assumptions(), planned or {}) for steps in (first, second)
    )
    return diagnose(
        document, Request(parse_config(config or {}), pytest.fail, fail_on=fail_on), Live(again=again, **evidence)
    )


def own_causes(change):
    return [(place_of(cause)[1], cause.origin) for cause in change.differences if cause.is_root]
