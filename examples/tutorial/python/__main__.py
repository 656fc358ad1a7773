"""The program of docs/tutorial.md in Python, as it stands before the fix."""

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx

from ecs_diff_guard.program import preview_awsx_containers

# Without this call, the pack cannot check the containers in a preview that builds a new image.
preview_awsx_containers()

config = pulumi.Config()

repository = aws.ecr.Repository("worker", force_delete=True)
image = awsx.ecr.Image(
    "worker", repository_url=repository.repository_url, context="./app", platform="linux/amd64", args={"VERSION": "1"}
)

cluster = aws.ecs.Cluster("shop")
awsx.ecs.FargateService(
    "worker",
    cluster=cluster.arn,
    assign_public_ip=True,  # to pull the image from within the default VPC
    task_definition_args={
        "container": {
            "name": "worker",
            "image": image.image_uri,
            "cpu": 256,
            "memory": 512,
            "environment": [
                {"name": "QUEUE", "value": "orders"},
                # This is the mistake. To fix it, write `config.get("logLevel", "info")`.
                {"name": "LOG_LEVEL", "value": config.get("logLevel")},
            ],
        }
    },
)
