"""An image that is unknown until `pulumi up`. With PLACEHOLDER_IMAGE=1, a preview can still check the containers."""

import os

import pulumi
import pulumi_aws as aws

# Stands for any image that the same run builds, such as the `image_uri` of an `awsx.ecr.Image`.
built_image = pulumi.Output.concat(aws.ecr.Repository("web").repository_url, ":latest")

use_placeholder = pulumi.runtime.is_dry_run() and os.environ.get("PLACEHOLDER_IMAGE") == "1"
web = {"name": "web", "image": "placeholder" if use_placeholder else built_image, "memory": 256}
aws.ecs.TaskDefinition("api", family="api", container_definitions=pulumi.Output.json_dumps([web]))
