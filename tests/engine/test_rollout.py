"""The ready configs and exemptions, through the real engine."""

import json
import re
from datetime import timedelta

from policies import __version__
from policies.runner.exemptions import today

from ..helpers import ROOT, env, web
from .programs import created, fired, program


def ready(name):
    return json.loads((ROOT / "configs" / f"{name}.json").read_bytes())


def test_the_ready_configs(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])'))
    audit, enforce = stack.preview(config=ready("audit")), stack.preview(config=ready("enforce"))
    assert (audit.exit_code, fired(audit)) == (0, [("api", "env-value-missing", "advisory")])
    assert (enforce.exit_code != 0, fired(enforce)) == (True, [("api", "env-value-missing", "mandatory")])
    assert created(stack.up(config=ready("remediate"))) == {"api": [web(environment=[])]}


def test_preview_only_blocks_a_preview_and_lets_an_update_finish(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])'))
    preview = stack.preview(config=ready("preview-only"))
    assert (preview.exit_code != 0, fired(preview)) == (True, [("api", "env-value-missing", "mandatory")])
    stack.write_program(
        program('task("api", [web(environment=NO_VALUE, image=aws.ecr.Repository("r").repository_url)])')
    )
    update = stack.up(config=ready("preview-only"))
    assert (update.exit_code, fired(update)) == (0, [("api", "env-value-missing", "advisory")])
    assert stack.up(config=ready("enforce")).exit_code != 0


def test_a_baseline_of_all_stacks_holds_in_the_engine(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])'))
    urn = "urn:pulumi:review-7::shop::aws:ecs/taskDefinition:TaskDefinition::api"
    exemption = {"resource": urn, "exact": True, "reason": "old"}
    configs = [{"env-value-missing": {"exempt": [exemption | more]}} for more in ({}, {"anyStack": True})]
    assert [stack.preview(config=config).exit_code == 0 for config in configs] == [False, True]


def test_a_healthy_stack_gets_no_message(stack):
    stack.write_program(
        program("""
        task("api", [web(environment=[dict(name="A", value="")], healthCheck=dict(command=["CMD", "true"]))])
        """)
    )
    for run in (stack.preview(config=ready("enforce")), stack.preview(config=ready("remediate"))):
        assert (run.exit_code, run.violations) == (0, [])
        assert "warning" not in run.display
        assert "[remediate]" not in run.display


def test_exemptions_and_misspelt_options(stack):
    soon, past = str(today() + timedelta(7)), str(today() - timedelta(1))
    exempt = [
        {"resource": "legacy-*", "reason": "being retired", "expires": soon},
        {"resource": "urn:pulumi:dev::shop::*::by-urn", "reason": "owned elsewhere"},
        {"resource": "lapsed", "reason": "a hotfix", "expires": past},
    ]
    config = {
        "env-value-missing": {"enforcementLevel": "remediate", "exempt": exempt},
        "read-back": {"enforcementLevel": "advisory", "exempt": [{"resource": "*", "reason": "noisy"}], "exmpt": []},
        "service-revision": {"exempts": []},
    }
    names = ["legacy-a", "legacy-b", "by-urn", "lapsed"]
    stack.write_program(program(f"for name in {names}: task(name, [web(environment=NO_VALUE)])"))
    run = stack.up(config=config)
    assert (run.exit_code, run.violations) == (0, [])
    assert [name for name, [container] in created(run).items() if not container["environment"]] == ["lapsed"]
    for words in (f"its last day is {soon}", f"ended on {past}", "no option `exmpt`", "no option `exempts`"):
        assert run.display.partition("Diagnostics:")[2].count(words) == 1, words  # the progress lines echo them


def test_an_old_fault_outside_target_blocks_until_it_is_exempt_or_mended(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)]); task("other", [web()])'))
    assert stack.up(pack=None).exit_code == 0
    target = ["--target", "**other"]
    assert fired(stack.preview(*target)) == [("api", "env-value-missing", "mandatory")]
    exempt = {"env-value-missing": {"exempt": [{"resource": "api", "reason": "a hotfix"}]}}
    assert stack.preview(*target, config=exempt).exit_code == 0


def test_old_faults_pass_under_their_baseline_and_a_new_one_blocks(stack, cli):
    def write(variables):
        stack.write_program(program(f'task("api", [web(environment={variables!r})])'))

    old = env(("A", None), ("B", "1"), ("C", "1"), ("B", "1"))
    write(old)
    assert stack.up(pack=None).exit_code == 0
    files = {"s.json": stack.output("stack", "export"), "c.json": ready("enforce")}
    [first, _] = cli("check", "s.json", "--format=json", files=files).json["findings"]
    assert first["source"]["file"] == "__main__.py"
    baseline = cli("baseline", "s.json", "--config=c.json").json

    write(old[::-1])
    for run in (stack.preview(config=baseline), stack.up(config=baseline)):
        assert (run.exit_code, run.violations) == (0, [])
    write([*old, {"name": "D"}])
    run = stack.preview(config=baseline)
    assert (run.exit_code != 0, fired(run)) == (True, [("api", "env-value-missing", "mandatory")])
    assert ("(D) has no value" in run.display, "(A)" in run.display) == (True, False)


def test_a_config_of_the_first_release_and_a_pack_that_is_listed_once(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)], cpu="1 vCPU")'))
    run = stack.up(config=json.loads((ROOT / "tests" / "data" / "configs-1" / "remediate.json").read_bytes()))
    # `read-back` sees the same cause, and leaves it to the policy that has named it.
    assert (created(run), fired(run)) == ({"api": [web(environment=[])]}, [("api", "task-size-units", "advisory")])
    assert re.findall(r"ecs-diff-guard@v([\d.]+)", run.display.partition("Policies:")[2]) == [__version__]
