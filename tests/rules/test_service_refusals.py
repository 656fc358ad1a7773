"""Each refusal of a service beside its accepted neighbours, and what `ignoreChanges` does to them."""

from dataclasses import replace

import pytest

from policies.model import Deployed, Opaque
from policies.model.resource_types import CLOUD_MAP_SERVICE, CLUSTER
from policies.testing import UNKNOWN, resource, service, task_definition

from ..helpers import child, found, message, results, web

ARN = "arn:aws:ecs:us-east-1:123456789012:"
EC2, FARGATE, DAEMON = {"launchType": "EC2"}, {"launchType": "FARGATE"}, {"schedulingStrategy": "DAEMON"}
EXTERNAL, CODE_DEPLOY = ({"deploymentController": {"type": each}} for each in ("EXTERNAL", "CODE_DEPLOY"))
MINIMUM, MAXIMUM = "deploymentMinimumHealthyPercent", "deploymentMaximumPercent"
REBALANCING, STRATEGY = "availabilityZoneRebalancing", "capacityProviderStrategies"
PLACEMENT, CONSTRAINTS = "orderedPlacementStrategies", "placementConstraints"
CONNECT = "serviceConnectConfiguration"
ALIAS = f"{CONNECT}.services[0].clientAlias"
GROUP = {"targetGroupArn": UNKNOWN, "containerName": "web", "containerPort": 80}
BALANCED, NETWORK = {"loadBalancers": [GROUP]}, {"networkConfiguration": {"subnets": ["subnet-1"]}}


def providers(*entries):
    return {STRATEGY: [{"capacityProvider": "FARGATE", **entry} for entry in entries]}


def placed(kind, field=None):
    return {PLACEMENT: [{"type": kind, "field": field}]}


def constrained(kind, expression=None):
    return {CONSTRAINTS: [{"type": kind, "expression": expression}]}


def published(aliases, enabled=True):
    return {CONNECT: {"enabled": enabled, "services": [{"portName": "http", "clientAlias": aliases}]}}


def alias(name):
    return published([{"port": 80, "dnsName": name}])


def refusals(*stack):
    return [each for result in results(*stack) if result.rule.name == "service-errors" for each in result.findings]


def paths(*stack):
    return [path for policy, path in found(*stack) if policy == "service-errors"]


WEIGHTED = {"weight": 1}
# The place of the finding, the inputs that ECS refuses, and then each change to them that is not flagged.
OWN_INPUTS = [
    ("launchType", FARGATE | providers(WEIGHTED), {STRATEGY: []}, {STRATEGY: UNKNOWN}, {"launchType": None}),
    (
        f"{STRATEGY}[1].base",
        providers({"base": 1, "weight": 1}, {"base": 2}),
        providers({"base": 1, "weight": 1}, {"base": 0}),
        providers({"base": 1, "weight": 1}, {"base": UNKNOWN}),
    ),
    (STRATEGY, providers({"weight": 0}, {}), providers({}, WEIGHTED), providers({}, {"weight": UNKNOWN})),
    ("platformVersion", EC2 | {"platformVersion": "LATEST"}, FARGATE, {"launchType": UNKNOWN}, {"platformVersion": ""}),
    (MINIMUM, {MINIMUM: 101}, {MINIMUM: 100}, {MINIMUM: UNKNOWN}),
    (MAXIMUM, {MAXIMUM: 99, MINIMUM: 50}, {MAXIMUM: 100}, DAEMON, {"schedulingStrategy": UNKNOWN}),
    (MAXIMUM, {MAXIMUM: 100}, {MINIMUM: 0}, {MINIMUM: UNKNOWN}, {MAXIMUM: 101}, DAEMON),
    (MAXIMUM, {MAXIMUM: 100, MINIMUM: 100, "schedulingStrategy": "REPLICA"}, {MINIMUM: 99}),
    (
        REBALANCING,
        {REBALANCING: "ENABLED", MAXIMUM: 100, MINIMUM: 0},
        {REBALANCING: "DISABLED"},
        {REBALANCING: None},
        {MAXIMUM: 200},
    ),
    (REBALANCING, DAEMON | {REBALANCING: "ENABLED", MAXIMUM: 100}, {REBALANCING: None}),
    (PLACEMENT, DAEMON | placed("random"), {"schedulingStrategy": "REPLICA"}, {PLACEMENT: []}),
    (PLACEMENT, FARGATE | placed("random"), EC2, {PLACEMENT: UNKNOWN}, {"launchType": None} | providers(WEIGHTED)),
    (CONSTRAINTS, FARGATE | constrained("distinctInstance"), EC2, {CONSTRAINTS: []}),
    (f"{PLACEMENT}[0].field", placed("binpack", "MEMORY"), placed("binpack", "memory"), placed("binpack", UNKNOWN)),
    (f"{PLACEMENT}[0].field", placed("binpack"), placed("binpack", "cpu")),
    (f"{PLACEMENT}[0].field", placed("random", "cpu"), placed("random"), placed("spread", "host")),
    (
        f"{CONSTRAINTS}[0].expression",
        constrained("distinctInstance", "attribute:a exists"),
        constrained("distinctInstance", ""),
        constrained("memberOf", "attribute:a exists"),
    ),
    ("name", {"name": "ledger.api"}, {"name": "Ledger_api-1"}, {"name": UNKNOWN}, {"name": "[secret]"}),
    ("name", {"name": "a" * 256}, {"name": "a" * 255}),
    (
        "loadBalancers[0].elbName",
        {"loadBalancers": [GROUP | {"elbName": "old"}]},
        {"loadBalancers": [GROUP | {"elbName": ""}]},
        {"loadBalancers": [{"elbName": "old"}]},
    ),
    ("loadBalancers", CODE_DEPLOY, BALANCED, {"loadBalancers": UNKNOWN}),
    ("loadBalancers", CODE_DEPLOY | {"loadBalancers": []}, {"deploymentController": {"type": "ECS"}}),
    ("taskDefinition", EXTERNAL | {"taskDefinition": UNKNOWN}, {"taskDefinition": None} | EC2),
    ("loadBalancers", EXTERNAL | BALANCED, {"loadBalancers": []}, {"loadBalancers": UNKNOWN}),
    (MINIMUM, EXTERNAL | {MINIMUM: 101}, {MINIMUM: 100}),
    ("iamRole", {"iamRole": UNKNOWN} | BALANCED | NETWORK, {"iamRole": None}, {"networkConfiguration": None}),
    ("iamRole", {"iamRole": "balancer"}, BALANCED, {"loadBalancers": UNKNOWN}, {"iamRole": ""}),
    (f"{ALIAS}[0].dnsName", alias("api:80"), alias("my_api.Local"), alias(UNKNOWN), alias(None)),
    (f"{ALIAS}[0].dnsName", alias("-api"), alias("a-pi")),
    (f"{ALIAS}[0].dnsName", alias("a" * 128), alias("a" * 127)),
    (ALIAS, published(None), published(UNKNOWN), published(None, enabled=False), {CONNECT: {"enabled": True}}),
]


@pytest.mark.parametrize(("path", "inputs"), [row[:2] for row in OWN_INPUTS])
def test_a_refused_input_is_one_finding(path, inputs):
    assert paths(service(**inputs)) == [path]


@pytest.mark.parametrize("inputs", [row[1] | change for row in OWN_INPUTS for change in row[2:]])
def test_its_neighbour_is_not_flagged(inputs):
    assert paths(service(**inputs)) == []


@pytest.mark.parametrize(("entries", "inferred"), [(1, True), (2, False)])
def test_a_missing_weight_is_inferred_for_a_single_provider(entries, inferred):
    assert [each.inferred for each in refusals(service(**providers(*[{}] * entries)))] == [inferred]


def linked(name, other, **inputs):
    """A service whose input `name` is built from `other`, and that resource."""
    return service(**inputs).with_program(dependencies={name: (other.urn,)}), other


def deployed(mock, **outputs):
    return replace(mock, deployed=Deployed({"arn": ARN + mock.name, **outputs}))


@pytest.mark.parametrize(
    ("inputs", "system", "enabled", "fires"),
    [
        (FARGATE, "WINDOWS_SERVER_2022_CORE", True, True),
        (providers(WEIGHTED), "WINDOWS_SERVER_2022_CORE", True, True),
        (EC2, "WINDOWS_SERVER_2022_CORE", True, False),
        (FARGATE, "WINDOWS_SERVER_2022_CORE", False, False),
        (FARGATE, "LINUX", True, False),
        (FARGATE, UNKNOWN, True, False),
    ],
)
def test_a_restart_policy_on_windows(inputs, system, enabled, fires):
    task = task_definition([web(restartPolicy={"enabled": enabled})], runtimePlatform={"operatingSystemFamily": system})
    assert paths(*linked("taskDefinition", task, taskDefinition=UNKNOWN, **inputs)) == ["taskDefinition"] * fires


@pytest.mark.parametrize(
    ("volumes", "fires"),
    [
        (None, True),
        ([{"name": "data"}], True),
        ([{"name": "other", "configureAtLaunch": True}], True),
        ([{"name": "data", "configureAtLaunch": True}], False),
        ([{"name": "data", "configureAtLaunch": UNKNOWN}], False),
        ([{"name": UNKNOWN, "configureAtLaunch": True}], False),
        (UNKNOWN, False),
    ],
)
def test_a_volume_configuration_needs_its_volume(volumes, fires):
    task = task_definition([web()], volumes=volumes)
    stack = linked("taskDefinition", task, taskDefinition=UNKNOWN, volumeConfiguration={"name": "data"})
    assert paths(*stack) == ["volumeConfiguration.name"] * fires


SHOP = resource(CLUSTER, "shop", name="shop")


@pytest.mark.parametrize(
    ("reference", "cluster", "namespace", "fires"),
    [
        (UNKNOWN, SHOP, None, True),
        ("shop", SHOP, None, True),
        (f"{ARN}shop", deployed(SHOP), None, True),
        ("shop", SHOP, UNKNOWN, False),
        ("elsewhere", SHOP, None, False),
        ("shop", resource(CLUSTER, "shop", name="shop", serviceConnectDefaults={"namespace": UNKNOWN}), None, False),
        ("shop", deployed(SHOP, serviceConnectDefaults={"namespace": "local"}), None, False),
    ],
)
def test_service_connect_needs_a_namespace(reference, cluster, namespace, fires):
    stack = linked("cluster", cluster, cluster=reference, **{CONNECT: {"enabled": True, "namespace": namespace}})
    assert paths(*stack) == [f"{CONNECT}.namespace"] * fires


@pytest.mark.parametrize(
    ("types", "registry", "inferred"),
    [
        (["A"], {}, [False]),
        (["AAAA"], {}, [True]),
        (["A", "SRV"], {}, []),
        (["A", UNKNOWN], {}, []),
        ([], {}, []),
        (["A"], {"containerPort": None}, []),
        (["A"], {"registryArn": "elsewhere"}, []),
    ],
)
def test_a_registered_port_needs_an_srv_record(types, registry, inferred):
    cloud_map = resource(CLOUD_MAP_SERVICE, "api", dnsConfig={"dnsRecords": [{"type": each} for each in types]})
    registry = {"registryArn": UNKNOWN, "containerName": "web", "containerPort": 80} | registry
    stack = linked("serviceRegistries", cloud_map, serviceRegistries=registry)
    assert [each.inferred for each in refusals(*stack)] == inferred


@pytest.mark.parametrize(
    ("state", "fires"),
    [(None, True), (Deployed({"arn": Opaque.UNKNOWN}), True), (Deployed({"arn": f"{ARN}service/api"}), False)],
    ids=["new", "new in the pack", "deployed"],
)
def test_ignore_changes_does_not_apply_to_a_creation(state, fires):
    external = service(**EXTERNAL, taskDefinition="api:1", ignore_changes=["taskDefinition"])
    assert found(replace(external, deployed=state)) == [("service-errors", "taskDefinition")] * fires


@pytest.mark.parametrize(
    ("inputs", "ignored", "fires"),
    [
        (FARGATE | providers(WEIGHTED), "taskDefinition", True),
        (FARGATE | providers(WEIGHTED), "launchType", False),
        (FARGATE | providers(WEIGHTED), STRATEGY, False),
        (FARGATE | providers(WEIGHTED), "*", False),
        ({MAXIMUM: 100}, MINIMUM, False),
        (providers({}, {}), f"{STRATEGY}[*].weight", False),
        (providers({}, {}), f"{STRATEGY}[*].base", True),
    ],
)
def test_a_deployed_service_is_not_judged_by_an_ignored_input(inputs, ignored, fires):
    assert bool(paths(deployed(service(**inputs, ignore_changes=[ignored])))) == fires


@pytest.mark.parametrize("ignored", ["taskDefinition", "loadBalancers"])
@pytest.mark.parametrize("is_new", [True, False])
def test_an_ignored_input_is_compared_with_the_task_only_for_a_creation(ignored, is_new):
    api, task = linked(
        "taskDefinition", task_definition([web()]), taskDefinition=UNKNOWN, ignore_changes=[ignored], **BALANCED
    )
    assert paths(api if is_new else deployed(api), task) == ["loadBalancers[0].containerPort"] * is_new


def test_what_aws_filled_in_is_no_input():
    stored = {"iamRole": "linked", "platformVersion": "1.4.0", REBALANCING: "ENABLED", **providers(WEIGHTED)}
    assert paths(deployed(service(**EC2, **NETWORK, **{MAXIMUM: 100, MINIMUM: 0}), **stored)) == []


@pytest.mark.parametrize(("stored", "fires"), [("linked", False), ("another", True)])
def test_the_role_of_an_imported_service_is_never_sent(stored, fires):
    assert paths(deployed(service(iamRole="linked", **NETWORK), iamRole=stored)) == ["iamRole"] * fires


def test_an_external_service_is_not_told_to_ignore_changes():
    assert "ignoreChanges" not in message(service(**EXTERNAL, **BALANCED, taskDefinition="api:1"))


@pytest.mark.parametrize(
    ("inputs", "advice"),
    [
        (EC2 | providers(WEIGHTED), "awsx sets `launchType` itself"),
        (EXTERNAL | {"taskDefinition": UNKNOWN}, "use an `aws.ecs.Service`"),
    ],
)
def test_the_advice_allows_for_what_awsx_sets(inputs, advice):
    assert advice in message(child(service(**inputs), "awsx:ecs:EC2Service"))
