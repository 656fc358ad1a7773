"""This service is redeployed on every `pulumi up`, for two reasons. A secret hides both from a plain preview."""

import uuid

import pulumi
import pulumi_aws as aws
import pulumi_docker_build as docker_build

config = pulumi.Config()

image = docker_build.Image("image", push=True, build_args={"BUILD_ID": str(uuid.uuid4())})

settings = {"DB_PASSWORD": config.require_secret("dbPassword"), "FLAG": config.get("flag")}
web = {
    "name": "web",
    "image": image.ref,
    "memory": 256,
    "environment": [{"name": name, "value": value} for name, value in settings.items()],
}
task = aws.ecs.TaskDefinition("api", family="api", container_definitions=pulumi.Output.json_dumps([web]))
aws.ecs.Service("api", task_definition=task.arn, desired_count=2)
