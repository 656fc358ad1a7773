"""The task definition of `examples/faulty`, fixed."""

import json

import pulumi
import pulumi_aws as aws

shared = {"LOG_LEVEL": "info", "REGION": "us-east-1"}
own = {"PORT": "8080", "FEATURE_FLAG": pulumi.Config().get("featureFlag"), "LOG_LEVEL": "info"}

web = {
    "name": "web",
    "image": "nginx:1.27",
    "portMappings": [{"containerPort": 8080}],
    "environment": [{"name": name, "value": value} for name, value in (shared | own).items() if value is not None],
    "healthCheck": {"command": ["CMD", "/healthz"], "interval": 30, "timeout": 5, "retries": 3},
}

aws.ecs.TaskDefinition(
    "api",
    family="api",
    cpu="256",
    memory="512",
    network_mode="awsvpc",
    container_definitions=json.dumps([web]),
)
