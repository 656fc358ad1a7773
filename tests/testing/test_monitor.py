"""`PolicyMonitor`."""

import asyncio
import json

import pulumi
import pulumi_aws as aws
import pytest

from policies import testing
from policies.model import TASK_DEFINITION

from ..helpers import env, web
from ..mocked import Mocks, register, wait

FAULTY = json.dumps([web(environment=env(("A", None)))])


def test_the_monitor_sees_options_secrets_unknowns_and_versions(monitor):
    watching = monitor(block=False)
    register("secret", pulumi.Output.secret(FAULTY))
    register("ignored", FAULTY, pulumi.ResourceOptions(ignore_changes=["container_definitions"]))
    register("unknown", aws.ecr.Repository("r").repository_url)
    old = aws.Provider("old", opts=pulumi.ResourceOptions(version="6.40.0"))
    register("old", json.dumps([web(healthCheck={"command": ["CMD"]})]), pulumi.ResourceOptions(provider=old))
    findings = watching.findings()
    assert [(finding.resource.rpartition("::")[2], finding.policy) for finding in findings] == [
        ("ignored", "ignored-edits"),
        ("old", "health-check-defaults"),
        ("secret", "env-value-missing"),
        ("unknown", "definition-known"),
    ]
    assert "On pulumi-aws 6.40.0" in findings[1].message


def test_a_resource_is_checked_without_its_transforms(monitor):
    watching = monitor(block=False)
    register("api", FAULTY, pulumi.ResourceOptions(transforms=[lambda _: pytest.fail("Mocks ran a transform.")]))
    assert [finding.policy for finding in watching.findings()] == ["env-value-missing"]


def test_a_mandatory_finding_fails_an_existing_test(monitor):
    monitor()

    @pulumi.runtime.test
    def users_test():
        return register("api", FAULTY).family

    with pytest.raises(AssertionError, match="env-value-missing"):
        users_test()


@pytest.mark.parametrize("ran_before", [False, True])
def test_an_output_that_raised_is_not_called_clean(monitor, ran_before):
    watching = monitor()
    register("api", pulumi.Output.from_input(None).apply(lambda url: url + ":v1"))
    if ran_before:
        wait(asyncio.sleep(0.2))
    for _ in range(2):
        with pytest.raises(TypeError, match="NoneType"):
            watching.findings()


def test_a_resource_that_was_blocked_is_a_finding_and_no_error(monitor):
    watching = monitor()
    aws.ecs.Service("api", task_definition=register("api", FAULTY).arn)
    assert [finding.policy for finding in watching.findings()] == ["env-value-missing"]


def test_urns_are_the_engines(monitor):
    started = monitor(block=False)
    outer = pulumi.ComponentResource("shop:index:App", "app")
    inner = pulumi.ComponentResource("shop:index:Api", "api", None, pulumi.ResourceOptions(parent=outer))
    text = json.dumps([web(environment=env(("A", None)))])
    register("top", text)
    register("nested", text, pulumi.ResourceOptions(parent=inner))
    assert sorted(each.resource for each in started.findings()) == [
        f"urn:pulumi:stack::project::{TASK_DEFINITION}::top",
        f"urn:pulumi:stack::project::shop:index:App$shop:index:Api${TASK_DEFINITION}::nested",
    ]


def test_it_sets_an_event_loop_if_there_is_none():
    """As from Python 3.14."""
    asyncio.set_event_loop(None)
    testing.PolicyMonitor(Mocks())
    loop = asyncio.get_event_loop()
    assert not loop.is_closed()
    loop.close()
    asyncio.set_event_loop(None)
