"""Updates of a service that ECS refuses, or that may deploy nothing, each beside its neighbours."""

import json

import pytest

from policies.model import SERVICE
from policies.model.opaque import UNKNOWN_STRING
from policies.model.resource_types import CLOUD_MAP_SERVICE

from ..helpers import rows, web
from ..pulumi_files import preview, secret, values
from .previews import COMMAND, PLAIN, arn, change, service, task, with_fields

STEADY = task(PLAIN, PLAIN)
RELEASED = task(PLAIN, values(web(image="web:2")))
CODE_DEPLOY = {"deploymentController": {"type": "CODE_DEPLOY"}}
EXTERNAL = {"deploymentController": {"type": "EXTERNAL"}}
FORCED = CODE_DEPLOY | {"forceNewDeployment": True}
OWNED = {
    "networkConfiguration": ({"subnets": ["subnet-a"]}, {"subnets": ["subnet-b"]}),
    "loadBalancers": ([{"targetGroupArn": "blue"}], [{"targetGroupArn": "green"}]),
    "platformVersion": ("1.3.0", "1.4.0"),
    "taskDefinition": ("other:1", "other:2"),
}
REBALANCING = "availabilityZoneRebalancing"


@pytest.fixture
def explain(cli):
    """Returns the JSON of the one service in these steps."""

    def run(*steps):
        [found] = cli("explain", "p.json", "--format=json", files={"p.json": preview(*steps)}).json["services"]
        return found

    return run


def refusals(found):
    return [warning["message"] for warning in found["warnings"] if warning["kind"] == "refused"]


def edited(settings, name, old, new, stored=None, **sources):
    """A service with these settings, of which one more input changes."""
    return change("svc", settings | {name: old}, settings | {name: new}, SERVICE, stored, **sources)


@pytest.mark.parametrize("row", rows("updates"))
def test_a_reported_update(cli, row):
    run = cli("explain", "p.json", "--format=json", "--fail-on=refused", files={"p.json": row["preview"]})
    [found] = run.json["services"]
    assert len(refusals(found)) == (row["expect"] == "refused")
    assert found["certain"] == (row["expect"] != "uncertain")
    assert run.code == (row["expect"] == "refused")


@pytest.mark.parametrize("controller", [CODE_DEPLOY, EXTERNAL])
@pytest.mark.parametrize("name", OWNED)
def test_another_controller_owns_four_inputs(explain, controller, name):
    [message] = refusals(explain(edited(controller, name, *OWNED[name])))
    assert f"`{name}`" in message


@pytest.mark.parametrize("name", OWNED)
def test_the_ecs_controller_takes_them(explain, name):
    assert refusals(explain(edited({"forceNewDeployment": True}, name, *OWNED[name]))) == []


@pytest.mark.parametrize("name", ["desiredCount", "healthCheckGracePeriodSeconds", "deploymentMinimumHealthyPercent"])
def test_code_deploy_takes_other_settings_unless_a_deployment_is_forced(explain, name):
    assert refusals(explain(edited(CODE_DEPLOY, name, 1, 2))) == []
    [message] = refusals(explain(edited(FORCED, name, 1, 2)))
    assert "`forceNewDeployment`" in message


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("forceNewDeployment", False, True, 1),
        ("forceNewDeployment", True, False, 0),
        ("forceDelete", False, True, 0),
        ("tags", {"team": "a"}, {"team": "b"}, 0),
    ],
)
def test_the_flag_is_refused_only_where_it_is_sent(explain, name, old, new, expected):
    assert len(refusals(explain(edited(FORCED, name, old, new)))) == expected


def test_an_ignored_input_is_not_sent(explain):
    counted = edited(CODE_DEPLOY | {"taskDefinition": arn(1)}, "desiredCount", 1, 2, taskDefinition=[RELEASED])
    assert refusals(explain(RELEASED, with_fields(counted, new={"ignoreChanges": ["taskDefinition"]}))) == []


def test_an_input_is_sent_if_only_another_part_of_it_is_ignored(explain):
    moved = edited(CODE_DEPLOY, "networkConfiguration", *OWNED["networkConfiguration"])
    ignoring = with_fields(moved, new={"ignoreChanges": ["networkConfiguration.securityGroups"]})
    assert len(refusals(explain(ignoring))) == 1


def test_what_code_deploy_changed_is_sent_back_after_a_refresh(explain):
    assert (
        len(refusals(explain(edited(CODE_DEPLOY, "taskDefinition", arn(1), arn(1), {"taskDefinition": arn(2)})))) == 1
    )


@pytest.mark.parametrize(("new_name", "expected"), [("blue", 0), ("green", 1)])
def test_an_unknown_value_is_refused_only_if_it_surely_changes(explain, new_name, expected):
    old, new = {"name": "blue", "size": 1}, {"name": new_name, "size": 2}
    source = change("source", old, new, COMMAND, {"arn": "group/blue"}, "replace")
    balancers = ([{"targetGroupArn": "group/blue"}], [{"targetGroupArn": UNKNOWN_STRING}])
    update = edited(CODE_DEPLOY, "loadBalancers", *balancers, loadBalancers=[source])
    assert len(refusals(explain(source, update))) == expected


def test_a_replaced_service_is_not_updated(explain):
    old, new = (CODE_DEPLOY | {"name": name} for name in ("a", "b"))
    replaced = service(RELEASED, old, new) | {"op": "replace", "replaceReasons": ["name"]}
    assert refusals(explain(RELEASED, replaced)) == []


def test_a_secret_input_is_refused_too(explain):
    hidden = edited(CODE_DEPLOY, "platformVersion", "[secret]", "[secret]")
    assert len(refusals(explain(hidden | {"op": "update", "diffReasons": ["platformVersion"]}))) == 1


def listening(protocol, name="http-port", **fields):
    mapping = {"name": name, "containerPort": 80} | ({"appProtocol": protocol} if protocol else {})
    return values(web(portMappings=[mapping], **fields))


def publishing(name="http-port", enabled=True):
    port = {"portName": name, "clientAlias": [{"port": 80}]}
    return {"serviceConnectConfiguration": {"enabled": enabled, "services": [port]}}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [(None, "http", 1), ("http", "grpc", 1), ("http", "http", 0), ("http", None, 0), (None, None, 0)],
)
def test_the_app_protocol_of_a_published_port(explain, old, new, expected):
    definition = task(listening(old), listening(new, image="web:2"))
    assert len(refusals(explain(definition, service(definition, publishing(), publishing())))) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(publishing("admin"), publishing("admin"), id="another port is published"),
        pytest.param(publishing(enabled=False), publishing(enabled=False), id="Service Connect is off"),
        pytest.param({}, publishing(), id="the port is published for the first time"),
        pytest.param(publishing(), {}, id="the port is no longer published"),
    ],
)
def test_the_app_protocol_of_another_port_may_change(explain, old, new):
    definition = task(listening(None), listening("http"))
    assert refusals(explain(definition, service(definition, old, new))) == []


def test_containers_that_cannot_be_read_are_not_refused(explain):
    definition = task(listening("http"), listening("http") | {"containerDefinitions": UNKNOWN_STRING})
    assert refusals(explain(definition, service(definition, publishing(), publishing()))) == []


def test_a_secret_port_name_stays_hidden(cli):
    old, new = (listening(protocol, "hunter2-port") for protocol in (None, "http"))
    for side in (old, new):
        side["containerDefinitions"] = secret(plaintext=json.dumps(side["containerDefinitions"]))
    definition = task(old, new)
    steps = preview(definition, service(definition, publishing("hunter2-port"), publishing("hunter2-port")))
    run = cli("explain", "p.json", "--format=json", files={"p.json": steps})
    assert len(refusals(run.json["services"][0])) == 1
    assert "hunter2" not in run.out


@pytest.mark.parametrize(
    ("stored", "stated", "maximum", "expected"),
    [
        ("ENABLED", None, 100, 1),
        ("ENABLED", "ENABLED", 100, 1),
        ("ENABLED", "DISABLED", 100, 0),
        ("ENABLED", UNKNOWN_STRING, 100, 0),
        ("ENABLED", None, 101, 0),
        ("ENABLED", None, UNKNOWN_STRING, 0),
        ("DISABLED", None, 100, 0),
        (None, None, 100, 0),
    ],
)
def test_rebalancing_needs_room(explain, stored, stated, maximum, expected):
    old = {"deploymentMaximumPercent": 200, "deploymentMinimumHealthyPercent": 0}
    new = old | {"deploymentMaximumPercent": maximum} | ({REBALANCING: stated} if stated else {})
    update = service(STEADY, old, new, {REBALANCING: stored} if stored else {})
    assert len(refusals(explain(STEADY, update))) == expected


def in_namespace(namespace, name="rates"):
    return {"name": name, "dnsConfig": {"namespaceId": namespace}}


GENERATED = in_namespace("ns-1", "map-1a2b3c4") | {"__defaults": ["name"]}


@pytest.mark.parametrize(
    ("old", "new", "certain"),
    [
        (in_namespace("ns-1"), in_namespace("ns-1"), False),
        (in_namespace("ns-1"), in_namespace("ns-1") | {"namespaceId": "ns-1"}, False),
        (in_namespace("ns-1"), in_namespace("ns-1", "prices"), True),
        (in_namespace("ns-1"), in_namespace("ns-2"), True),
        ({"name": "rates", "namespaceId": "ns-1"}, {"name": "rates", "namespaceId": "ns-2"}, True),
        (GENERATED, GENERATED, True),
    ],
)
def test_a_cloud_map_service_may_keep_its_arn_under_the_same_name_and_namespace(explain, old, new, certain):
    checked = new | {"healthCheckCustomConfig": {"failureThreshold": 1}}
    registry = change("map", old, checked, CLOUD_MAP_SERVICE, {"arn": "service/srv-0a7"}, "replace")
    arns = ({"registryArn": "service/srv-0a7"}, {"registryArn": UNKNOWN_STRING})
    found = explain(registry, edited({}, "serviceRegistries", *arns, serviceRegistries=[registry]))
    assert (found["fate"], found["certain"]) == ("redeployed", certain)
