import pytest

from ..helpers import ROOT, web
from .programs import created, example, fired, program


@pytest.mark.smoke
def test_a_mandatory_finding_fails_the_preview_and_the_mended_program_passes(stack):
    stack.write_program(example("faulty"))
    run = stack.preview()
    assert run.exit_code != 0
    assert fired(run) == [
        ("api", "env-name-duplicate", "mandatory"),
        ("api", "env-value-missing", "mandatory"),
        ("api", "health-check-defaults", "advisory"),
    ]
    assert 'container "web": environment[3] (FEATURE_FLAG) has no value.' in run.display
    assert "no diff on pulumi-aws 7.51.1" in run.display

    stack.write_program(example("fixed"))
    run = stack.preview()
    assert (run.exit_code, run.violations) == (0, [])


def test_an_unknown_definition_is_one_advisory_in_a_preview(stack):
    stack.write_program(
        program('task("api", [web(image=aws.ecr.Repository("r").repository_url, environment=NO_VALUE)])')
    )
    for level in ("mandatory", "remediate"):
        run = stack.preview(config={"all": level})
        assert (run.exit_code, fired(run)) == (0, [("shop-dev", "definition-known", "advisory")])
        assert "can't run" not in run.display


def test_a_secret_is_in_neither_the_output_nor_the_state(stack):
    stack.write_program(
        program("""
        secret = Output.secret("hunter2")
        variables = [{"name": "PASSWORD", "value": secret}] * 2 + NO_VALUE
        proxy = {"container_name": "web", "properties": {"token": secret, "ProxyIngressPort": "15000"}}
        inputs = {"proxy_configuration": proxy, "network_mode": "awsvpc", "task_role_arn": secret}
        task("api", [web(environment=variables)], **inputs)
        """)
    )
    blocked = stack.preview("--diff")
    assert len(blocked.violations) == 2
    remediated = stack.up("--diff", config={"all": "remediate"})
    assert created(remediated) == {"api": [web(environment=[{"name": "PASSWORD", "value": "hunter2"}])]}
    assert "hunter2" not in blocked.display + remediated.display + stack.output("stack", "export")


def test_a_stack_deployed_with_a_fault_is_not_locked_under_ignore_changes(stack):
    source = 'task("api", [web(environment={})], ResourceOptions(ignore_changes=["container_definitions"]))'
    stack.write_program(program(source.format("NO_VALUE")))
    assert stack.up(pack=None).exit_code == 0
    stack.write_program(program(source.format("[]")))
    run = stack.up(config={"all": "mandatory", "ignored-edits": "disabled"})
    assert (run.exit_code, run.violations, run.changes) == (0, [], [])


def test_the_children_of_awsx_are_checked(stack):
    stack.write_program(
        program("""
        container = web(environment=[{"name": "FLAG"}], healthCheck={"command": ["CMD", "true"]})
        network = {"subnets": ["a"]}
        awsx("FargateService", "api", {"networkConfiguration": network, "taskDefinitionArgs": {"container": container}})
        """)
    )
    run = stack.preview()
    assert fired(run) == [("api", "env-value-missing", "mandatory"), ("api", "health-check-defaults", "advisory")]
    assert "no diff on pulumi-aws 7.0.0" in run.display


def test_policy_analyze_audits_what_is_deployed_but_not_what_was_only_read(stack):
    if "analyze" not in stack.output("policy", "--help"):
        pytest.skip("`pulumi policy analyze` needs CLI 3.229 or later")
    stack.write_program(
        program('task("api", [web(environment=NO_VALUE)]); aws.ecs.TaskDefinition.get("theirs", "a:1")')
    )
    assert stack.up(pack=None).exit_code == 0
    done = stack.cli("policy", "analyze", "--policy-pack", ROOT)
    assert (done.returncode != 0, done.stdout.count("env-value-missing")) == (True, 1), done.stdout
    assert ("theirs" in done.stdout, "read-back" in done.stdout) == (False, False)
