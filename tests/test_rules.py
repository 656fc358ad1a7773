"""The policies that predict a diff, and the schema."""

import json

import pytest

from policies.rules import RULES

from .helpers import env, found, mended, message, raw, results, rows, task, text_of, web

HEALTH = {"command": ["CMD", "true"]}


def capabilities(**lists):
    return web(linuxParameters={"capabilities": lists})


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_documented_examples(rule):
    assert [result.rule.name for result in results(*rule.example.before)] == [rule.name]
    assert found(*rule.example.after) == []


@pytest.mark.parametrize("row", rows("reports"))
def test_public_reports(row):
    fired = results(task(text=json.dumps(row["containerDefinitions"]), **row["task"]))
    assert [result.rule.name for result in fired] == ([row["policy"]] if row["policy"] else [])
    for result in fired:
        assert "".join(f"/{step}" for step in result.findings[0].pointer).startswith(row["path"])


def test_the_message_says_where_what_follows_and_what_to_write():
    assert message(task(web(environment=env(("A", "1"), ("FEATURE_FLAG", None))))) == (
        'container "web": environment[1] (FEATURE_FLAG) has no value.\n'
        "  ECS drops the entry, so every `pulumi up` replaces this task definition.\n"
        "  Fix: leave the entry out when it has no value."
    )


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


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (web(environment=env(("A", None), ("B", "1"), ("C", None))), web(environment=env(("B", "1")))),
        (web(environment=env(("A", None), ("A", None))), web(environment=[])),
        (web(environment=env(("A", "1"), ("B", "2"), ("A", "1"))), web(environment=env(("A", "1"), ("B", "2")))),
        (
            web(healthCheck={**HEALTH, "Retries": None, "interval": 9}),
            web(healthCheck={**HEALTH, "Retries": 3, "interval": 9, "timeout": 5}),
        ),
        (web(firelensConfiguration={"type": "fluentbit"}), web(firelensConfiguration={"type": "fluentbit"}, user="0")),
        (capabilities(drop=["ALL"]), capabilities(drop=["ALL"], add=[])),
        (capabilities(add=["SYS_PTRACE"]), capabilities(add=["SYS_PTRACE"], drop=[])),
    ],
)
def test_remediations(before, after):
    assert json.loads(text_of(mended(task(before)))) == [after]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([web(environment=[{"name": "A", "valueFrom": "arn"}])]),
        json.dumps([web(environment=env(("A", "1"), ("A", "1"), ("A", "2")))]),
        json.dumps([web(environment=env(("A", "1"), ("A", "1"), ("A", None)))]),
        json.dumps([capabilities()]),
        json.dumps([web(portMappings=[{"containerPort": 80, "protocol": "TCP"}])]),
        raw('"environment": [{"name": "B"}], "environment": [{"name": "A"}]'),
    ],
)
def test_no_remediation_where_what_ecs_stores_is_not_known(text):
    resource = task(text=text)
    assert mended(resource) is resource
    assert found(resource)


def test_remediation_keeps_every_other_byte():
    template = '[ {"NAME":"\\u00e9", "image":"i", "x":1e2,\r\n\t"Environment":[%s{"name":"B","value":"é"} ]} ]\n'
    assert text_of(mended(task(text=template % '{"name":"A"},\n '))) == template % ""
