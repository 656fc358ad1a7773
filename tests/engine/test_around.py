"""The policies on the resources around a service, with the real `pulumi_aws` classes, and `explain` on them."""

import json

import pytest

from ..helpers import ROOT
from .programs import fired, program

SOURCE = """
import time
cured = {cured}
def ignoring(*paths):
    return ResourceOptions(ignore_changes=list(paths) if cured else [])

stamp = "1768469400" if cured else str(int(time.time()))
api = task("api", [web(portMappings=[dict(containerPort=80)], environment=[dict(name="AT", value=stamp)])],
    runtime_platform=dict(cpu_architecture="ARM64") if cured else {{}})
task("text", [web(command=["run" if cured else "Calling __str__ on an Output[T] is not supported."])])

cluster = aws.ecs.Cluster("shop")
tag = dict(key="AmazonECSManaged", value="true", propagate_at_launch=True)
size = dict(tags=[tag]) if cured else dict(desired_capacity=2)
nodes = aws.autoscaling.Group("nodes", min_size=0, max_size=5, **size)
aws.autoscaling.Group("unrelated", min_size=0, max_size=5, desired_capacity=2)
quiet = aws.Provider("quiet", ignore_tags=dict(key_prefixes=["AmazonECS"]))
spare = aws.autoscaling.Group("spare", min_size=0, max_size=5, opts=ResourceOptions(provider=quiet))
for name, group in dict(nodes=nodes, spare=spare).items():
    aws.ecs.CapacityProvider(name, auto_scaling_group_provider=dict(
        auto_scaling_group_arn=group.arn, managed_scaling=dict(status="ENABLED")))
spot = [dict(capacity_provider="FARGATE_SPOT", weight=1)]
aws.ecs.ClusterCapacityProviders("default", cluster_name=cluster.name, default_capacity_provider_strategies=spot)
aws.servicediscovery.Service("map", health_check_custom_config=dict(failure_threshold=1) if cured else {{}})

blue, green, red = (aws.lb.TargetGroup(name, port=80) for name in ("blue", "green", "red"))
def forward(group):
    return [dict(type="forward", target_group_arn=group.arn)]
listener = aws.lb.Listener("listener", load_balancer_arn="arn", default_actions=forward(red),
    opts=ignoring("default_actions"))
rule = aws.lb.ListenerRule("rule", listener_arn=listener.arn, conditions=[], actions=forward(blue),
    opts=ignoring("actions"))
aws.lb.ListenerRule("bystander", listener_arn=listener.arn, conditions=[], actions=forward(green))

def service(name, **inputs):
    return aws.ecs.Service(name, cluster=cluster.arn, task_definition=api.arn, **inputs)
port = dict(container_name="web", container_port=80)
inherits = service("inherits", capacity_provider_strategies=spot if cured else None, opts=ignoring("desired_count"),
    deployment_configuration=dict(strategy="BLUE_GREEN"),
    load_balancers=[dict(port, target_group_arn=blue.arn, advanced_configuration=dict(
        alternate_target_group_arn=green.arn, production_listener_rule=rule.arn, role_arn="role"))])
service("code-deploy", launch_type="FARGATE", deployment_controller=dict(type="CODE_DEPLOY"),
    load_balancers=[dict(port, target_group_arn=red.arn)],
    opts=ResourceOptions(ignore_changes=["task_definition", "load_balancers"]))
service("deaf", launch_type="FARGATE", service_connect_configuration=None if cured else dict(enabled=False),
    opts=ResourceOptions(ignore_changes=[] if cured else ["task_definition"]))
if cured:
    aws.appautoscaling.Target("scaling", service_namespace="ecs", scalable_dimension="ecs:service:DesiredCount",
        resource_id=Output.format("service/{{}}/{{}}", cluster.name, inherits.name), min_capacity=1, max_capacity=2)
"""
MISTAKES = [
    ("api", "changing-values"),
    ("api", "empty-inputs"),
    ("deaf", "empty-inputs"),
    ("deaf", "ignored-edits"),
    ("inherits", "service-capacity-strategy"),
    ("listener", "blue-green-listener"),
    ("map", "cloud-map-health-check"),
    ("nodes", "capacity-provider-group"),
    ("rule", "blue-green-listener"),
    ("text", "unresolved-output"),
]


@pytest.mark.parametrize(("cured", "expected"), [(False, MISTAKES), (True, [])])
def test_in_a_first_preview_an_update_and_the_files(stack, cli, cured, expected):
    def checked(*command):
        run = cli("check", "--format=json", "in.json", files={"in.json": stack.output(*command)})
        return sorted({(found["resource"].rpartition("::")[2], found["policy"]) for found in run.json["findings"]})

    stack.write_program(program(SOURCE.format(cured=cured)))
    stack.initialise()
    assert checked("preview", "--json") == expected
    for run in (stack.preview(), stack.up(config={"read-back": "disabled"})):
        assert (run.exit_code, fired(run)) == (0, [(*each, "advisory") for each in expected])
    assert [each for each in checked("stack", "export") if each[1] != "read-back"] == expected
    if cured:
        run = stack.preview(config=json.loads((ROOT / "configs" / "enforce.json").read_bytes()))
        assert (run.exit_code, run.violations, run.changes, "warning" in run.display) == (0, [], [], False)


def test_explain_after_a_blue_green_deployment(stack, cli):
    stack.write_program(program(SOURCE.format(cured=False)))
    assert stack.up(pack=None).exit_code == 0
    stack.env["STANDIN_DRIFT"] = json.dumps({"rule": {"actions": [{"type": "forward", "targetGroupArn": "green"}]}})
    files = {"p.json": stack.output("preview", "--json", "--refresh")}
    related = cli("explain", "--format=json", "p.json", files=files).json["related"]
    assert [
        (entry["resource"].rpartition("::")[2], found["path"], found["origin"], found["policy"])
        for entry in related
        for found in entry["differences"]
    ] == [("rule", "actions", "drift", "blue-green-listener"), ("inherits", "taskDefinition", "follows", None)]
    said = cli("explain", "p.json").out
    assert "holds the time of the run (on every run)" in said
    assert "Warning (ignored-revision) for code-deploy and deaf at __main__.py" in said
