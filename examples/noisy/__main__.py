"""ECS changes this definition in many ways. One of them replaces it on every `pulumi up`."""

import json

import pulumi_aws as aws

settings = {"PORT": "8080", "LOG_LEVEL": "info", "REGION": "us-east-1", "CACHE_TTL": "60"}

web = {
    "name": "web",
    "image": "nginx:1.27",
    "portMappings": [{"containerPort": 8080}],
    "environment": [{"name": name, "value": value} for name, value in settings.items()],
    "logConfiguration": {"logDriver": "awsfirelens", "options": {"Name": "stdout"}},
}
logs = {"name": "logs", "image": "fluent/fluent-bit:3", "firelensConfiguration": {"type": "fluentbit"}}

aws.ecs.TaskDefinition(
    "api",
    family="api",
    cpu="256",
    memory="512",
    network_mode="awsvpc",
    container_definitions=json.dumps([web, logs]),
)
