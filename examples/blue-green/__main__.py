"""A service that ECS itself deploys, blue/green. Pulumi still owns the task definition."""

import pulumi
import pulumi_aws as aws

config = pulumi.Config()
blue, green = (aws.lb.TargetGroup(name, port=80, protocol="HTTP", vpc_id=config.require("vpcId")) for name in "ab")
listener = aws.lb.Listener(
    "http",
    load_balancer_arn=config.require("loadBalancerArn"),
    default_actions=[{"type": "fixed-response", "fixed_response": {"content_type": "text/plain"}}],
    port=80,
)
text = '[{"name": "web", "image": "nginx:1.27", "portMappings": [{"containerPort": 80}]}]'
task = aws.ecs.TaskDefinition("api", family="api", memory="512", container_definitions=text)

rule = aws.lb.ListenerRule(
    "api",
    listener_arn=listener.arn,
    conditions=[{"path_pattern": {"values": ["/*"]}}],
    actions=[{"type": "forward", "target_group_arn": blue.arn}],
    opts=pulumi.ResourceOptions(ignore_changes=["actions"]),
)
switch = {
    "alternate_target_group_arn": green.arn,
    "production_listener_rule": rule.arn,
    "role_arn": config.require("roleArn"),
}

port = {"container_name": "web", "container_port": 80}
aws.ecs.Service(
    "api",
    launch_type="EC2",
    task_definition=task.arn,
    deployment_configuration={"strategy": "BLUE_GREEN"},
    load_balancers=[{**port, "target_group_arn": blue.arn, "advanced_configuration": switch}],
)
