"""`testing` and the real engine give the same findings and remediations for the same cases."""

import json

import pytest

from policies import testing

from ..helpers import env, web
from .programs import created, fired, program

HEALTH = {"healthCheck": {"command": ["CMD", "true"]}}
# "?" is unknown in the preview.
CASES = {
    "clean": ([web()], {}, {}),
    "no-value": ([web(environment=env(("A", None)))], {}, {}),
    "conflict": ([web(environment=env(("A", "1"), ("A", "2")))], {}, {}),
    "float": ([web(memory=128.0)], {}, {}),
    "unknown-image": ([web(image="?", environment=env(("A", None)))], {}, {}),
    "unknown-mode": ([web(portMappings=[{"containerPort": 80}], **HEALTH)], {"network_mode": "?"}, {}),
    "units": ([web()], {"cpu": "1 vCPU"}, {}),
    "old-provider": ([web(**HEALTH)], {}, {"version": "6.40.0"}),
    "ignored": ([web(environment=env(("A", None)))], {}, {"ignore_changes": ["container_definitions"]}),
}


def with_unknowns(fields):
    return {key: testing.UNKNOWN if value == "?" else value for key, value in fields.items()}


def mock(name):
    containers, inputs, options = json.loads(json.dumps(CASES[name]), object_hook=with_unknowns)
    version, ignored = options.get("version", "7.51.1"), options.get("ignore_changes", [])
    return testing.task_definition(
        containers, resource_name=name, provider_version=version, ignore_changes=ignored, **inputs
    )


def write(stack, names):
    cases = repr({name: CASES[name] for name in names}).replace("'?'", "unknown")
    stack.write_program(
        program(f"""
        unknown = aws.ecr.Repository("r").repository_url
        for name, (containers, inputs, options) in {cases}.items():
            task(name, containers, ResourceOptions(**options), **inputs)
        """)
    )


@pytest.mark.parametrize(
    "config",
    [{"all": "advisory"}, {"all": "remediate", "health-check-defaults": {"onlyAffectedProviders": True}}],
    ids=["validate", "remediate"],
)
def test_findings(stack, config):
    write(stack, CASES)
    run = stack.preview(config=config)
    findings = testing.check(*map(mock, CASES), config=config)
    expected = [found for found in findings if found.policy != "definition-known"]
    assert len(expected) >= 3
    assert len(findings) == len(expected) + 1  # which the pack reports for the stack
    on_resources = [(found.resource.rpartition("::")[2], found.policy, found.level) for found in expected]
    assert fired(run) == sorted([*on_resources, ("shop-dev", "definition-known", "advisory")])
    assert all(found.fix in run.display for found in expected)


def test_remediated_inputs(stack):
    names = ["clean", "no-value", "old-provider", "ignored"]
    write(stack, names)
    expected = {name: json.loads(testing.remediate(mock(name))["containerDefinitions"]) for name in names}
    assert created(stack.up(config={"all": "remediate"})) == expected
