"""What has been released, and so must keep working. Add to this file; never change or remove a line of it."""

import importlib
import inspect
import json
import re

import pytest

from policies import testing
from policies.rules import RULES
from standin.stack import Stack

from .helpers import INPUTS, ROOT, env, web
from .pulumi_files import preview, state, step

FAULTY = web(environment=env(("A", None)))
EXEMPTION = {"resource": "task.json", "container": "web", "path": "environment[A].value", "reason": "known"}
MANDATORY = "container-schema env-value-missing env-name-duplicate firelens-user capabilities-lists"
ADVISORY = """definition-known unknown-fields env-value-empty health-check-defaults port-mappings task-size-units
read-back service-revision service-external-deploys service-autoscaling ignore-changes registration-errors
unresolved-output empty-inputs changing-values service-capacity-strategy blue-green-listener capacity-provider-group
cloud-map-health-check ignored-edits"""
POLICIES = dict.fromkeys(MANDATORY.split(), "mandatory") | dict.fromkeys(ADVISORY.split(), "advisory")
POLICIES |= {"service-errors": "advisory", "env-value-empty": "disabled"}  # the second keeps its name and its switch
POLICIES |= {"force-new-deployment": "advisory"}

# A call, as the docs give it. Further parameters may follow if they have defaults.
CALLS = {
    "program.container_definitions": "containers, *, network_mode",
    "program.live_images": "family, fallbacks, *, first_deployment, opts",
    "program.or_placeholder": "text, *",
    "program.previewable": "containers, *",
    "program.preview_awsx_containers": "*",
    "program.stable_containers": "containers, *, network_mode",
    "program.ignore_service_changes": "*",
    "testing.task_definition": "containers, *, resource_name, provider_version, ignore_changes",
    "testing.service": "*, resource_name, provider_version, ignore_changes",
    "testing.resource": "type_token, resource_name, *, provider_version, ignore_changes",
    "testing.check": "*, config",
    "testing.remediate": "mock, *, config",
    "testing.PolicyMonitor": "mocks, *, config, block",
    "pack.all_policies": "*",
}
OTHER_NAMES = ["program.DefinitionError", "program.LiveImageError", "testing.Finding", "testing.UNKNOWN"]
COMMON_FLAGS = "--format --provider-version --config --network-mode --show-values"
INPUT_FLAGS = f"{COMMON_FLAGS} --fail-on --allow-empty --exclude"
FLAGS = {
    "check": f"{INPUT_FLAGS} text json github sarif markdown summary mandatory advisory unchecked",
    "explain": f"{INPUT_FLAGS} --full text json github markdown perpetual edit drift rollback unchecked",
    "diff": f"{COMMON_FLAGS} --full text json",
    "baseline": "--config --expires --exclude --allow-empty --provider-version --network-mode",
    "policy": "NAME",
}
FLAGS |= {command: f"{FLAGS[command]} --no-placeholders" for command in ("check", "explain", "diff", "baseline")}
FLAGS["why"] = """--cwd --stack --refresh --config --replay --format --show-values --full --fail-on --allow-empty
--provider-version text json github markdown perpetual edit drift rollback unchecked mandatory advisory"""
FLAGS["why"] += " --verbose --output unexplained stale outage"
FLAGS["baseline"] += " --all-stacks"
FLAGS["explain"] += " --verbose unexplained stale outage"
FINDING_FIELDS = "policy level resource container path message fix"
EXPLAINED = {
    "resources": "resource checked reason forgiven notes differences pending file source operation",
    "differences": "container path change origin policy fix old new",
}
JSON_FIELDS = {
    "check task.json missing.json": {
        "findings": f"{FINDING_FIELDS} file line column value source",
        "resources": "resource checked reason file source",
        "errors": "file message",
    },
    "check task.json stored.json failed.json --config config.json": {
        "exempted": f"{FINDING_FIELDS} file line column source reason expires",
        "stale": "policy resource container path expires expired",
        "unchecked": "file reason",
    },
    "explain preview.json": EXPLAINED,
    "explain rollback.json": {"rollbacks": "resource from to fix", "related": "resource operation differences notes"},
    "diff stored.json task.json": EXPLAINED,
}
WHY_FIELDS = "resources related rollbacks errors unchecked findings exempted previews notes services stacks"


def public(dotted):
    module_name, name = dotted.split(".")
    module = importlib.import_module(f"policies.{module_name}")
    assert name in module.__all__
    return getattr(module, name)


def test_nothing_is_public_by_accident():
    modules = {name: importlib.import_module(f"policies.{name}") for name in ("program", "testing", "pack")}
    exported = {f"{name}.{each}" for name, module in modules.items() for each in module.__all__}
    assert exported == {*CALLS, *OTHER_NAMES}
    assert issubclass(public("program.DefinitionError"), ValueError)
    assert set(FINDING_FIELDS.split()) <= set(inspect.signature(public("testing.Finding")).parameters)


@pytest.mark.parametrize("dotted", CALLS)
def test_calls(dotted):
    positional, keywords = (re.findall(r"\w+", part) for part in f"{CALLS[dotted]}*".split("*")[:2])
    signature = inspect.signature(public(dotted))
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional, **dict.fromkeys(keywords))


def test_policies_and_their_default_levels():
    assert {rule.name: rule.level for rule in RULES} == POLICIES


@pytest.mark.parametrize("command", FLAGS)
def test_flags_and_formats(cli, command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"[\w-]+", cli(command, "--help").out))


@pytest.mark.parametrize("command", JSON_FIELDS)
def test_json_fields(cli, command):
    planned = state({"taskDefinition": "api:1"}, type_="aws:ecs/service:Service")
    running = planned | {"outputs": {"taskDefinition": "api:2"}}
    files = {
        "task.json": [FAULTY],
        "stored.json": [web()],
        "failed.json": (INPUTS / "preview-failed.json").read_bytes(),
        "config.json": {"env-value-missing": {"exempt": [EXEMPTION, {**EXEMPTION, "resource": "stored.json"}]}},
        "preview.json": (INPUTS / "preview-perpetual.json").read_bytes(),
        "rollback.json": preview(step("update", running, planned)),
    }
    printed = cli(*command.split(), "--format=json", "--show-values", files=files).json
    for key, fields in JSON_FIELDS[command].items():
        entries = printed["resources"][0][key] if key == "differences" else printed[key]
        assert set(fields.split()) <= set(entries[0])


def test_json_fields_of_why(tmp_path):
    stack = Stack(tmp_path)
    stack.load_example("redeploys")
    stack.set_secret("dbPassword", "hunter2")
    printed = json.loads(stack.guard("why", "--format=json").stdout)
    assert set(WHY_FIELDS.split()) <= set(printed)
    for key in ("resources", "related"):
        assert {*EXPLAINED["resources"].split(), "follows"} <= set(printed[key][0])
    assert {"container", "path", "origin", "policy", "fix", "exempted"} <= set(printed["related"][0]["differences"][0])
    assert set(FINDING_FIELDS.split()) <= set(printed["findings"][0])
    assert {"callers", "written_at"} <= set(printed["findings"][0])
    assert {"resource", "fate", "certain", "every_run", "follows", "warnings"} <= set(printed["services"][0])
    assert {"project", "stack", "exit_code"} <= set(printed["stacks"][0])


@pytest.mark.parametrize(
    ("command", "code"),
    [("check ok", 0), ("check bad", 1), ("check none", 2), ("diff ok ok", 0), ("diff ok bad", 1), ("explain ok", 2)],
)
def test_exit_codes(cli, command, code):
    assert cli(*command.split(), files={"ok": [web()], "bad": [FAULTY]}).code == code


@pytest.mark.parametrize(
    ("name", "level", "code"), [("audit", "advisory", 0), ("enforce", "mandatory", 1), ("remediate", "remediate", 0)]
)
def test_the_config_files_of_the_first_release(cli, name, level, code):
    config = ROOT / "tests" / "data" / "configs-1" / f"{name}.json"
    run = cli("check", "a.json", "--format=json", "--config", str(config), files={"a.json": [FAULTY]})
    assert (run.code, run.err, [found["level"] for found in run.json["findings"]]) == (code, "", [level])
    found = testing.check(testing.task_definition([FAULTY]), config=json.loads(config.read_bytes()))
    assert [each.level for each in found] == ([] if level == "remediate" else [level])


def test_every_option():
    exempt = [{"resource": "old-*", "reason": "being retired", "expires": "2999-01-01"}]
    config = {"all": "advisory", **{name: {"enforcementLevel": "mandatory", "exempt": exempt} for name in POLICIES}}
    config["health-check-defaults"]["onlyAffectedProviders"] = True
    config["env-value-missing"]["blockDuringUpdate"] = False
    mocks = [testing.task_definition([FAULTY], resource_name=name) for name in ("old-api", "api")]
    [finding] = testing.check(*mocks, config=config)
    assert (finding.level, finding.resource.endswith("::api")) == ("mandatory", True)
