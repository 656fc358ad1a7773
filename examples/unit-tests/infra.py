"""The program that test_program.py tests."""

import pulumi
import pulumi_aws as aws

from ecs_diff_guard.program import container_definitions

queue = aws.sqs.Queue("jobs")  # the mocks return no `url`, so the policies take it as unknown
settings = {"PORT": "8080", "QUEUE_URL": queue.url, "FEATURE_FLAG": pulumi.Config().get("featureFlag")}
web = {
    "name": "web",
    "image": "nginx:1.27",
    "environment": [{"name": name, "value": value} for name, value in settings.items()],
    "healthCheck": {"command": ["CMD", "/healthz"]},
}

task = aws.ecs.TaskDefinition("api", family="api", memory="512", container_definitions=container_definitions([web]))
