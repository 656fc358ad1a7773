"""A service whose number of tasks belongs to Application Auto Scaling."""

import json

import pulumi
import pulumi_aws as aws

cluster = aws.ecs.Cluster("shop")
containers = [{"name": "web", "image": "nginx:1.27", "memory": 256}]
task = aws.ecs.TaskDefinition("api", family="api", container_definitions=json.dumps(containers))

service = aws.ecs.Service(
    "api",
    cluster=cluster.arn,
    task_definition=task.arn,
    desired_count=2,  # only for the first deployment
    opts=pulumi.ResourceOptions(ignore_changes=["desiredCount"]),
)
aws.appautoscaling.Target(
    "api",
    service_namespace="ecs",
    scalable_dimension="ecs:service:DesiredCount",
    resource_id=pulumi.Output.format("service/{0}/{1}", cluster.name, service.name),
    min_capacity=2,
    max_capacity=10,
)
