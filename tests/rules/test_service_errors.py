"""Where a service disagrees with its task definition and its target groups."""

from dataclasses import replace

import pytest

from policies.jsontext.placeholders import PLACEHOLDER
from policies.model import Deployed
from policies.model.resource_types import CAPACITY_PROVIDER, TARGET_GROUPS
from policies.testing import UNKNOWN, check, resource, service, task_definition

from ..helpers import child, rows, web

NETWORK = {"network_configuration": {"subnets": ["subnet-1"]}}
MAPPED = [{"containerPort": 80, "name": "http"}]
CLASSIC = {"load_balancers": [{"elb_name": "old", "container_name": "web", "container_port": 80}]}


def group(name="web", **inputs):
    return resource(TARGET_GROUPS[0], name, **inputs)


def balancer(name="web", port=80):
    return {"load_balancers": [{"target_group_arn": UNKNOWN, "container_name": name, "container_port": port}]}


def connect(name, enabled=True):
    published = {"port_name": name, "client_alias": [{"port": 80}]}
    return {"service_connect_configuration": {"enabled": enabled, "services": [published]}}


def strategy(*names):
    return {"capacity_provider_strategies": [{"capacity_provider": name, "weight": 1} for name in names]}


def managed(name):
    return resource(CAPACITY_PROVIDER, str(name), name=name, managed_instances_provider={"propagate_tags": "NONE"})


def paths(inputs, container=None, mode=None, groups=(), parents=()):
    """As in a first preview, where only the dependencies link them."""
    task = task_definition([container or web(portMappings=MAPPED)], network_mode=mode)
    sources = {"taskDefinition": (task.urn,), "loadBalancers": tuple(each.urn for each in groups)}
    linked = child(service(**{"task_definition": UNKNOWN, **inputs}), *parents).with_program(dependencies=sources)
    return [each.path for each in check(linked, task, *groups) if each.policy == "service-errors"]


@pytest.mark.parametrize("row", rows("services"))
def test_public_reports(cli, row):
    findings = cli("check", "s.json", "--format=json", files={"s.json": row["file"]}).json["findings"]
    assert {each["policy"] for each in findings} & {*row["fires"], *row["quiet"]} == set(row["fires"])


@pytest.mark.parametrize(
    ("arguments", "path"),
    [
        ((balancer("app"),), "loadBalancers[0].containerName"),
        ((balancer(port=81),), "loadBalancers[0].containerPort"),
        ((balancer(), web(portMappings=[{"containerPortRange": "81-90"}])), "loadBalancers[0].containerPort"),
        ((balancer() | NETWORK, None, "awsvpc", [group()]), "loadBalancers[0].targetGroupArn"),
        ((balancer(), None, "bridge", [group(target_type="ip")]), "loadBalancers[0].targetGroupArn"),
        (({}, None, "awsvpc"), "networkConfiguration"),
        ((NETWORK,), "networkConfiguration"),
        ((connect("grpc"),), "serviceConnectConfiguration.services[0].portName"),
        (({"service_registries": {"port": 80, "container_name": "web"}},), "serviceRegistries.port"),
        (({"service_registries": {"container_name": "app"}},), "serviceRegistries.containerName"),
        ((CLASSIC | NETWORK, None, "awsvpc"), "loadBalancers[0].elbName"),
        (({"vpc_lattice_configurations": [{"port_name": "grpc"}]},), "vpcLatticeConfigurations[0].portName"),
        ((strategy("a", "b"), None, None, [managed("a"), managed("b")]), "capacityProviderStrategies"),
    ],
)
def test_each_refusal_is_one_finding(arguments, path):
    assert paths(*arguments) == [path]


@pytest.mark.parametrize(
    "arguments",
    [
        (balancer() | connect("http"),),
        (balancer(UNKNOWN, 81),),
        (balancer("app"), web(name=PLACEHOLDER)),
        (balancer("app"), web(image=UNKNOWN)),
        (balancer(port=81), web(portMappings=[{"containerPortRange": PLACEHOLDER}])),
        (balancer() | NETWORK, None, "awsvpc", [group(target_type=UNKNOWN)]),
        (balancer() | NETWORK, None, "awsvpc", [group(), group("other", target_type="ip")]),
        (NETWORK, None, UNKNOWN),
        ({"network_configuration": UNKNOWN}, None, "awsvpc"),
        (connect("grpc", enabled=False),),
        (connect("grpc"), web(portMappings=[{"containerPort": 80, "name": PLACEHOLDER}])),
        ({"service_registries": {"container_name": "web", "container_port": 80}},),
        ({"load_balancers": UNKNOWN}, None, None, [group(port=81)]),
        ({"service_registries": {"container_name": UNKNOWN}},),
        (CLASSIC, None, "bridge"),
        ({"vpc_lattice_configurations": [{"port_name": "http"}]},),
        (strategy("a", "a"), None, None, [managed("a"), managed("b")]),
        (strategy("a", UNKNOWN), None, None, [managed("a"), managed(UNKNOWN)]),
        (strategy("a", "b"), None, None, [resource(CAPACITY_PROVIDER, each, name=each) for each in "ab"]),
    ],
)
def test_what_ecs_accepts_or_may_accept_is_not_flagged(arguments):
    assert paths(*arguments) == []


@pytest.mark.parametrize(("port", "expected"), [(80, []), (81, ["loadBalancers"])])
def test_under_awsx_the_target_groups_port_stands_for_the_unknown_list(port, expected):
    assert paths({"load_balancers": UNKNOWN}, groups=[group(port=port)], parents=["awsx:ecs:EC2Service"]) == expected


@pytest.mark.parametrize(
    ("reference", "edited", "fires"), [("task:3", False, True), ("task:2", False, False), ("task:3", True, False)]
)
def test_a_pinned_revision_counts_only_while_it_is_the_programs(reference, edited, fires):
    task = task_definition([web()])
    task = replace(task, deployed=Deployed({"arn": "task-definition/task:3"}, {} if edited else None))
    found = check(task, service(task_definition=reference, **balancer()), config={"read-back": "disabled"})
    assert bool(found) == fires
