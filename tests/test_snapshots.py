"""All that users read, in full. `make snapshots` refreshes the files: read the diff before you commit it."""

import json
import os
import subprocess
import sys

import pytest

from policies import testing
from policies.rules import RULES
from standin.stack import Stack

from .helpers import INPUTS, ROOT, env, message, switched_on, task, web
from .pulumi_files import export, preview, state, step, values
from .rules.test_registration_errors import REFUSED

ROUTER = web(name="logs", firelensConfiguration={"type": "fluentbit"})
SENT = [web(environment=env(("B", "2"), ("FLAG", None), ("A", "1")), enviroment=[], cpu=512), ROUTER]
STORED = [{**ROUTER, "user": "0", "cpu": 0}, web(environment=env(("A", "1"), ("B", "2")), mountPoints=[], cpu=512)]
SERVICE = "aws:ecs/service:Service"
FILES = {
    "task.json": {"family": "api", "cpu": "0.25 vCPU", "volumes": [{"name": "data"}], "containerDefinitions": SENT},
    "stored.json": {"taskDefinition": {"family": "api", "cpu": "256", "containerDefinitions": STORED}},
    "broken.json": '{"containerDefinitions": [1,]}',
    "stack.json": export(
        state(values(*SENT), values(*STORED)),
        state({"family": "vault", "containerDefinitions": "[secret]"}, name="vault"),
        state({"taskDefinition": "api"}, {"taskDefinition": "api:1"}, type_=SERVICE),
    ),
    "config.json": {
        "env-value-missing": {"exempt": [{"resource": "api", "path": "environment[FLAG]", "reason": "unset in dev"}]},
        "firelens-user": {"exempt": [{"resource": "api", "container": "gone", "reason": "old"}]},
        "read-back": {"exempt": [{"resource": "retired", "reason": "old", "expires": "2020-01-01"}]},
    },
    "rollback.json": preview(
        step(
            "update",
            state({"taskDefinition": "api:1"}, {"taskDefinition": "api:2"}, type_=SERVICE),
            state({"taskDefinition": "api:1"}, type_=SERVICE),
            "taskDefinition",
        )
    ),
    **{path.name: path.read_bytes() for path in INPUTS.glob("preview-*.json")},
}
# Each command, by the name of its snapshot, with the formats to print it in.
COMMANDS = {
    "check-file": ("check task.json broken.json", "text json github"),
    "check-values": ("check task.json --show-values", "text json"),
    "check-export": ("check stack.json", "text json github markdown summary"),
    "check-exempted": ("check stack.json --config config.json", "text json markdown summary"),
    "check-preview": ("check preview-perpetual.json", "text github"),
    "explain-export": ("explain stack.json", "text json"),
    "explain-perpetual": ("explain preview-perpetual.json", "text json github markdown"),
    "explain-edit": ("explain preview-edit.json --show-values", "text json"),
    "explain-unknown": ("explain preview-unknown.json", "text json"),
    "explain-rollback": ("explain rollback.json", "text json"),
    "explain-full": ("explain stack.json --full", "text"),
    "diff": ("diff stored.json task.json", "text json"),
    "diff-full": ("diff stored.json task.json --full --show-values", "text"),
}
RUNS = {
    f"{name}-{format_}": f"{command} --format {format_}"
    for name, (command, formats) in COMMANDS.items()
    for format_ in formats.split()
}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_rule(rule, snapshot):
    before, config = rule.example.before, switched_on(rule)
    findings = json.dumps([vars(finding) for finding in testing.check(*before, config=config)], indent=2)
    assert f"{rule.description}\n{message(*before, config=config)}\n\n{findings}\n" == snapshot


def test_refusals(snapshot):
    assert "".join(f"{message(resource)}\n" for resource, _ in REFUSED) == snapshot


def test_other_wordings(snapshot):
    """What the rules say beyond their examples."""
    external = {"deployment_controller": {"type": "EXTERNAL"}}
    target = testing.resource("aws:appautoscaling/target:Target", "scaling", resource_id="service/default/api")
    stacks = [
        [task(web(name=" ", memory=-1, portMappings=[{"containerPort": 70000, "protocol": "UDP"}]))],
        [task(web(versionConsistency="sometimes", logConfiguration={"logDriver": "AWSLOGS"}, cpu=2**40, user=1))],
        [task(web(environment={}, healthCheck=[], links=["a", None]), None, version="6.40.0")],
        [task(text="[]"), task(text=1), task(text="[{}]")],
        [task(web(environment=[*env(("A", "1"), ("A", "2")), {"name": "B", "val": "1"}, {"key": "C", "value": "1"}]))],
        [task(web(secrets=[{"name": "A", "value": "1"}], family="a"), executionRoleArn="arn")],
        [task(web(portMappings=[{"containerPort": 80, "protocol": "http", "appProtocol": "htp"}]))],
        [
            task(
                web(resourceRequirements=[{"type": "GPU", "sharingStrategy": {}}], linuxParameters={"capabilities": {}})
            )
        ],
        [task(web(healthCheck={"command": ["CMD"], "interval": 9, "retries": 9}))],
        [task(web(), ignore=["containerDefinitions[*].image", "containerDefinitions[0].image"])],
        [testing.resource("awsx:ecs:EC2Service", "api", ignore_changes=["taskDefinitionArgs.container.image", "tags"])],
        [testing.service(**external, task_definition="api:1", load_balancers=[{"container_port": 80}])],
        [testing.service(deployment_controller={"type": "CODE_DEPLOY"}, platform_version="LATEST")],
        [testing.service(name="api", ignore_changes=[f"tags.{number}" for number in range(10)]), target],
    ]
    assert "".join(f"{message(*stack)}\n\n" for stack in stacks) == snapshot


@pytest.mark.parametrize("name", RUNS)
def test_command(cli, name, snapshot):
    run = cli(*RUNS[name].split(), files=FILES)
    assert f"$ ecs-diff-guard {RUNS[name]}\n{run.out}{run.err}exit {run.code}\n" == snapshot


def test_why(tmp_path, snapshot):
    """Through the real engine, on a stack with a secret, a changing value upstream and an edit."""
    stack = Stack(tmp_path)
    stack.load_example("redeploys")
    stack.set_secret("dbPassword", "hunter2")
    assert stack.up(pack=None).exit_code == 0
    stack.write_program((stack.project / "__main__.py").read_text(encoding="utf-8").replace("count=2", "count=3"))
    stack.env.pop("GITHUB_WORKSPACE", None)
    said = ""
    for format_ in ("text", "markdown", "github", "json"):
        done = stack.guard("why", "--format", format_)
        said += f"$ ecs-diff-guard why --format {format_}\n{done.stdout}{done.stderr}exit {done.returncode}\n\n"
    assert said == snapshot


def test_sarif(cli, snapshot):
    """Of the rules, one stands for all: their pages are in docs/policies.md."""
    document = cli("check", "--format=sarif", "task.json", "preview-edit.json", "broken.json", files=FILES).json
    driver = document["runs"][0]["tool"]["driver"]
    assert [rule["id"] for rule in driver["rules"]] == [rule.name for rule in RULES]
    driver |= {"rules": driver["rules"][3:4], "version": "VERSION"}
    assert json.dumps(document, indent=2) + "\n" == snapshot


def test_the_list_of_policies(cli, snapshot):
    assert cli("policy").out == snapshot


def test_findings_come_in_the_same_order_on_every_run():
    labels = ["zebra", "apple", "mango", "kiwi", "fig"]
    for seed in ("1", "2"):
        done = subprocess.run(
            [sys.executable, "-m", "policies", "check", "--format=json", "-"],
            input=json.dumps([web(dockerLabels=dict.fromkeys(labels, 1))]).encode(),
            env={**os.environ, "PYTHONHASHSEED": seed},
            cwd=ROOT,
            capture_output=True,
            check=False,
        )
        assert [found["path"] for found in json.loads(done.stdout)["findings"]] == [f"dockerLabels.{x}" for x in labels]
