"""Exemptions, the ready configs, and what CI uses."""

import json
import re
from datetime import date

import pytest

from policies import testing
from policies.rules import RULES
from policies.runner import exemptions
from policies.runner.config import checked, resolve
from policies.runner.run import validate

from .helpers import ROOT, env, found, task, web
from .pulumi_files import export, state, values

FAULTY = web(environment=env(("A", None)))


def exempting(glob, policy="env-value-missing", **fields):
    return {policy: {"exempt": [{"resource": glob, "reason": "being retired", **fields}]}}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_every_policy_takes_exemptions(rule):
    assert found(*rule.example.before, config=checked(exempting("api", rule.name))) == []
    assert found(*rule.example.before, config=exempting("other", rule.name))


@pytest.mark.parametrize(
    ("glob", "exempt"),
    [("a?i", True), ("urn:pulumi:dev::*", True), ("*::api", True), ("ap", False), ("API", False), ("[", False)],
)
def test_the_glob_is_matched_against_the_whole_name_and_urn(glob, exempt):
    assert bool(found(task(FAULTY), config=exempting(glob))) != exempt


def test_an_exempt_resource_is_not_remediated():
    mock, config = testing.task_definition([FAULTY], resource_name="api[0]"), {"all": "remediate"}
    assert "null" in testing.remediate(mock, config=config | exempting("api[0]"))["containerDefinitions"]
    assert "null" not in testing.remediate(mock, config=config | exempting("other"))["containerDefinitions"]


@pytest.mark.parametrize(
    ("day", "reported", "notice"),
    [(5, False, None), (6, False, "last day is 2030-01-20"), (20, False, "last day"), (21, True, "ended on")],
)
def test_expiry(monkeypatch, day, reported, notice):
    monkeypatch.setattr(exemptions, "today", lambda: date(2030, 1, day))
    warnings, settings = [], resolve(exempting("api", expires="2030-01-20"))
    assert bool(list(validate([task(FAULTY)], settings, warnings.append))) == reported
    assert [notice in warning for warning in warnings] == [True] * bool(notice)


def test_the_longest_exemption_counts_and_an_ended_one_is_silent_on_a_mended_resource():
    config = exempting("api", expires="2001-01-01")
    assert found(task(web()), config=config) == []
    config["env-value-missing"]["exempt"].append({"resource": "*", "reason": "for good"})
    assert found(task(FAULTY), config=config) == []


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"resource": "a"}, "exempt[0]: 'reason' is a required property"),
        ({"resource": "a", "reason": " "}, "exempt[0].reason: is blank"),
        ({"resource": "a", "reason": "b", "expires": "2030-02-30"}, "is not a date as YYYY-MM-DD"),
        ({"resource": "a", "reason": "b", "expires": "20300101"}, "is not a date as YYYY-MM-DD"),
        ({"resource": "a", "reason": "b", "expire": "2030-01-01"}, "did you mean `expires`?"),
        ("a", "is not of type 'object'"),
    ],
)
def test_check_refuses_a_bad_exemption(cli, entry, words):
    files = {"a.json": [web()], "c.json": {"read-back": {"exempt": [entry]}}}
    done = cli("check", "a.json", "--config", "c.json", files=files)
    assert done.code == 2
    assert words in done.err


def test_check_honours_exemptions_and_warns_once(cli):
    config = exempting("old/*", expires=str(exemptions.today()))
    done = cli(
        "check", "old", "--config=c.json", files={"old/a.json": [FAULTY], "old/b.json": [FAULTY], "c.json": config}
    )
    assert (done.code, done.err.count("its last day is")) == (0, 1)


@pytest.mark.parametrize("name", ["audit", "enforce", "remediate"])
def test_a_ready_config_states_the_level_of_every_policy(name):
    config = checked(json.loads((ROOT / "configs" / f"{name}.json").read_bytes()))
    expected = {rule.name: "advisory" if name == "audit" else rule.level for rule in RULES}
    if name != "audit":
        expected |= {"env-value-empty": "disabled", "definition-known": "disabled"}
        assert config["health-check-defaults"]["onlyAffectedProviders"] is True
    if name == "remediate":
        expected |= {rule.name: "remediate" for rule in RULES if rule.remediates}
    assert {policy: entry["enforcementLevel"] for policy, entry in config.items()} == expected


def test_github_annotations(cli):
    files = {"a,%.json": [web(environment=env(("A\n::error::", None), ("B", "")))], "bad.json": "[1,]"}
    done = cli("check", "--format", "github", *files, files=files)
    *annotations, summary = done.out.splitlines()
    assert [line.split("::")[1] for line in annotations] == [
        "error file=a%2C%25.json,line=9,col=9,title=env-value-missing",
        "warning file=a%2C%25.json,line=13,col=9,title=env-value-empty",
        "error file=bad.json,title=unusable file",
    ]
    assert "%0A  Fix: leave the entry out" in annotations[0]
    assert (done.code, summary) == (2, "Checked 1 task definition: 1 mandatory, 1 advisory.")


def test_github_annotations_of_an_export_name_the_resource_and_are_bounded(cli):
    many = web(environment=env(*((f"V{number}", None) for number in range(25))))
    stack = export(state(values(many)), state({"containerDefinitions": "[secret]"}, name="::hidden"))
    lines = cli("check", "--format=github", "s.json", files={"s.json": stack}).out.splitlines()
    assert lines[0].startswith("::error file=s.json,title=env-value-missing::api (aws:ecs/")
    assert lines[20].endswith("... and 5 more.")
    assert lines[-2].startswith("::warning title=not checked::::hidden")


def test_the_pre_commit_hook_takes_only_definition_files():
    pattern = re.search(r"files: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))[1]
    definitions = ["taskdef.json", "api/Task-Definition.prod.json", "container_definitions.json", "containers.json"]
    others = ["package.json", "containers/package.json", ".devcontainer/devcontainer.json", "taskdef.json.tpl"]
    assert [name for name in definitions + others if re.search(pattern, name)] == definitions


def test_a_config_written_for_the_first_release_keeps_working():
    """Never edit this config or these names: users have stored them."""
    names = """container-schema definition-known unknown-fields env-value-missing env-name-duplicate env-value-empty
    health-check-defaults firelens-user capabilities-lists port-mappings task-size-units read-back service-revision
    service-external-deploys service-autoscaling ignore-changes registration-errors"""
    exempt = [{"resource": "old-*", "reason": "being retired", "expires": "2999-01-01"}]
    config = {
        "all": "advisory",
        **{name: {"enforcementLevel": "mandatory", "exempt": exempt} for name in names.split()},
    }
    config["health-check-defaults"]["onlyAffectedProviders"] = True
    mocks = [testing.task_definition([FAULTY], resource_name=name) for name in ("old-api", "api")]
    [finding] = testing.check(*mocks, config=config)
    assert (finding.level, finding.resource.endswith("::api")) == ("mandatory", True)
