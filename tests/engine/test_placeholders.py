"""The Python helpers for unknown values, through the real engine. typescript/test/ holds the same for TypeScript."""

import json

import pytest

from standin.stack import Stack

from .programs import created, fired, program

STYLES = ["applied", "direct", "packaged"]
SOURCE = """
import pulumi_awsx
from ecs_diff_guard.program import or_placeholder, preview_awsx_containers, previewable

inputs = [
    Output.concat(aws.ecr.Repository("web").repository_url, ":1"),
    aws.secretsmanager.Secret("token").arn,
    aws.rds.Instance("db", instance_class="db.t4g.micro").address,
    Output.secret("hunter2"),
]
def container(image, token, host, password):
    variables = [dict(name="DB_HOST", value=host), dict(name="PASSWORD", value=password), *EXTRA]
    return web(image=image, secrets=[dict(name="TOKEN", valueFrom=token)], environment=variables)

task("direct", previewable([container(*inputs)]), execution_role_arn="role")
text = Output.all(*map(or_placeholder, inputs)).apply(lambda known: json.dumps([container(*known)]))
task("applied", text, execution_role_arn="role")

preview_awsx_containers()
ecs = pulumi_awsx.ecs
typed = ecs.TaskDefinitionContainerDefinitionArgs(**{
    **container(*inputs),
    "secrets": [ecs.TaskDefinitionSecretArgs(name="TOKEN", value_from=inputs[1])],
    "port_mappings": [ecs.TaskDefinitionPortMappingArgs(
        target_group=aws.lb.TargetGroup("web", port=80, target_type="ip"))],
})
ecs.FargateService("packaged", network_configuration=dict(subnets=["subnet-1"]),
    task_definition_args=ecs.FargateServiceTaskDefinitionArgs(container=typed))
"""


def write(stack, extra="[]"):
    stack.write_program(program(SOURCE.replace("EXTRA", extra)))


def dependencies(stack):
    states = json.loads(stack.output("stack", "export"))["deployment"]["resources"]
    tasks = [state for state in states if state["type"].startswith("aws:ecs/task")]
    return {task["urn"]: sorted(task["propertyDependencies"]["containerDefinitions"]) for task in tasks}


@pytest.mark.parametrize("style", STYLES)
def test_the_first_preview_blocks_on_a_real_fault_and_honours_exemptions(stack, style):
    write(stack, "NO_VALUE")
    exempt = [{"resource": name, "reason": "a test"} for name in STYLES if name != style]
    run = stack.preview(config={"env-value-missing": {"exempt": exempt}})
    assert (run.exit_code != 0, fired(run)) == (True, [(style, "env-value-missing", "mandatory")])
    assert "hunter2" not in run.display


def test_the_mended_program_deploys_no_placeholder_and_settles(stack, tmp_path):
    control = Stack(tmp_path / "control")
    control.env["ECS_DIFF_GUARD_PLACEHOLDERS"] = "off"
    write(stack), write(control)
    first = stack.preview("--diff")
    assert (first.exit_code, first.violations, "hunter2" in first.display) == (0, [], False)

    update, plan = stack.up(), control.folder / "plan.json"
    assert (update.exit_code, update.violations, sorted(created(update))) == (0, [], STYLES)
    assert control.preview("--save-plan", plan).exit_code == 0
    planned = control.up("--plan", plan)
    assert (planned.exit_code, created(planned)) == (0, created(update))
    assert dependencies(stack) == dependencies(control)
    assert [len(urns) >= 3 for urns in dependencies(stack).values()] == [True] * len(STYLES)
    state = stack.output("stack", "export")
    assert ("known after up" in state + json.dumps(update.calls), "hunter2" in state) == (False, False)
    assert stack.preview().changes == []


def test_a_saved_plan_refuses_placeholders(stack):
    write(stack)
    assert stack.preview("--save-plan", stack.folder / "plan.json").exit_code == 0
    assert "violates plan" in stack.up("--plan", stack.folder / "plan.json").display


def test_no_guess_blocks_and_in_an_update_the_placeholder_is_real_text(stack):
    stack.write_program(
        program("""
        from ecs_diff_guard.program import previewable
        host = aws.rds.Instance("db", instance_class="db.t4g.micro").address
        task("twice", previewable([web(environment=[dict(name="A", value=host)] * 2)]))
        task("literal", [web(image="(known after up)")])
        """)
    )
    config = {"env-name-duplicate": "remediate"}
    run = stack.preview(config=config)
    assert (run.exit_code, fired(run)) == (0, [("twice", "env-name-duplicate", "advisory")])
    run = stack.up(config=config)
    assert (run.exit_code, fired(run)) == (0, [("literal", "unresolved-output", "advisory")])
    assert created(run)["twice"][0]["environment"] == [{"name": "A", "value": "db.example.com"}]


def test_block_during_update(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])'))
    lenient = {"enforcementLevel": "mandatory", "blockDuringUpdate": False}
    stack.env["STANDIN_ECS_ADDS"] = '{"stopTimeout": 30}'
    config = {"env-value-missing": lenient, "read-back": lenient}
    run = stack.preview(config=config)
    assert (run.exit_code != 0, fired(run)) == (True, [("api", "env-value-missing", "mandatory")])
    run = stack.up(config=config)
    assert (run.exit_code, fired(run)) == (0, [("api", name, "advisory") for name in config])
    assert "can't run" not in run.display
