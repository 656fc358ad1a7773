"""CI deploys the image, and Pulumi owns the rest. Run the first deployment with FIRST_DEPLOYMENT=1."""

import os

import pulumi
import pulumi_aws as aws

from ecs_diff_guard.program import container_definitions, live_images

cluster = aws.ecs.Cluster("shop")

family = f"api-{pulumi.get_stack()}"
images = live_images(family, {"web": "nginx:1.27"}, first_deployment=os.environ.get("FIRST_DEPLOYMENT") == "1")
task = aws.ecs.TaskDefinition(
    "api",
    family=family,
    memory="512",
    container_definitions=container_definitions([{"name": "web", "image": images["web"]}]),
    track_latest=True,  # a refresh reads CI's revision
    skip_destroy=True,  # an edit does not deregister it
)
aws.ecs.Service("api", cluster=cluster.arn, task_definition=task.arn, desired_count=1)
