"""The ready configs and exemptions, through the real engine."""

import json
from datetime import timedelta

from policies.runner.exemptions import today

from ..helpers import ROOT, web
from .programs import created, fired, program


def ready(name):
    return json.loads((ROOT / "configs" / f"{name}.json").read_bytes())


def test_the_ready_configs(stack):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])'))
    audit, enforce = stack.preview(config=ready("audit")), stack.preview(config=ready("enforce"))
    assert (audit.exit_code, fired(audit)) == (0, [("api", "env-value-missing", "advisory")])
    assert (enforce.exit_code != 0, fired(enforce)) == (True, [("api", "env-value-missing", "mandatory")])
    assert created(stack.up(config=ready("remediate"))) == {"api": [web(environment=[])]}


def test_a_healthy_stack_gets_no_message(stack):
    stack.write_program(
        program("""
        task("api", [web(environment=[dict(name="A", value="")], healthCheck=dict(command=["CMD", "true"]))])
        task("built", [web(image=aws.ecr.Repository("r").repository_url)])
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
