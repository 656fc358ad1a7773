"""The mocks and the helpers for programs hide what `why` hides."""

import json

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx
import pytest

from policies import testing
from policies.model import TASK_DEFINITION
from policies.program import DefinitionError, container_definitions, stable_containers

from ..helpers import web
from ..mocked import register, wait
from .planting import PLACES_IN_AN_INPUT, plant
from .recorded import CONFIG_KEY, as_sent


def containers_of(planted):
    return json.loads(planted.new["containerDefinitions"])


def with_a_left_out_output(planted, mark):
    containers = containers_of(planted)
    containers[0]["image"] = aws.ecr.Repository("web").repository_url
    register("api", pulumi.Output.json_dumps(mark(containers)))


def in_awsx_arguments(planted, mark):
    (container,) = containers_of(planted)
    awsx.ecs.FargateService("api", task_definition_args={"container": container | {"image": mark("nginx")}})


PROGRAMS = {
    "plain": lambda planted, mark: register("api", mark(planted.new["containerDefinitions"])),
    "with a left-out output": with_a_left_out_output,
    "awsx service": in_awsx_arguments,
    "awsx task": lambda planted, mark: awsx.ecs.EC2TaskDefinition("api", container=mark(containers_of(planted)[0])),
}


@pytest.mark.parametrize("mark", ["secret", "from_input"])
@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("place", ["variable's name", "container's name"])
def test_the_monitor_prints_a_name_unless_it_is_secret(monitor, place, program, mark):
    policies, planted = monitor(block=False), plant(place)[0]
    PROGRAMS[program](planted, getattr(pulumi.Output, mark))
    findings = policies.findings()
    assert "env-value-missing" in [each.policy for each in findings]
    assert bool(planted.traces_in(repr(findings))) == (mark != "secret"), findings


@pytest.mark.usefixtures("own_config")
@pytest.mark.parametrize("place", ["label's key", "variable's name", "resource's name"])
def test_the_monitor_hides_a_secret_of_the_config(monitor, place):
    policies, planted = monitor(), plant(place)[-1]
    pulumi.runtime.set_all_config({CONFIG_KEY: planted.secret}, [CONFIG_KEY])
    task = register(planted.name, planted.new["containerDefinitions"])
    with pytest.raises(Exception, match="was blocked") as raised:
        wait(task.urn.future())
    output = f"{policies.findings()}{raised.value}"
    assert "(secret)" in output
    assert not planted.traces_in(output), output


@pytest.mark.parametrize("place", PLACES_IN_AN_INPUT)
def test_a_mock_resource_hides_a_secret_input(place):
    for planted in plant(place):
        hidden, shown = (
            testing.check(testing.resource(TASK_DEFINITION, "api", **inputs))
            for inputs in (planted.new | {planted.input: as_sent(planted.new[planted.input])}, planted.new)
        )
        assert not planted.traces_in(repr(hidden)), hidden
        assert [(each.policy, each.level) for each in hidden] == [(each.policy, each.level) for each in shown]


@pytest.mark.parametrize("mark", ["secret", "from_input"])
@pytest.mark.parametrize("helper", [container_definitions, stable_containers])
@pytest.mark.parametrize(
    "fields",
    [
        lambda text: {"dockerLabels": {text: 1}},
        lambda text: {"dockerLabels": {text: b"bytes"}},
        lambda text: {"environment": [{"name": text, "value": "a"}, {"name": text, "value": "b"}]},
        lambda text: {"name": text, "cpu": "1"},
    ],
    ids=["key", "not JSON", "variable", "container"],
)
def test_a_helpers_error_holds_a_name_unless_it_is_secret(monitor, helper, fields, mark):
    monitor()
    planted = plant("stray key")[0]
    with pytest.raises(DefinitionError) as raised:
        wait(pulumi.Output.from_input(helper([getattr(pulumi.Output, mark)(web(**fields(planted.secret)))])).future())
    assert bool(planted.traces_in(str(raised.value))) == (mark != "secret"), raised.value
