"""`stable_containers` and `ignore_service_changes`."""

import json

import pulumi
import pulumi_aws as aws
import pytest
from pulumi_awsx import ecs

from policies.jsontext.placeholders import PLACEHOLDER
from policies.program import DefinitionError, ignore_service_changes, previewable, stable_containers
from scripts.generate_cases import TARGET

from ..helpers import env, web
from ..mocked import wait


def settled(value):
    return wait(pulumi.Output.from_input(value).future())


def test_it_mends_as_container_definitions_does(monitor):
    monitor()
    cases = [json.loads(line) for line in TARGET.read_bytes().splitlines()]
    named = [case for case in cases if "mended" in case and all(each.get("name") for each in case["mended"])]
    assert len(named) > 100
    for case in named:
        assert stable_containers(case["containers"], network_mode=case.get("networkMode")) == case["mended"], case["id"]


def test_each_form_comes_back_as_it_was_given_and_spelt(monitor):
    monitor()
    given = {"image": "nginx", "environment": env(("A", None)), "health_check": {"command": ["CMD"], "retries": 9}}
    mended = {**given, "environment": [], "health_check": {**given["health_check"], "interval": 30, "timeout": 5}}
    assert stable_containers(given) == mended
    assert stable_containers({"web": given, "image": given}) == {"web": mended, "image": mended}
    assert settled(stable_containers(pulumi.Output.from_input({"web": given}))) == {"web": mended}
    assert given["environment"] == env(("A", None))


def test_typed_classes_stay_typed_and_keep_their_target_group(monitor):
    monitor()
    group = aws.lb.TargetGroup("web")
    stable = stable_containers(
        ecs.TaskDefinitionContainerDefinitionArgs(
            name="web",
            image="nginx",
            environment=[ecs.TaskDefinitionKeyValuePairArgs(name="A")],
            port_mappings=[ecs.TaskDefinitionPortMappingArgs(target_group=group, container_port=80, protocol="TCP")],
        ),
        network_mode="host",
    )
    [mapping] = stable.port_mappings
    assert (stable.environment, mapping.target_group, mapping.protocol, mapping.host_port) == ([], group, "tcp", 80)


def test_only_a_field_with_an_output_becomes_one_and_a_secret_stays_secret(monitor):
    monitor()
    unknown, nothing = aws.ecr.Repository("r").repository_url, pulumi.Output.from_input(None)
    variables = env(("A", nothing), ("B", pulumi.Output.secret("1")), ("C", unknown))
    stable = stable_containers(web(image=unknown, environment=variables))
    assert settled(previewable(stable)) == web(image=PLACEHOLDER, environment=env(("B", "1"), ("C", PLACEHOLDER)))
    assert (stable["name"], [wait(stable[key].is_secret()) for key in ("environment", "image")]) == ("web", [1, 0])


def test_a_mistake_raises_at_the_call_and_shows_no_value(monitor):
    monitor()
    with pytest.raises(DefinitionError, match=r'container "web".* repeats') as raised:
        stable_containers({"web": {"image": "nginx", "environment": env(("A", "hunter2"), ("A", "hunter3"))}})
    assert "hunter" not in str(raised.value)
    with pytest.raises(TypeError, match="an argument of its own"):
        ignore_service_changes(["desiredCount"])
