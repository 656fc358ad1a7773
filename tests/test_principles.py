"""No false block, exact remediations, no values, unknown is no violation, and no accident."""

import json
import random
from dataclasses import replace

import pytest

from policies.jsontext.spans import REMOVE
from policies.model import Opaque
from policies.rules import env_value_missing
from policies.runner.config import Setting, parse_config
from policies.runner.run import remediate, run_rules
from standin.ecs import stored_container

from .generators import any_json, shaped
from .helpers import env, found, mended, message, results, task, text_of, thawed, web

FAULTY = web(
    environment=env(("A", None), ("B", "1"), ("B", "1"), ("C", "")),
    healthCheck={"command": ["CMD", "true"]},
    linuxParameters={"capabilities": {"drop": ["ALL"]}},
    portMappings=[{"containerPort": 80, "protocol": "http", "appProtocol": "HTTP"}],
    typo=1,
)


@pytest.mark.parametrize(
    "fields",
    [
        {"environment": env(("B", "1"), ("a", "1"), ("A", "1"), ("A ", "1"))},
        {"mountPoints": [], "volumesFrom": [], "command": [], "cpu": 0, "dockerLabels": {}},
        {"user": None, "healthCheck": None, "linuxParameters": {"capabilities": None}, "someNewField": None},
        {"Essential": True, "entrypoint": ["a"], "PORTMAPPINGS": [{"ContainerPort": 80, "protocol": ""}]},
        {"ulimits": [{"name": "memlock", "softLimit": -1, "hardLimit": -1}], "secrets": [None, {}]},
    ],
)
def test_what_the_provider_forgives_is_not_flagged(fields):
    assert found(task(web(**fields))) == []


@pytest.mark.parametrize("spelling", ["containerDefinitions", '["containerDefinitions"]', "*", "[*]"])
def test_ignore_changes_silences_reports_and_remediations(spelling):
    resource = task(FAULTY, ignore=[spelling])
    assert found(resource) == []
    assert mended(resource) is resource


def test_ignore_changes_silences_only_what_it_covers():
    assert found(task(web(), cpu="1 vCPU", memory="2 GB", ignore=["cpu", ""])) == [("task-size-units", "memory")]
    assert "env-value-missing" in dict(found(task(FAULTY, ignore=["containerDefinitions[0].environment"])))
    assert found(task(web(cpu="1"), ignore=["containerDefinitions"])) == [("container-schema", "cpu")]


def with_edits(value, edits):
    """The edits, made on parsed JSON."""
    for edit in sorted(edits, key=lambda edit: edit.pointer[-1] if edit.value is REMOVE else 0, reverse=True):
        parent = value
        for step in edit.pointer[:-1]:
            parent = parent[step]
        if edit.value is REMOVE:
            del parent[edit.pointer[-1]]
        else:
            parent[edit.pointer[-1]] = edit.value
    return value


@pytest.mark.parametrize("seed", range(4))
def test_on_any_json_no_rule_raises_and_remediation_is_exact_and_idempotent(seed):
    rng, changed = random.Random(seed), 0
    for _ in range(150):
        value = any_json(rng) if rng.random() < 0.2 else shaped(rng, noise=rng.choice([0, 0.03, 0.2]))
        text = json.dumps(value, indent=rng.choice([None, 2]), ensure_ascii=rng.random() < 0.5)
        resource = task(text=text, version=rng.choice([None, "6.18.0", "6.49.1"]), cpu=any_json(rng))
        named = [finding for result in results(resource) for finding in result.findings if finding.is_remediable]
        once = mended(resource)
        assert json.loads(text_of(once)) == with_edits(value, [edit for finding in named for edit in finding.edits])
        assert mended(once) is once
        changed += once is not resource
    assert changed > 30


def test_a_remediation_never_changes_what_ecs_stores():
    def stored(resource):
        return [stored_container(container, None) for container in thawed(resource.decoded.sent)]

    rng, changed = random.Random(0), 0
    for _ in range(300):
        resource = task(*shaped(rng, noise=0, string=lambda path, usual: usual))
        if all("name" in entry for sent in thawed(resource.decoded.sent) for entry in sent.get("environment", [])):
            assert stored(mended(resource)) == stored(resource)
            changed += mended(resource) is not resource
    assert changed > 100


def test_a_marker_in_any_value_is_in_no_message():
    rng, printed = random.Random(0), 0
    marked = dict.fromkeys(["family", "cpu", "memory", "networkMode", "executionRoleArn", "ipcMode"], "hunter2 ")
    marked |= {
        "volumes": [{"name": "hunter2 ", "hostPath": "hunter2"}],
        "proxyConfiguration": {"containerName": "hunter2"},
    }
    fargate = {"requiresCompatibilities": ["FARGATE", "hunter2"], "executionRoleArn": None}

    def plant(path, usual):
        is_name = path in {("name",), ("environment", "name"), ("secrets", "name")}
        return usual if is_name or rng.random() < 0.3 else f"hunter2{usual}"

    for _ in range(300):
        text = json.dumps(shaped(rng, string=plant))
        cut = rng.randrange(len(text))
        for variant in (text, text[:cut], text[:cut] + "\\hunter2" + text[cut:], json.dumps(text)):
            # A backslash before the marker can leave valid JSON only inside a key or a name, which are printed.
            resource = task(text=variant, **rng.choice([marked, {**marked, **fargate}]))
            said = repr([result.reported(each) for result in results(resource) for each in result.findings])
            if variant == text or resource.decoded.unreadable:
                assert "hunter2" not in said
                printed += len(said) > 2
    assert printed > 1000


def test_a_value_written_into_a_name_is_cut_off():
    said = message(task(web(environment=[{"name": "PASSWORD=hunter2"}], **{"TOKEN=hunter2": 1})))
    assert "(PASSWORD=...)" in said
    assert "hunter2" not in said


def test_a_value_written_into_a_containers_name_is_cut_off_in_every_output(cli):
    name = "PASSWORD=hunter2"
    waits = web(dependsOn=[{"containerName": name, "condition": "HEALTHY"}])
    faulty = web(name=name, environment=env(("A", None)), secrets=[{"name": "B", "valueFrom": "arn"}])
    files = {"a.json": {"family": "a", "containerDefinitions": [faulty, waits]}, "b.json": [web(name=name), waits]}
    for command in (["check", "a.json"], ["diff", "a.json", "b.json"]):
        for format_ in ("text", "json"):
            said = cli(*command, "--format", format_, files=files).out
            assert ("PASSWORD=..." in said, "hunter2" in said) == (True, False)


def test_names_are_defused_and_bounded():
    name = "\x1b[2J\n\u202e<{%fg 1%}>\ud800" + "x" * 5000
    said = message(task(web(name=name, environment=env((name, None)), **{name: 1})))
    assert all(line.isprintable() for line in said.split("\n"))
    assert "<{%" not in said
    assert len(said.encode()) < 1000


def test_at_most_twenty_findings_are_listed():
    said = message(task(web(environment=env(*((f"V{number}", None) for number in range(2000))))))
    assert said.count("has no value.\n  ECS") == 20
    assert said.endswith("... and 1980 more.")


@pytest.mark.parametrize("value", [Opaque.UNKNOWN, Opaque.HIDDEN])
@pytest.mark.parametrize("level", ["advisory", "mandatory", "remediate"])
def test_unknown_gives_one_advisory_at_any_level(value, level):
    fired = results(task(text=value), config={"all": level})
    assert [(result.rule.name, result.level_of(result.findings[0])) for result in fired] == [
        ("definition-known", "advisory")
    ]


def test_an_unknown_sibling_skips_only_the_checks_that_need_it():
    resource = task(web(portMappings=[{"containerPort": 80, "protocol": "http"}]), networkMode=Opaque.UNKNOWN)
    assert found(resource) == [("port-mappings", "portMappings[0].protocol")]


def test_a_rule_that_raises_is_a_warning_without_its_text():
    def explode(resource, context):
        raise KeyError("hunter2")

    broken, warnings = replace(env_value_missing.RULE, name="broken", check=explode), []
    resource = task(web(environment=env(("A", None))))
    fired = run_rules([resource], [Setting(broken, "mandatory", {}), *parse_config({})], warnings.append)
    assert [result.rule.name for result in fired] == ["env-value-missing"]
    assert remediate(resource, [Setting(broken, "remediate", {})], warnings.append) is resource
    assert len(warnings) == 2
    assert all("broken failed with KeyError" in warning and "hunter2" not in warning for warning in warnings)
