"""The policies on the text of the containers."""

import json

import pytest

from ..helpers import EMPTY_VALUES, env, found, message, results, rows, task, web

HEALTH = {"command": ["CMD", "true"]}


def capabilities(**lists):
    return web(linuxParameters={"capabilities": lists})


@pytest.mark.parametrize("row", rows("reports"))
def test_public_reports(row):
    fired = results(task(text=json.dumps(row["containerDefinitions"]), **row["task"]), config=EMPTY_VALUES)
    assert [result.rule.name for result in fired] == ([row["policy"]] if row["policy"] else [])
    for result in fired:
        assert "".join(f"/{step}" for step in result.findings[0].pointer).startswith(row["path"])


@pytest.mark.parametrize(
    ("fields", "policy", "path"),
    [
        ({"portMappings": [{"containerPort": 70000}]}, "container-schema", "portMappings[0].containerPort"),
        ({"memory": -1}, "container-schema", "memory"),
        ({"memory": 256.0}, "container-schema", "memory"),
        ({"essential": 1}, "container-schema", "essential"),
        ({"name": " "}, "container-schema", "name"),
        ({"image": None}, "container-schema", "image"),
        ({"environment": env(("", None))}, "container-schema", "environment[0].name"),
        ({"environment": env(("A", 1))}, "container-schema", "environment[0].value"),
        ({"healthCheck": {}}, "container-schema", "healthCheck.command"),
        ({"healthCheck": "true"}, "container-schema", "healthCheck"),
        ({"logConfiguration": {"logDriver": "AWSLOGS"}}, "container-schema", "logConfiguration.logDriver"),
        ({"logConfiguration": {"logDriver": 1}}, "container-schema", "logConfiguration.logDriver"),
        ({"versionConsistency": "sometimes"}, "container-schema", "versionConsistency"),
        ({"linuxParameters": {"capabilities": []}}, "container-schema", "linuxParameters.capabilities"),
        ({"logConfiguration": {"logDriver": "brand-new"}}, "unknown-fields", "logConfiguration.logDriver"),
        ({"Memory": 256}, "unknown-fields", "Memory"),
        ({"portMappings": [{"containerPort": 80, "protocol": "TCP"}]}, "port-mappings", "portMappings[0].protocol"),
        ({"environment": env(("A", "1"), ("A", None))}, "env-value-missing", "environment[1].value"),
        ({"environment": env(("\ud800", "1"), ("\ud801", "2"))}, "env-name-duplicate", "environment[1]"),
    ],
)
def test_one_fault_gives_one_finding(fields, policy, path):
    assert found(task(web(**fields))) == [(policy, path)]


def test_a_schema_fault_does_not_hide_an_unrelated_one():
    assert found(task(web(cpu="1", environment=env(("A", None))))) == [
        ("container-schema", "cpu"),
        ("env-value-missing", "environment[0].value"),
    ]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"enviroment": []}, "did you mean `environment`?"),
        ({"memory_reservation": 1}, "did you mean `memoryReservation`?"),
        ({"networkMode": "awsvpc"}, "is an input of the task definition"),
        ({"logConfiguration": {"logDriver": "awslog"}}, "did you mean `awslogs`?"),
        ({"environment": [{"name": "A", "valueFrom": "x"}]}, "move the entry to `secrets`"),
        ({"environment": {"A": "1"}}, "write a list of objects with fields such as `name` and `value`"),
    ],
)
def test_suggestions(fields, words):
    assert words in message(task(web(**fields)))


def test_a_field_newer_than_the_provider():
    container = web(restartPolicy={"enabled": True})
    assert "upgrade to pulumi-aws 6.51.0" in message(task(container, version="6.50.0"))
    assert found(task(container, version="6.51.0")) == found(task(container)) == []


@pytest.mark.parametrize(
    ("version", "stated", "words", "silenced"),
    [
        ("6.42.0", {"interval": 9, "retries": 9}, "On pulumi-aws 6.42.0 that counts as a change", False),
        ("6.42.1", {"interval": 9, "retries": 9}, "no diff on pulumi-aws 6.42.1", True),
        ("6.49.1", {}, "counts as a change", False),
        ("6.50.0", {}, "no diff on pulumi-aws 6.50.0", True),
        (None, {}, "version is unknown", False),
    ],
)
def test_health_checks_by_provider(version, stated, words, silenced):
    resource = task(web(healthCheck=HEALTH | stated), version=version)
    assert words in message(resource)
    assert (not found(resource, config={"health-check-defaults": {"onlyAffectedProviders": True}})) == silenced


@pytest.mark.parametrize(
    ("version", "fires"), [("6.47.0", True), ("6.48.0", False), ("6.49.1", False), ("6.50.0", True)]
)
def test_capabilities_by_provider(version, fires):
    assert bool(found(task(capabilities(drop=["ALL"]), version=version))) == fires


@pytest.mark.parametrize(("mode", "fires"), [("host", True), ("awsvpc", False), ("bridge", False), (None, False)])
def test_host_port_by_network_mode(mode, fires):
    assert bool(found(task(web(portMappings=[{"containerPort": 80, "hostPort": 0}]), networkMode=mode))) == fires


@pytest.mark.parametrize(
    ("size", "fix"), [({"cpu": ".25 vcpu"}, "256"), ({"cpu": "2vCPU"}, "2048"), ({"memory": "0.5 GB"}, "512")]
)
def test_task_sizes(size, fix):
    assert f'Fix: write `"{fix}"`' in message(task(web(), **size))


def test_capabilities_with_a_stray_key_are_not_removed():
    def edits(**lists):
        [result] = results(task(web(linuxParameters={"capabilities": lists})), config={"unknown-fields": "disabled"})
        return result.findings[0].edits

    assert (len(edits()), edits(dorp=["ALL"])) == (1, ())


def test_a_forgiven_health_check_does_not_hide_the_next_containers():
    forgiven = web(name="a", healthCheck={**HEALTH, "interval": 9, "retries": 9})
    quiet = {"health-check-defaults": {"onlyAffectedProviders": True}}
    resource = task(forgiven, web(healthCheck=HEALTH), version="6.45.0")
    assert found(resource, config=quiet) == [("health-check-defaults", "healthCheck")]


@pytest.mark.parametrize("key", ["valueFrom", "value_from"])
def test_a_secret_in_the_environment_is_one_finding(key):
    resource = task(web(environment=[{"name": "A", key: "arn"}]))
    assert (len(found(resource)), "move the entry to `secrets`" in message(resource)) == (1, True)
