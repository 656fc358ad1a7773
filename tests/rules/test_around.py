"""The policies on what stands around the containers: when each fires, and when it must not."""

import json
import time
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest

from policies.model import Deployed
from policies.model.resource_types import (
    CAPACITY_PROVIDER,
    CLOUD_MAP_SERVICE,
    CLUSTER,
    CLUSTER_CAPACITY,
    LISTENER_RULES,
    LISTENERS,
    SCALING_GROUP,
    TARGET_GROUPS,
)
from policies.testing import UNKNOWN, check, resource, service

from ..helpers import child, env, message, rows, task, web
from ..pulumi_files import export, state, values

SPOT = [{"capacity_provider": "FARGATE_SPOT", "weight": 1}]
ARN = "arn:aws:ecs:us-east-1:123456789012:"
TAG = {"key": "AmazonECSManaged", "value": "true", "propagate_at_launch": True}


def built(mock, outputs=None, **sources):
    """With outputs, and with the resources that each input comes from."""
    urns = {name: tuple(each.urn for each in resources) for name, resources in sources.items()}
    return replace(mock, deployed=outputs and Deployed(outputs)).with_program(dependencies=urns)


def fired(*stack):
    return [(found.policy, found.path) for found in check(*stack)]


@pytest.mark.parametrize("row", rows("stacks"))
def test_public_reports(cli, row):
    findings = cli("check", "--format=json", "s.json", files={"s.json": row["export"]}).json["findings"]
    fired_on = {(found["resource"].rpartition("::")[2], found["policy"]) for found in findings}
    assert fired_on == {("it", row["policy"])}


SHOP, OTHER = (resource(CLUSTER, name, name=name) for name in ("shop", "other"))
NAMELESS = resource(CLUSTER, "nameless", name=UNKNOWN)


def default(cluster="shop", strategies=SPOT):
    return resource(CLUSTER_CAPACITY, "default", cluster_name=cluster, default_capacity_provider_strategies=strategies)


@pytest.mark.parametrize(
    ("stack", "fires"),
    [
        ([service(cluster=f"{ARN}cluster/shop", capacity_provider_strategies=[]), default()], True),
        ([service(), default("default")], True),
        ([built(service(cluster=UNKNOWN), cluster=[SHOP]), default(), SHOP], True),
        ([built(service(cluster=UNKNOWN), cluster=[NAMELESS]), built(default(UNKNOWN), clusterName=[NAMELESS])], True),
        ([built(service(cluster=UNKNOWN), cluster=[default()]), default(UNKNOWN)], True),
        ([built(service(), {"capacityProviderStrategies": [{"weight": 1}]})], True),
        ([service(cluster="shop", launch_type="FARGATE"), default()], False),
        ([service(cluster="shop", launch_type=UNKNOWN), default()], False),
        ([service(cluster="shop", capacity_provider_strategies=UNKNOWN), default()], False),
        ([service(cluster="shop", ignore_changes=["capacity_provider_strategies"]), default()], False),
        ([service(cluster="shop"), default("other")], False),
        ([service(cluster="shop"), default(strategies=[])], False),
        ([built(service(cluster=UNKNOWN), cluster=[OTHER]), built(default(), clusterName=[SHOP]), SHOP, OTHER], False),
        ([service(cluster="shop", deployment_controller={"type": "EXTERNAL"}), default()], False),
        ([built(service(cluster="shop"), {"launchType": "EC2"}), default()], False),
    ],
)
def test_service_capacity_strategy(stack, fires):
    assert fired(*stack) == ([("service-capacity-strategy", "capacityProviderStrategies")] if fires else [])


@pytest.mark.parametrize(("version", "words"), [("7.7.0", "replaces the service"), ("7.8.0", "`forceNewDeployment`")])
def test_what_an_inherited_strategy_does_depends_on_the_provider(version, words):
    assert words in message(service(cluster="shop", provider_version=version), default())


@pytest.mark.parametrize(
    ("block", "ignored", "fires"),
    [
        *((block, [], True) for block in ({}, {"failure_threshold": 0}, {"failure_threshold": 5})),
        *((block, [], False) for block in (None, UNKNOWN, {"failure_threshold": 1}, {"failure_threshold": UNKNOWN})),
        ({}, ["health_check_custom_config"], False),
        ({}, ["healthCheckCustomConfig.failureThreshold"], False),
    ],
)
def test_cloud_map_health_check(block, ignored, fires):
    assert (
        bool(fired(resource(CLOUD_MAP_SERVICE, "a", health_check_custom_config=block, ignore_changes=ignored))) == fires
    )


def test_a_cloud_map_service_that_was_created_empty_is_told_to_remove_the_block():
    mock = resource(CLOUD_MAP_SERVICE, "a", health_check_custom_config={})
    assert "Fix: write `failureThreshold: 1`" in message(mock)
    assert "Fix: remove `healthCheckCustomConfig`" in message(built(mock, {"arn": "arn"}))
    for outputs in ({"name": "a"}, {"arn": "arn", "healthCheckCustomConfig": {"failureThreshold": 1}}):
        assert "Fix: write `failureThreshold: 1`" in message(built(mock, outputs))


BLUE, RED = (resource(TARGET_GROUPS[0], name) for name in ("blue", "red"))


def rule(group="blue", name="rule", type_=LISTENER_RULES[0], action=None, **options):
    key = "default_actions" if type_ in LISTENERS else "actions"
    return resource(type_, name, **{key: [action or {"type": "forward", "target_group_arn": group}]}, **options)


def code_deployed(group="blue"):
    ignored = ["taskDefinition", "loadBalancers"]
    balancers = [{"target_group_arn": group}]
    return service(deployment_controller={"type": "CODE_DEPLOY"}, load_balancers=balancers, ignore_changes=ignored)


def blue_green(strategy="BLUE_GREEN", **rules):
    balancers = [{"target_group_arn": "blue", "advanced_configuration": rules}]
    return service(deployment_configuration={"strategy": strategy}, load_balancers=balancers)


WEIGHTED = {"type": "forward", "forward": {"target_groups": [{"arn": "red"}, {"arn": "blue"}]}}
UNKNOWN_GROUPS = {"type": "forward", "forward": {"target_groups": UNKNOWN}}
UNKNOWN_BALANCERS = replace(code_deployed(), inputs={**code_deployed().inputs, "loadBalancers": UNKNOWN})


@pytest.mark.parametrize(
    ("stack", "path"),
    [
        ([rule(type_=LISTENERS[1]), code_deployed()], "defaultActions"),
        ([rule(action=WEIGHTED), code_deployed()], "actions"),
        ([built(rule(UNKNOWN), actions=[BLUE]), built(code_deployed(UNKNOWN), loadBalancers=[BLUE])], "actions"),
        ([rule(arn="rule"), blue_green(production_listener_rule="rule")], "actions"),
        ([rule(), built(blue_green(production_listener_rule=UNKNOWN), loadBalancers=[rule()])], "actions"),
        ([built(rule(action=UNKNOWN_GROUPS), actions=[BLUE]), built(code_deployed(), loadBalancers=[BLUE])], "actions"),
        ([built(rule(), actions=[BLUE]), built(UNKNOWN_BALANCERS, loadBalancers=[BLUE])], "actions"),
        ([rule("red"), built(code_deployed(), {"loadBalancers": [{"targetGroupArn": "red"}]})], "actions"),
        ([rule(action=WEIGHTED, ignore_changes=["actions[0].forward.targetGroups"]), code_deployed()], None),
        ([built(rule("red"), actions=[BLUE]), built(code_deployed(), loadBalancers=[BLUE])], None),
        ([rule(ignore_changes=["actions"]), code_deployed()], None),
        ([rule(ignore_changes=["actions[*].targetGroupArn"]), code_deployed()], None),
        ([rule(type_=LISTENERS[0], ignore_changes=["default_actions"]), code_deployed()], None),
        ([rule(), service(load_balancers=[{"target_group_arn": "blue"}])], None),
        ([rule(arn="rule"), blue_green("ROLLING", production_listener_rule="rule")], None),
        ([rule(arn="other"), blue_green(production_listener_rule="rule")], None),
        ([rule(action={"type": "redirect"}), code_deployed()], None),
        ([rule("red"), code_deployed()], None),
        ([built(rule(UNKNOWN), actions=[RED]), built(code_deployed(UNKNOWN), loadBalancers=[BLUE])], None),
        ([rule()], None),
    ],
)
def test_blue_green_listener(stack, path):
    assert fired(*stack) == ([("blue-green-listener", path)] if path else [])


def test_a_test_rule_is_inferred_and_never_blocks():
    stack = [rule(name=name, arn=name) for name in ("live", "test")]
    findings = check(
        *stack, blue_green(production_listener_rule="live", test_listener_rule="test"), config={"all": "mandatory"}
    )
    assert [(found.level, "inferred" in found.message) for found in findings] == [
        ("mandatory", False),
        ("advisory", True),
    ]


@pytest.mark.parametrize(("names", "level"), [(["both"], "mandatory"), (["live", "test"], "advisory")])
def test_while_both_arns_are_unknown_either_of_two_rules_may_be_the_test_rule(names, level):
    rules = [rule(name=name) for name in names]
    switched = built(blue_green(production_listener_rule=UNKNOWN, test_listener_rule=UNKNOWN), loadBalancers=rules)
    findings = check(*rules, switched, config={"all": "mandatory"})
    assert [(found.level, found.message.split()[0]) for found in findings] == [(level, "ECS")] * len(names)


def group(**inputs):
    return resource(SCALING_GROUP, "nodes", **{"name": "nodes", **inputs})


def capacity(arn="arn:autoScalingGroupName/nodes", status="ENABLED"):
    settings = {"auto_scaling_group_arn": arn, "managed_scaling": {"status": status}}
    return resource(CAPACITY_PROVIDER, "nodes", auto_scaling_group_provider=settings)


@pytest.mark.parametrize(
    ("stack", "paths"),
    [
        ([group(tags=[{"key": "Name"}], desired_capacity=0), capacity()], ["tags", "desiredCapacity"]),
        ([group(name=UNKNOWN), built(capacity(UNKNOWN), autoScalingGroupProvider=[group()])], ["tags"]),
        ([group().with_program(ignore_tags={"keys": ["other"]}), capacity()], ["tags"]),
        ([group().with_program(ignore_tags=json.dumps({"keyPrefixes": ["", "k8s"]})), capacity()], ["tags"]),
        ([group().with_program(ignore_tags={"keys": [UNKNOWN]}), capacity()], []),
        ([group(tags=[TAG]), capacity()], []),
        ([group(tags=UNKNOWN), capacity()], []),
        ([group(tags=[{"key": UNKNOWN}]), capacity()], []),
        ([group(desired_capacity=2, ignore_changes=["tags", "desired_capacity"]), capacity()], []),
        ([group().with_program(ignore_tags={"keys": [TAG["key"]]}), capacity()], []),
        ([group().with_program(ignore_tags=json.dumps({"keyPrefixes": ["Amazon"]})), capacity()], []),
        ([group(tags=[TAG], desired_capacity=2), capacity(status="DISABLED")], []),
        ([group(desired_capacity=2), capacity("arn:autoScalingGroupName/other")], []),
        ([group(desired_capacity=2)], []),
    ],
)
def test_capacity_provider_group(stack, paths):
    assert fired(*stack) == [("capacity-provider-group", path) for path in paths]


def connect(version=None, ignored=(), **block):
    if "services" in block:  # ECS refuses an entry without an alias
        block["services"] = [{"client_alias": [{"port": 80}], **entry} for entry in block["services"]]
    return service(service_connect_configuration=block, provider_version=version, ignore_changes=ignored)


def efs(root):
    return task(web(), volumes=[{"name": "a", "efsVolumeConfiguration": {"fileSystemId": "fs", "rootDirectory": root}}])


@pytest.mark.parametrize(
    ("mock", "path"),
    [
        (task(web(), runtimePlatform={"__defaults": []}), "runtimePlatform"),
        (efs(""), "volumes[0].efsVolumeConfiguration.rootDirectory"),
        (connect("7.5.0", enabled=False), "serviceConnectConfiguration"),
        (connect(enabled=True, services=[{"timeout": {}}]), "serviceConnectConfiguration.services[0].timeout"),
        (task(web(), runtimePlatform={"cpuArchitecture": "ARM64"}), None),
        (task(web(), runtimePlatform={"cpuArchitecture": UNKNOWN}), None),
        (task(web(), runtimePlatform={}, ignore=["runtimePlatform"]), None),
        (task(web(), runtimePlatform={"operatingSystemFamily": "LINUX"}), None),
        (connect(enabled=True, services=[{"timeout": {"per_request_timeout_seconds": 5}}]), None),
        (efs("/"), None),
        (efs(None), None),
        (connect("7.4.0", enabled=False), None),
        (connect(ignored=["service_connect_configuration"], enabled=False), None),
        (connect(enabled=True, services=[{"timeout": {"idle_timeout_seconds": 0}}, {}]), None),
    ],
)
def test_empty_inputs(mock, path):
    assert fired(mock) == ([("empty-inputs", path)] if path else [])


@pytest.mark.parametrize(
    "spelt",
    [
        lambda moment: moment.isoformat(),
        lambda moment: moment.astimezone(timezone(-timedelta(hours=9, minutes=30))).isoformat(),
        lambda moment: moment.astimezone(timezone(timedelta(hours=12, minutes=45))).isoformat(),
        lambda moment: f"from 1700000000 to {moment.isoformat()}",
        lambda moment: f"built {moment:%Y-%m-%dT%H:%M:%S.123Z}",
        lambda moment: f"{moment.astimezone():%Y-%m-%d %H:%M:%S}",
        lambda moment: f"v-{moment:%Y%m%dT%H%M%SZ}",
        lambda moment: str(int(moment.timestamp())),
        lambda moment: str(moment.timestamp()),
        lambda moment: f"build-{int(moment.timestamp() * 1000)}",
    ],
)
def test_changing_values(spelt):
    now = datetime.now(timezone.utc)
    assert fired(task(web(command=[spelt(now)]))) == [("changing-values", "command[0]")]
    for other in (now - timedelta(minutes=3), now + timedelta(days=1)):
        assert fired(task(web(command=[spelt(other)]))) == []
    assert fired(service(triggers={"at": spelt(now)})) == []


def test_what_only_looks_like_the_time():
    now = int(time.time())
    assert (
        fired(task(web(environment=env(("A", f"sha256:ab{now}cd"), ("B", f"{now}12"), ("C", "2026-13-45T99:00:00")))))
        == []
    )


@pytest.mark.parametrize(
    "text",
    ["Calling [toString] on an [Output<T>]", "Calling [toJSON] on an [Output<T>]", "Calling __str__ on an Output[T]"],
)
def test_unresolved_output_is_one_finding_wherever_it_stands(text):
    assert fired(task(web(image=f"a/{text} is not supported."))) == [("unresolved-output", "image")]
    assert fired(task(web(), executionRoleArn=text)) == [("unresolved-output", "executionRoleArn")]


def test_a_placeholder_outside_a_preview_is_real_text(cli):
    sent = values(web(image="(known after up)"))
    run = cli("check", "--format=json", "s.json", files={"s.json": export(state(sent, sent))})
    [found] = run.json["findings"]
    assert (found["policy"], found["path"]) == ("unresolved-output", "image")
    assert ("outside a preview" in found["message"], "only in a preview" in found["fix"]) == (True, True)


OWN = task(web())


def ignoring(reference="api:1", **inputs):
    return service(task_definition=reference, ignore_changes=["taskDefinition"], **inputs)


@pytest.mark.parametrize(
    ("stack", "fires"),
    [
        ([ignoring(f"{ARN}task-definition/api:1"), OWN], True),
        ([built(ignoring(UNKNOWN), taskDefinition=[OWN]), OWN], True),
        ([ignoring("api"), OWN], True),
        ([task(web(), ignore=["*"])], True),
        ([ignoring("other:1"), OWN], False),
        ([service(task_definition="api:1"), OWN], False),
        ([ignoring(deployment_controller={"type": "CODE_DEPLOY"}), OWN], False),
        ([ignoring(deployment_controller={"type": "EXTERNAL"}), OWN], False),
    ],
)
def test_ignored_edits(stack, fires):
    assert (("ignored-edits", "ignoreChanges") in fired(*stack)) == fires


def test_fixes_are_worded_for_awsx():
    said = message(child(service(cluster="shop"), "awsx:ecs:FargateService"), default())
    assert "in place of awsx's `useClusterDefaultCapacityProviderStrategy`" in said
    assert "on the component itself, `ignoreChanges` does nothing" in said
    assert "Fix: leave it out." in message(connect(enabled=False))
    assert "out of the awsx component's arguments" in message(child(connect(enabled=False), "awsx:ecs:EC2Service"))
    assert "from the awsx component's `transforms`" in message(child(ignoring(), "awsx:ecs:EC2Service"), OWN)
    listener = child(rule(type_=LISTENERS[0]), "awsx:lb:ApplicationLoadBalancer")
    assert "`transforms` option to give its `aws:lb/listener:Listener` child" in message(listener, code_deployed())
