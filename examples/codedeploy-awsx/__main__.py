"""An awsx service that CodeDeploy deploys, blue/green. `ignore_changes` on the component would do nothing."""

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx

config = pulumi.Config()
blue, green = (
    aws.lb.TargetGroup(side, port=80, protocol="HTTP", target_type="ip", vpc_id=config.require("vpcId"))
    for side in ("blue", "green")
)


def leave_to_code_deploy(args: pulumi.ResourceTransformArgs) -> pulumi.ResourceTransformResult | None:
    if args.type_ != "aws:ecs/service:Service":
        return None
    ignored = pulumi.ResourceOptions(ignore_changes=["taskDefinition", "loadBalancers"])
    return pulumi.ResourceTransformResult(args.props, pulumi.ResourceOptions.merge(args.opts, ignored))


listener = aws.lb.Listener(
    "http",
    load_balancer_arn=config.require("loadBalancerArn"),
    default_actions=[{"type": "forward", "target_group_arn": blue.arn}],
    port=80,
    opts=pulumi.ResourceOptions(ignore_changes=["defaultActions"]),
)
web = {"name": "web", "image": "nginx:1.27", "port_mappings": [{"container_port": 80}]}
awsx.ecs.FargateService(
    "api",
    cluster=aws.ecs.Cluster("shop").arn,
    network_configuration={"subnets": [config.require("subnetId")]},
    task_definition_args={"family": "api", "container": web},
    deployment_controller={"type": "CODE_DEPLOY"},
    load_balancers=[{"target_group_arn": blue.arn, "container_name": "web", "container_port": 80}],
    opts=pulumi.ResourceOptions(transforms=[leave_to_code_deploy], depends_on=[listener]),
)
pulumi.export("targetGroups", [blue.name, green.name])
