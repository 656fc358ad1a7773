"""Hostile inputs, through the real engine."""

import pytest

from .programs import created, fired, program

HOSTILE = r"""
def raw(members):
    return '[{"name": "web", "image": "hunter2", "memory": 128, %s}]' % members

task("large", raw('"user": "%s"' % ("hunter2" * 300_000)))
task("deep", "[" * 200_000 + '"hunter2"')
task("long-number", raw('"cpu": ' + "9" * 9000))
name = "\ud800\x1b[2J<{%fg 1%}>\n"
task("names", json.dumps([web(name=name, environment=[dict(name=name)], **{name: "hunter2"})]))
task("shapes", json.dumps([web(environment=[["hunter2"]], healthCheck=dict(command=dict(a="hunter2"))), 1, None]))
task("many", json.dumps([web(environment=[dict(name=f"V{number}") for number in range(5000)])]))
odd = dict(family="a", volumes="hunter2", cpu=[{}], requiresCompatibilities=[[1]], containerDefinitions=[1])
pulumi.CustomResource("aws:ecs/taskDefinition:TaskDefinition", "inputs", odd, ResourceOptions(version="7.0.0"))
task("healthy", [web()])
"""
BLOCKED = {
    **dict.fromkeys(["large", "deep", "long-number", "shapes", "inputs"], "container-schema"),
    **dict.fromkeys(["names", "many"], "env-value-missing"),
}


@pytest.mark.parametrize("command", ["preview", "up"])
def test_each_gets_a_bounded_finding_without_a_value(stack, command):
    stack.write_program(program(HOSTILE))
    # An update stops at its first mandatory finding, so here nothing blocks, and the stand-in ECS takes anything.
    stack.env["STANDIN_ECS_ECHOES"] = "1"
    run = getattr(stack, command)(config={"all": "advisory"})
    assert run.exit_code == 0
    assert set(BLOCKED.items()) <= {(name, policy) for name, policy, _ in fired(run)}
    assert "healthy" not in {violation.resource for violation in run.violations}
    assert len(run.display) < 15_000
    for words in ("hunter2", "Traceback", "failed with", "\x1b"):
        assert words not in run.display


def test_a_blocked_definition_never_reaches_the_provider(stack):
    stack.write_program(program('task("deep", "[" * 200_000)'))
    run = stack.up(config={"all": "remediate", "container-schema": {"blockDuringUpdate": True}})
    assert (fired(run), created(run)) == ([("deep", "container-schema", "mandatory")], {})


def test_an_empty_asset_on_another_resource_does_not_crash_the_pack(stack):
    stack.write_program(program('aws.s3.BucketObject("empty", bucket="b", source=pulumi.StringAsset(""))'))
    run = stack.up(config={"all": "remediate"})
    # The program itself then fails on the echoed asset, with or without a pack.
    assert [call["urn"].rpartition("::")[2] for call in run.calls] == ["empty"]
    assert "pulumi_policy" not in run.display
