"""A service that CodeDeploy deploys, blue/green. The deployment group itself needs no special option."""

import json

import pulumi
import pulumi_aws as aws

config = pulumi.Config()
blue, green = (
    aws.lb.TargetGroup(colour, port=80, protocol="HTTP", target_type="ip", vpc_id=config.require("vpcId"))
    for colour in ("blue", "green")
)
task = aws.ecs.TaskDefinition(
    "api",
    family="api",
    cpu="256",
    memory="512",
    network_mode="awsvpc",
    requires_compatibilities=["FARGATE"],
    container_definitions=json.dumps([{"name": "web", "image": "nginx:1.27", "portMappings": [{"containerPort": 80}]}]),
)

listener = aws.lb.Listener(
    "http",
    load_balancer_arn=config.require("loadBalancerArn"),
    port=80,
    default_actions=[{"type": "forward", "target_group_arn": blue.arn}],
    opts=pulumi.ResourceOptions(ignore_changes=["defaultActions"]),
)
aws.lb.ListenerRule(
    "api",
    listener_arn=listener.arn,
    conditions=[{"path_pattern": {"values": ["/api/*"]}}],
    actions=[{"type": "forward", "target_group_arn": blue.arn}],
    opts=pulumi.ResourceOptions(ignore_changes=["actions"]),
)
aws.ecs.Service(
    "api",
    cluster=aws.ecs.Cluster("shop").arn,
    launch_type="FARGATE",
    desired_count=2,
    network_configuration={"subnets": [config.require("subnetId")]},
    task_definition=task.arn,
    deployment_controller={"type": "CODE_DEPLOY"},
    load_balancers=[{"target_group_arn": blue.arn, "container_name": "web", "container_port": 80}],
    opts=pulumi.ResourceOptions(ignore_changes=["taskDefinition", "loadBalancers"], depends_on=[listener]),
)
pulumi.export("targetGroups", [blue.name, green.name])
