"""The image is unknown until `pulumi up`. Thanks to `previewable`, the preview still finds the unset variable."""

import pulumi
import pulumi_aws as aws

from ecs_diff_guard.program import previewable

image = pulumi.Output.concat(aws.ecr.Repository("web").repository_url, ":latest")
web = {"name": "web", "image": image, "environment": [{"name": "FLAG", "value": pulumi.Config().get("flag")}]}

text = pulumi.Output.json_dumps(previewable([web]))
aws.ecs.TaskDefinition("api", family="api", memory="512", container_definitions=text)
