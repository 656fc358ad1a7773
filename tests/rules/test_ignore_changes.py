"""`ignore-changes`."""

from dataclasses import replace

import pytest

from policies.testing import resource

from ..helpers import found, message, task, web


def child(mock, *parents):
    return replace(mock, urn=mock.urn.replace(mock.type, "$".join([*parents, mock.type])))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("containerDefinitions[0].image", "does nothing"),
        ("container_definitions[0].image", "does nothing"),
        ("containerDefinitions[*].image", "The update fails"),
    ],
)
def test_a_path_into_the_text(path, words):
    assert words in message(task(web(), ignore=[path]))
    assert found(task(web(), ignore=["containerDefinitions", "volumes[0].name", path])) == []


@pytest.mark.parametrize(
    ("component", "ignored", "cure"),
    [
        ("awsx:ecs:FargateService", "desiredCount", '`transforms: [ignoreServiceChanges("desiredCount")]`'),
        ("awsx:ecs:EC2Service", "taskDefinitionArgs.container", 'TaskDefinition` child `ignoreChanges: ["containerD'),
        ("awsx:ecs:EC2TaskDefinition", "cpu", 'TaskDefinition` child `ignoreChanges: ["cpu"]`'),
        ("awsx:x:ecs:FargateService", "containerDefinitions", "TaskDefinition` child"),
        ("awsx:x:ecs:FargateTaskDefinition", "cpu", "TaskDefinition` child"),
    ],
)
def test_ignore_changes_on_a_component(component, ignored, cure):
    assert cure in message(resource(component, "api", ignore_changes=[ignored]))
    assert found(resource(component, "api")) == []


def test_a_classic_service_does_pass_the_option_to_its_service():
    assert found(resource("awsx:x:ecs:FargateService", "api", ignore_changes=["desiredCount"])) == []


def test_on_a_classic_service_only_the_dead_path_is_named():
    said = message(
        resource("awsx:x:ecs:FargateService", "api", ignore_changes=["desiredCount", "containerDefinitions"])
    )
    assert ("has `containerDefinitions`" in said, "remove only that" in said, "desiredCount" in said) == (
        True,
        True,
        False,
    )
