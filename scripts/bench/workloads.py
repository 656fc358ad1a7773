"""What the benchmarks run on. `python -m scripts.bench.workloads FOLDER` writes the files."""

import json
import sys
from pathlib import Path
from typing import Any

from policies.model import TASK_DEFINITION
from standin.aws import stored_task

EXPORTS = {"small": (500, 10), "medium": (500, 40), "large": (5000, 40)}  # task definitions, variables in each

PROGRAM = """
import json
from pathlib import Path
import pulumi_aws as aws

buckets, listeners, tasks = json.loads(Path("workload.json").read_text())
tags = {f"tag-{tag}": "value" for tag in range(5)}
for number in range(buckets):
    aws.s3.Bucket(f"bucket-{number}", tags=tags)
for number in range(listeners):
    forward = [{"type": "forward", "target_group_arn": f"arn:group-{number}"}]
    listener = aws.lb.Listener(f"listener-{number}", load_balancer_arn="arn", default_actions=forward, tags=tags)
    paths = [{"path_pattern": {"values": ["/api/*"]}}]
    aws.lb.ListenerRule(f"rule-{number}", listener_arn=listener.arn, conditions=paths, actions=forward, tags=tags)
for inputs in tasks:
    aws.ecs.TaskDefinition(inputs["family"], **inputs)
"""
EMPTY_PACK = """
from pulumi_policy import PolicyPack, ResourceValidationPolicy

PolicyPack("empty", [ResourceValidationPolicy("empty", "Does nothing.", lambda args, report: None)])
"""


def containers(number: int, variables: int) -> list[dict[str, Any]]:
    """No two texts are the same, so no cache helps. Every tenth has a fault."""
    environment: list[Any] = [{"name": f"VAR_{index}", "value": f"{number}-{index}"} for index in range(variables)]
    if number % 10 == 9:
        del environment[0]["value"]
    logs = {"awslogs-group": f"/ecs/app-{number}", "awslogs-region": "us-east-1", "awslogs-stream-prefix": "web"}
    web = {
        "name": "web",
        "image": f"example/app:{number}",
        "portMappings": [{"containerPort": 8080}],
        "environment": environment,
        "healthCheck": {"command": ["CMD", "/healthz"], "interval": 30, "timeout": 5, "retries": 3},
        "logConfiguration": {"logDriver": "awslogs", "options": logs},
    }
    return [web]


def task_inputs(number: int, variables: int) -> dict[str, Any]:
    return {
        "family": f"app-{number}",
        "cpu": "256",
        "memory": "512",
        "networkMode": "awsvpc",
        "requiresCompatibilities": ["FARGATE"],
        "executionRoleArn": "arn:aws:iam::123456789012:role/execution",
        "containerDefinitions": json.dumps(containers(number, variables)),
    }


def export(tasks: int, variables: int) -> dict[str, Any]:
    states = [
        {
            "urn": f"urn:pulumi:dev::shop::{TASK_DEFINITION}::app-{number}",
            "type": TASK_DEFINITION,
            "provider": "urn:pulumi:dev::shop::pulumi:providers:aws::default_7_51_1::id",
            "inputs": (inputs := task_inputs(number, variables)),
            "outputs": stored_task(inputs),
        }
        for number in range(tasks)
    ]
    return {"version": 3, "deployment": {"resources": states}}


def template(tasks: int, variables: int) -> dict[str, Any]:
    """The same task definitions, for CloudFormation."""

    def capitalised(value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key[0].upper() + key[1:]: item if key == "options" else capitalised(item) for key, item in value.items()
            }
        return [capitalised(item) for item in value] if isinstance(value, list) else value

    def resource(number: int) -> dict[str, Any]:
        inputs = task_inputs(number, variables) | {"containerDefinitions": containers(number, variables)}
        return {"Type": "AWS::ECS::TaskDefinition", "Properties": capitalised(inputs)}

    return {"Resources": {f"App{number}": resource(number) for number in range(tasks)}}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name, size in EXPORTS.items():
        (folder / f"{name}.json").write_text(json.dumps(export(*size), indent=4), encoding="utf-8")
    (folder / "template.json").write_text(json.dumps(template(*EXPORTS["small"])), encoding="utf-8")
