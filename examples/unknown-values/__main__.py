"""Four ways to build containers from values that only `pulumi up` gives. A preview can still check each of them."""

import json

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx

from ecs_diff_guard.program import or_placeholder, preview_awsx_containers, previewable

# Stands for any image that the same run builds, such as the `image_uri` of an `awsx.ecr.Image`.
image = pulumi.Output.concat(aws.ecr.Repository("web").repository_url, ":latest")
db = aws.rds.Instance("db", instance_class="db.t4g.micro")

web = {"name": "web", "image": image, "environment": [{"name": "DB_HOST", "value": db.address}]}
text = pulumi.Output.json_dumps(previewable([web]))

aws.ecs.TaskDefinition("api", family="api", memory="512", container_definitions=text)

text = pulumi.Output.all(or_placeholder(image), or_placeholder(db.address)).apply(
    lambda known: json.dumps([{"name": "job", "image": known[0], "command": ["migrate", known[1]]}])
)

aws.ecs.TaskDefinition("job", family="job", memory="512", container_definitions=text)

preview_awsx_containers()
awsx.ecs.FargateTaskDefinition(
    "worker", container=awsx.ecs.TaskDefinitionContainerDefinitionArgs(name="worker", image=image)
)

# Stands for any list that is not known yet, such as a cache cluster's nodes.
hosts = db.address.apply(lambda address: [address])

joined = or_placeholder(hosts.apply(",".join))
text = joined.apply(lambda known: json.dumps([{"name": "sync", "image": "sync", "command": known.split(",")}]))

aws.ecs.TaskDefinition("sync", family="sync", memory="512", container_definitions=text)
