import json
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import pytest

from policies.model import TASK_DEFINITION, Deployed, InProgram, Resource
from policies.provider.versions import parse_version
from policies.runner.config import parse_config
from policies.runner.result import describe_all
from policies.runner.run import remediate, run_rules

ROOT = Path(__file__).resolve().parents[1]
INPUTS = ROOT / "tests" / "data" / "inputs"
EMPTY_VALUES = {"env-value-empty": "advisory"}  # switches that policy on

# Each measured build of terraform-provider-aws, and a pulumi-aws version that behaves like it (inferred).
BUILDS = {
    "4.67.0": "5.42.0",
    "5.31.0": "6.18.0",
    "5.36.0": "6.22.0",
    "5.37.0": "6.23.0",
    "5.43.0": "6.29.0",
    "5.58.0": "6.45.0",
    "5.62.0": "6.49.1",
    "5.63.0": "6.50.0",
    "5.64.0": "6.51.0",
    "5.77.0": "6.61.0",
    "5.100.0": "6.83.0",
    "6.46.0": "7.31.0",
}


def rows(name):
    lines = (ROOT / "tests" / "data" / f"{name}.jsonl").read_bytes().splitlines()
    return [pytest.param(row, id=row["id"]) for row in map(json.loads, lines)]


def web(**fields):
    return {"name": "web", "image": "nginx", "memory": 128, **fields}


def env(*pairs):
    return [{"name": name, "value": value} for name, value in pairs]


def raw(members):
    """The text of one container, with `members` spliced in as they are."""
    return f'[{{"name": "web", "image": "nginx", "memory": 128, {members}}}]'


def task(*containers, text=None, version=None, ignore=(), outputs=None, **inputs):
    text = json.dumps(containers) if text is None else text
    return Resource(
        TASK_DEFINITION,
        "api",
        f"urn:pulumi:dev::shop::{TASK_DEFINITION}::api",
        {"family": "api", **inputs, "containerDefinitions": text},
        written=InProgram(tuple(ignore)),
        deployed=None if outputs is None else Deployed(outputs),
        provider_version=parse_version(version),
    )


def results(*stack, config=None):
    """A rule that raises fails the test."""
    return [result for result in run_rules(stack, parse_config(config or {}), pytest.fail) if result.findings]


def found(*stack, config=None):
    """Without `ignored-edits`, which would speak in every test of an `ignoreChanges` that works."""
    config = {"ignored-edits": "disabled", **(config or {})}
    return [
        (result.rule.name, result.reported(finding).path)
        for result in results(*stack, config=config)
        for finding in result.findings
    ]


def message(*stack, config=None):
    return "\n".join(describe_all(result.findings) for result in results(*stack, config=config))


def mended(resource):
    return remediate(resource, parse_config({"all": "remediate"}), pytest.fail)


def text_of(resource):
    return resource.inputs["containerDefinitions"]


def thawed(value):
    """What the provider sends, as plain JSON."""
    if isinstance(value, MappingProxyType):
        return {key: thawed(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [thawed(item) for item in value if item is not None]
    return value


def child(mock, *parents):
    return replace(mock, urn=mock.urn.replace(mock.type, "$".join([*parents, mock.type])))


def switched_on(rule):
    """The config in which even a rule that is off by default runs."""
    return {rule.name: "advisory" if rule.level == "disabled" else rule.level}
