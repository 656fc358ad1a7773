"""`ecs-diff-guard check`."""

import json

import pytest

from ..helpers import env, web
from ..pulumi_files import export, secret, state, values

FAULTY = web(environment=env(("A", "é"), ("FLAG", None)))
TASK = {"family": "api", "containerDefinitions": [FAULTY]}
TEXT = json.dumps(TASK, indent=2, ensure_ascii=False)


def summary(run):
    return [(finding["policy"], finding["level"], finding["path"]) for finding in run.json["findings"]]


def test_a_finding_has_its_line_and_column(cli):
    run = cli("check", "task.json", files={"task.json": TEXT})
    assert TEXT.splitlines()[14][10:] == '"value": null'
    assert run.code == 1
    assert run.out.startswith('task.json:15:11: [mandatory] env-value-missing\n  container "web": environment[1]')
    assert run.out.endswith("Checked 1 task definition: 1 mandatory.\n")


def test_folders_pass_over_other_json(cli):
    others = {
        "package.json": {},
        "tsconfig.json": "// c",
        "list.json": [1],
        "node_modules/a.json": "{",
        ".git/a.json": "{",
    }
    run = cli("check", ".", "one.json", files={"one.json": [web()], "deep/er/two.JSON": [web()], **others})
    assert (run.code, run.err) == (0, "")
    assert run.out == "Checked 2 task definitions: no findings.\nPassed over 3 JSON files without a task definition.\n"


def test_options(cli):
    container = web(
        portMappings=[{"containerPort": 80}], healthCheck={"command": ["CMD"]}, environment=env(("A", None))
    )
    config = {
        "all": "mandatory",
        "env-value-missing": "remediate",
        "health-check-defaults": {"onlyAffectedProviders": True},
    }
    common = ["check", "--format=json", "--config=config.json", "a.json"]
    run = cli(*common, files={"a.json": [container], "config.json": config})
    assert (run.code, summary(run)) == (0, [("env-value-missing", "remediate", "environment[0].value")])
    run = cli(*common, "--provider-version=6.40.0", "--network-mode=host")
    assert (run.code, [policy for policy, *_ in summary(run)[1:]]) == (1, ["health-check-defaults", "port-mappings"])


def test_values_only_on_request(cli):
    assert "hunter2" not in cli("check", "a.json", files={"a.json": [web(cpu="hunter2")]}).out
    assert 'Value: "hunter2"' in cli("check", "a.json", "--show-values").out


def test_an_export_is_audited_with_its_own_versions_and_options(cli):
    health = values(web(healthCheck={"command": ["CMD"]}))
    provider = state({"version": "6.40.0"}, name="old", type_="pulumi:providers:aws")
    stack = export(
        provider,
        state(health, values(web(healthCheck={"command": ["CMD"], "timeout": 5})), provider=provider["urn"] + "::id"),
        state(values(web()), values(web(user="0")), name="drifting"),
        state(values(FAULTY), name="ignored", ignoreChanges=["containerDefinitions"]),
        state(values(FAULTY), delete=True),
        state(values(FAULTY), name="theirs", external=True),
    )
    run = cli("check", "--format=json", "stack.json", files={"stack.json": stack})
    assert [policy for policy, *_ in summary(run)] == ["health-check-defaults", "read-back", "ignored-edits"]
    assert "On pulumi-aws 6.40.0" in run.json["findings"][0]["message"]
    assert len(run.json["resources"]) == 3


def test_a_hidden_definition_is_never_clean(cli):
    stack = export(state({"containerDefinitions": secret(ciphertext="x")}))
    config = {"definition-known": "disabled"}
    run = cli("check", "--config=c.json", "stack.json", files={"stack.json": stack, "c.json": config})
    assert run.code == 2
    assert "not checked" in run.out
    assert "pulumi stack export --show-secrets | ecs-diff-guard check -" in run.out


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"env-value-mising": "advisory"}, "no policy `env-value-mising` (did you mean `env-value-missing`?)"),
        ({"health-check-defaults": {"onlyAffected": True}}, "has no option `onlyAffected`"),
        ({"health-check-defaults": {"onlyAffectedProviders": "yes"}}, "is not of type 'boolean'"),
        ({"all": "strict"}, "the level of all must be"),
        ({"all": 1}, "must be a level or an object"),
        ([], "must be an object"),
    ],
)
def test_a_bad_config(cli, config, words):
    run = cli("check", "--config=c.json", "a.json", files={"a.json": [web()], "c.json": config})
    assert (run.code, run.out) == (2, "")
    assert words in run.err
