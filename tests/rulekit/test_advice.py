"""Fixes are worded for the awsx component that made a resource."""

import pytest

from policies.model import SCALING_TARGET
from policies.testing import check, resource, service

from ..helpers import child, env, message, task, web

BLUE_GREEN = {"deployment_controller": {"type": "CODE_DEPLOY"}, "load_balancers": [{"target_group_arn": "blue"}] * 2}


def test_a_fix_is_given_in_terms_of_the_component():
    faulty = task(web(environment=env(("A", None)), restartPolicy={"enabled": True}), version="6.40.0")
    said = message(child(faulty, "my:App", "awsx:ecs:FargateService", "awsx:ecs:FargateTaskDefinition"))
    assert "Fix: in awsx's `taskDefinitionArgs`, leave the entry out" in said
    assert "upgrade awsx" in said
    assert "in awsx's arguments" in message(child(faulty, "awsx:ecs:EC2TaskDefinition"))
    assert "awsx" not in message(child(faulty, "awsx:ecs:FargateService", "my:App"))
    assert "`stableContainers(...)` (Python: `stable_containers`)" in said
    assert "stableContainers" not in message(child(faulty, "awsx:x:ecs:FargateService"))
    assert "[ignoreServiceChanges(" in message(child(service(**BLUE_GREEN), "awsx:ecs:FargateService"))
    assert "give the awsx component the" in message(child(service(**BLUE_GREEN), "awsx:x:ecs:FargateService"))


@pytest.mark.parametrize(
    ("fields", "version", "release"),
    [
        ({"healthCheck": {"command": ["CMD"], "interval": 9, "retries": 9}}, "6.37.1", "2.14.0"),
        ({"healthCheck": {"command": ["CMD"]}}, "6.47.0", "2.17.0"),
        ({"versionConsistency": "enabled"}, "6.57.0", "2.20.0"),
    ],
)
def test_the_release_to_upgrade_to(fields, version, release):
    assert f"upgrade awsx to {release} or later" in message(
        child(task(web(**fields), version=version), "awsx:ecs:EC2TaskDefinition")
    )


def test_under_awsx_the_cure_for_a_host_port_is_the_target_groups_port():
    mapped = task(web(portMappings=[{"containerPort": 8080, "hostPort": 80}]), networkMode="awsvpc")
    assert "so set the target group's `port`" in message(child(mapped, "awsx:ecs:FargateTaskDefinition"))
    assert "target group" not in message(mapped)


def test_no_fix_spells_out_what_another_finding_says_to_remove():
    ignoring = service(name="api", task_definition="api:1", ignore_changes=["task_definition"])
    scaling = resource(SCALING_TARGET, "scaling", resource_id="service/default/api")
    fixes = {each.policy: each.fix for each in check(ignoring, scaling, task(web()))}
    assert {policy: "taskDefinition" in fix for policy, fix in fixes.items()} == {
        "service-autoscaling": False,
        "ignored-edits": True,
    }
