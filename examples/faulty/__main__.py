"""A task definition that looks fine, and is replaced on every `pulumi up`."""

import json

import pulumi
import pulumi_aws as aws

shared = {"LOG_LEVEL": "info", "REGION": "us-east-1"}
own = {"PORT": "8080", "FEATURE_FLAG": pulumi.Config().get("featureFlag"), "LOG_LEVEL": "info"}

web = {
    "name": "web",
    "image": "nginx:1.27",
    "portMappings": [{"containerPort": 8080}],
    "environment": [{"name": name, "value": value} for name, value in [*shared.items(), *own.items()]],
    "healthCheck": {"command": ["CMD", "/healthz"]},
}

aws.ecs.TaskDefinition(
    "api",
    family="api",
    cpu="256",
    memory="512",
    network_mode="awsvpc",
    container_definitions=json.dumps([web]),
)
