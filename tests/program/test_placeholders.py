"""`or_placeholder`, `previewable` and the typed argument classes, under Pulumi's mocks."""

import json

import pulumi
import pulumi_aws as aws
import pytest
from pulumi_awsx import ecs

from policies.jsontext.placeholders import PLACEHOLDER as P
from policies.program import container_definitions, or_placeholder, previewable

from ..helpers import env, web
from ..mocked import wait


@pytest.fixture
def unknown(monitor):
    monitor()
    return aws.ecr.Repository("r").repository_url


def settled(value):
    output = pulumi.Output.from_input(value)
    return wait(output.future()) if wait(output.is_known()) else "unknown"


def test_a_container_a_list_and_a_map_keep_their_shape(unknown):
    given, filled = (web(Image=image, entry_point=["a", image], dockerLabels={"a": image}) for image in (unknown, P))
    assert settled(previewable(given)) == filled
    assert settled(previewable([given])) == [filled]
    assert settled(previewable({"image": given})) == {"image": filled}
    assert settled(previewable(pulumi.Output.secret(1).apply(lambda _: [given]))) == [filled]
    assert given["Image"] is unknown


def test_an_unknown_list_of_variables_is_one_entry(unknown):
    filled = settled(previewable(web(environment=unknown, secrets=unknown)))
    assert filled == web(environment=env((P, P)), secrets=[{"name": P, "valueFrom": P}])


def test_only_free_text_is_filled(unknown):
    others = [{"memory": unknown}, {"command": unknown}, {"logConfiguration": {"logDriver": unknown}}, {"odd": unknown}]
    assert [settled(previewable(web(**fields))) for fields in others] == ["unknown"] * 4


def test_secrecy_and_dependencies_are_kept(unknown):
    filled = or_placeholder(pulumi.Output.secret(unknown))
    assert (settled(filled), wait(filled.is_secret())) == (P, True)
    assert wait(filled.resources()) == wait(unknown.resources()) != set()
    assert settled([or_placeholder("a"), or_placeholder(pulumi.Output.from_input(None))]) == ["a", None]


@pytest.mark.parametrize(("name", "value"), [("PULUMI_EXPERIMENTAL", "True"), ("ECS_DIFF_GUARD_PLACEHOLDERS", "off")])
def test_the_off_switches(unknown, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    containers = [web(image=unknown)]
    assert or_placeholder(unknown) is unknown
    assert previewable(containers) is containers


def test_typed_classes_stay_typed_and_can_be_encoded(unknown):
    typed = ecs.TaskDefinitionContainerDefinitionArgs(
        name="web",
        image=unknown,
        memory_reservation=pulumi.Output.from_input(128.0),
        port_mappings=[{"container_port": 80}],
        docker_labels={"host_port": "kept"},
        environment=[ecs.TaskDefinitionKeyValuePairArgs(name="A", value=value) for value in (unknown, unknown)],
    )
    filled = previewable(typed)
    assert (type(filled), typed.image) == (type(typed), unknown)
    assert json.loads(settled(container_definitions([filled]))) == [
        {
            "name": "web",
            "image": P,
            "memoryReservation": 128,
            "portMappings": [{"containerPort": 80}],
            "dockerLabels": {"host_port": "kept"},
            "environment": env(("A", P)),
        }
    ]
