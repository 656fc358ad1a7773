"""Fixes are worded for the awsx component that made a resource."""

from dataclasses import replace

from policies.testing import service

from ..helpers import env, message, task, web

BLUE_GREEN = {"deployment_controller": {"type": "CODE_DEPLOY"}, "load_balancers": [{"target_group_arn": "blue"}] * 2}


def child(mock, *parents):
    return replace(mock, urn=mock.urn.replace(mock.type, "$".join([*parents, mock.type])))


def test_a_fix_is_given_in_terms_of_the_component():
    faulty = task(web(environment=env(("A", None)), restartPolicy={"enabled": True}), version="6.40.0")
    said = message(child(faulty, "my:App", "awsx:ecs:FargateService", "awsx:ecs:FargateTaskDefinition"))
    assert "Fix: in awsx's `taskDefinitionArgs`: leave the entry out" in said
    assert "upgrade awsx" in said
    assert "in awsx's arguments" in message(child(faulty, "awsx:ecs:EC2TaskDefinition"))
    assert "awsx" not in message(child(faulty, "awsx:ecs:FargateService", "my:App"))
    assert "`transforms`" in message(child(service(**BLUE_GREEN), "awsx:ecs:FargateService"))
    assert "give the awsx component the" in message(child(service(**BLUE_GREEN), "awsx:x:ecs:FargateService"))
