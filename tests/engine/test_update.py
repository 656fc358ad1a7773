"""A fault that only the update can see fails the run, and leaves the stack whole."""

import json
import sys
from pathlib import Path

import pytest

from ..helpers import ROOT
from .programs import fired, program

# Pulumi deletes a parameter with an explicit name before it makes the new one, and so first deletes the definition.
SCENARIO = """
parameter = aws.ssm.Parameter(
    "token", name={name!r}, type="String", value="v", opts=ResourceOptions(delete_before_replace=True)
)
task("api", [web(secrets=[dict(name="TOKEN", valueFrom=parameter.arn)], environment={variables})],
    execution_role_arn="arn:aws:iam::123456789012:role/run")
"""
OWN_PACK = """
from ecs_diff_guard.pack import all_policies
from pulumi_policy import PolicyPack

PolicyPack("ours", all_policies())
"""


def own_pack(folder):
    folder.mkdir()
    (folder / "__main__.py").write_text(OWN_PACK, encoding="utf-8")
    runtime = {"name": "python", "options": {"virtualenv": str(Path(sys.executable).parents[1])}}
    (folder / "PulumiPolicy.yaml").write_text(json.dumps({"runtime": runtime}), encoding="utf-8")
    return folder


def deploy_and_rename(stack, variables="NO_VALUE"):
    stack.write_program(program(SCENARIO.format(name="old", variables="[]")))
    assert stack.up(pack=None).exit_code == 0
    stack.write_program(program(SCENARIO.format(name="new", variables=variables)))


def live_resources(stack):
    deployment = json.loads(stack.output("stack", "export"))["deployment"]
    assert not deployment.get("pending_operations")
    return [
        each["urn"].rpartition("::")[2]
        for each in deployment["resources"]
        if each["type"].startswith("aws:") and not (each.get("pendingReplacement") or each.get("delete"))
    ]


@pytest.mark.parametrize(
    "standalone", [pytest.param(True, marks=pytest.mark.smoke), False], ids=["standalone", "own-pack"]
)
def test_the_update_finishes_and_then_fails(stack, tmp_path, standalone):
    pack = ROOT if standalone else own_pack(tmp_path / "ours")
    deploy_and_rename(stack)
    preview = stack.preview(pack=pack)
    assert (preview.exit_code, [policy for _, policy, _ in fired(preview)]) == (0, ["definition-known"])

    run = stack.up(pack=pack)
    assert run.exit_code != 0
    assert live_resources(stack) == ["token", "api"]
    [failure] = [each for each in run.violations if each.level == "mandatory"]
    assert (failure.policy, failure.resource) == ("env-value-missing", "api")
    assert "Fix: leave the entry out" in failure.message
    assert "The update was completed" in failure.message
    assert "The run will fail once it has finished" in run.display


def test_what_a_remediation_leaves_fails_the_finished_update(stack):
    deploy_and_rename(stack, '[dict(name="A", value="1"), dict(name="A", value="2")]')
    run = stack.up(config=json.loads((ROOT / "configs" / "remediate.json").read_bytes()))
    assert run.exit_code != 0
    assert ("api", "env-name-duplicate", "mandatory") in fired(run)
    assert live_resources(stack) == ["token", "api"]


def test_an_exempt_finding_fails_nothing(stack):
    deploy_and_rename(stack)
    run = stack.up(config={"env-value-missing": {"exempt": [{"resource": "api", "reason": "known"}]}})
    assert run.exit_code == 0
    assert live_resources(stack) == ["token", "api"]


def test_block_during_update_stops_halfway(stack):
    deploy_and_rename(stack)
    run = stack.up(config={"env-value-missing": {"blockDuringUpdate": True}})
    assert (run.exit_code != 0, fired(run)) == (True, [("api", "env-value-missing", "mandatory")])
    assert "api" not in live_resources(stack)
