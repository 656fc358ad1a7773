"""Each service policy fires on the mistake and is silent on the cure."""

import pytest

from .programs import fired, program

SERVICES = """
cured = {cured}
def ignoring(*paths):
    return ResourceOptions(ignore_changes=list(paths) if cured else [])

cluster, api = aws.ecs.Cluster("shop"), task("api", [web(portMappings=[dict(containerPort=80)])])
aws.ecs.Service("bare", task_definition=api.arn if cured else api.family)
aws.ecs.Service("blue-green", task_definition=api.arn, deployment_controller=dict(type="CODE_DEPLOY"),
    load_balancers=[dict(container_name="web", container_port=80)], opts=ignoring("task_definition", "load_balancers"))
scaled = aws.ecs.Service("scaled", cluster=cluster.arn, task_definition=api.arn, opts=ignoring("*"))
aws.appautoscaling.Target("target", service_namespace="ecs", scalable_dimension="ecs:service:DesiredCount",
    resource_id=Output.format("service/{{}}/{{}}", cluster.name, scaled.name), min_capacity=1, max_capacity=2)
path = "containerDefinitions" if cured else "containerDefinitions[0].image"
task("path", [web()], ResourceOptions(ignore_changes=[path]))
task("refused", [web(essential=cured)])
"""
QUIET = {"ignored-edits": "disabled"}
MISTAKES = [
    ("bare", "service-revision", "advisory"),
    ("blue-green", "service-external-deploys", "advisory"),
    ("path", "ignore-changes", "advisory"),
    ("refused", "registration-errors", "advisory"),
    ("scaled", "service-autoscaling", "advisory"),
]


@pytest.mark.parametrize(("cured", "expected"), [(False, MISTAKES), (True, [])])
def test_in_a_first_preview_an_update_and_an_export(stack, cli, cured, expected):
    stack.write_program(program(SERVICES.format(cured=cured)))
    for run in (stack.preview(config=QUIET), stack.up(config=QUIET)):
        assert (run.exit_code, fired(run)) == (0, expected)
    audit = cli(
        "check",
        "--format=json",
        "--config=c.json",
        "s.json",
        files={"s.json": stack.output("stack", "export"), "c.json": QUIET},
    ).json
    assert sorted(found["policy"] for found in audit["findings"]) == sorted(policy for _, policy, _ in expected)


def test_ignore_changes_on_a_component_does_nothing_and_transforms_reach_its_child(stack):
    source = """
    from ecs_diff_guard.program import ignore_service_changes
    cure = ignore_service_changes("desired_count")
    inputs = dict(networkConfiguration=dict(subnets=["a"]), taskDefinitionArgs=dict(container=web()))
    awsx("FargateService", "api", dict(desiredCount={count}, **inputs), {option})
    """
    mistake, cure = 'ignore_changes=["desiredCount"]', "transforms=[cure]"
    stack.write_program(program(source.format(count=1, option=mistake)))
    assert stack.up().exit_code == 0

    stack.write_program(program(source.format(count=5, option=mistake)))
    run = stack.preview()
    assert (fired(run), run.changes) == ([("api", "ignore-changes", "advisory")], [("update", "api")])
    assert '`transforms: [ignoreServiceChanges("desiredCount")]`' in run.display

    stack.write_program(program(source.format(count=5, option=cure)))
    run = stack.preview()
    assert (run.exit_code, run.violations, run.changes) == (0, [], [])
