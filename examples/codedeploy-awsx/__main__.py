"""An awsx service that CodeDeploy deploys, blue/green. `ignore_changes` on the component would do nothing."""

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx

from ecs_diff_guard.program import ignore_service_changes, stable_containers

config = pulumi.Config()
blue, green = (
    aws.lb.TargetGroup(side, port=80, protocol="HTTP", target_type="ip", vpc_id=config.require("vpcId"))
    for side in ("blue", "green")
)

listener = aws.lb.Listener(
    "http",
    load_balancer_arn=config.require("loadBalancerArn"),
    default_actions=[{"type": "forward", "target_group_arn": blue.arn}],
    port=80,
    opts=pulumi.ResourceOptions(ignore_changes=["defaultActions"]),
)
web = {"name": "web", "image": "nginx:1.27", "port_mappings": [{"container_port": 80}]}
leave_to_code_deploy = ignore_service_changes("taskDefinition", "loadBalancers")
awsx.ecs.FargateService(
    "api",
    cluster=aws.ecs.Cluster("shop").arn,
    network_configuration={"subnets": [config.require("subnetId")]},
    task_definition_args={"family": "api", "container": stable_containers(web)},
    deployment_controller={"type": "CODE_DEPLOY"},
    load_balancers=[{"target_group_arn": blue.arn, "container_name": "web", "container_port": 80}],
    opts=pulumi.ResourceOptions(transforms=[leave_to_code_deploy], depends_on=[listener]),
)
pulumi.export("targetGroups", [blue.name, green.name])
