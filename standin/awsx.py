"""A stand-in for the pulumi-resource-awsx plugin: a real component provider, with the shape of awsx's ECS components.

As in awsx, a component registers with no inputs and passes only `parent` to its children, the default family is a hash
of the text, a container logs to the component's own group, and ports and load balancers are filled in. It makes an
execution role, but no task role, policies or security group, and it names a subnet only with `assignPublicIp`. An ECR
image fetches a new token in each run, and names its child and its tag after `imageTag` or a hash of the arguments.
"""

import hashlib
import json
import os
import sys
from typing import Any

import pulumi
import pulumi.provider
import pulumi_aws  # noqa: F401 - lets the SDK turn a reference to a target group back into a resource

from .account import REGION

AWS_VERSION = "7.0.0"  # awsx brings its own version of the provider
DOCKER_BUILD_VERSION = "0.0.14"


def child(type_: str, name: str, inputs: dict[str, Any], parent: pulumi.Resource) -> Any:
    options = pulumi.ResourceOptions(parent=parent, version=AWS_VERSION)
    return pulumi.CustomResource(type_, name, {**inputs, "arn": None}, options)


def stringify(containers: Any) -> str:
    """Numbers reach a provider as floats, and JavaScript writes 128.0 as 128. Keys arrive in no fixed order."""
    return json.dumps(json.loads(json.dumps(containers), parse_float=lambda number: int(float(number))), sort_keys=True)


def port_mapping(given: dict[str, Any]) -> dict[str, Any]:
    mapping = dict(given)
    group_port = mapping.pop("targetGroup").port if "targetGroup" in mapping else None
    own, host = mapping.get("containerPort"), mapping.get("hostPort")
    ports = {"containerPort": (own, host, group_port), "hostPort": (host, group_port, own)}
    return mapping | {name: next((port for port in order if port is not None), None) for name, order in ports.items()}


def container(name: str, given: dict[str, Any], log_group: Any) -> dict[str, Any]:
    options = {"awslogs-group": log_group.name, "awslogs-region": REGION, "awslogs-stream-prefix": name}
    filled = {"logConfiguration": {"logDriver": "awslogs", "options": options}, **given, "name": name}
    if "portMappings" in given:
        filled["portMappings"] = list(map(port_mapping, given["portMappings"]))
    return filled


def containers_of(args: dict[str, Any]) -> dict[str, Any]:
    return args.get("containers") or {args["container"].get("name", "container"): args["container"]}


def load_balancers(args: dict[str, Any]) -> Any:
    """One entry for each target group, with that group's port. The whole list is unknown until the groups exist."""
    entries = [
        {"containerName": name, "containerPort": group.port, "targetGroupArn": group.arn}
        for name, given in containers_of(args).items()
        for mapping in given.get("portMappings", ())
        if (group := mapping.get("targetGroup"))
    ]
    return pulumi.Output.from_input(entries).apply(list) if entries else None


def task_definition(name: str, args: dict[str, Any], component: pulumi.Resource) -> Any:
    log_group = child("aws:cloudwatch/logGroup:LogGroup", name, {"name": None}, component)
    role = child("aws:iam/role:Role", f"{name}-execution", {}, component)

    by_name = containers_of(args)
    containers = [container(key, by_name[key], log_group) for key in sorted(by_name)]
    text = pulumi.Output.from_input(containers).apply(stringify)
    hashed = text.apply(lambda known: f"{name}-{hashlib.sha1(known.encode()).hexdigest()[:8]}")
    inputs = {
        "family": args.get("family", hashed),
        "containerDefinitions": text,
        "cpu": "256",
        "memory": "512",
        "networkMode": "awsvpc",
        "requiresCompatibilities": ["FARGATE"],
        "executionRoleArn": role.arn,
    }
    return child("aws:ecs/taskDefinition:TaskDefinition", name, inputs, component)


def image_uri(args: dict[str, Any], component: pulumi.Resource) -> Any:
    context, repository = args.get("context", "."), args["repositoryUrl"]
    signature = hashlib.sha1(json.dumps([context, args.get("args")], sort_keys=True).encode()).hexdigest()[:8]
    name = args.get("imageName") or args.get("imageTag") or f"{signature}-container"
    inputs = {
        "tags": [f"{repository}:{name}"],
        "buildArgs": args.get("args"),
        "cacheFrom": [{"registry": {"ref": f"{repository}:{name}"}}],
        "context": {"location": context},
        "push": True,
        "registries": [
            {"address": repository, "username": "AWS", "password": pulumi.Output.secret(os.urandom(8).hex())}
        ],
        "digest": None,
    }
    options = pulumi.ResourceOptions(parent=component, version=DOCKER_BUILD_VERSION)
    image: Any = pulumi.CustomResource("docker-build:index:Image", name, inputs, options)
    return pulumi.Output.concat(repository, "@", image.digest)


class Provider(pulumi.provider.Provider):
    def construct(
        self, name: str, resource_type: str, inputs: Any, options: pulumi.ResourceOptions | None = None
    ) -> pulumi.provider.ConstructResult:
        component = pulumi.ComponentResource(resource_type, name, {}, options)
        args = dict(inputs)
        if resource_type == "awsx:ecr:Image":
            uri = pulumi.Output.from_input(args).apply(lambda known: image_uri(known, component))
            return pulumi.provider.ConstructResult(component.urn, {"imageUri": uri})
        if resource_type.endswith("TaskDefinition"):
            task_definition(name, args, component)
        else:
            inner_type = resource_type.replace("Service", "TaskDefinition")
            inner = pulumi.ComponentResource(inner_type, name, {}, pulumi.ResourceOptions(parent=component))
            args.setdefault("loadBalancers", load_balancers(args["taskDefinitionArgs"]))
            task = task_definition(name, args.pop("taskDefinitionArgs"), inner)
            if args.pop("assignPublicIp", False):  # awsx then takes the public subnets of the default VPC
                args["networkConfiguration"] = {"subnets": ["subnet-default"], "assignPublicIp": True}
            if not (
                args.pop("useClusterDefaultCapacityProviderStrategy", False) or "capacityProviderStrategies" in args
            ):
                args["launchType"] = "FARGATE"
            child("aws:ecs/service:Service", name, {"desiredCount": 1, **args, "taskDefinition": task.arn}, component)
        component.register_outputs({})
        return pulumi.provider.ConstructResult(component.urn, {})


if __name__ == "__main__":
    if {"-r", "--require", "--import"} & set(os.environ.get("NODE_OPTIONS", "").replace("=", " ").split()):
        sys.exit("Like awsx's released binary, this cannot start with a preload (pulumi/pulumi-awsx#955).")
    version = sys.argv.pop(1)  # the SDK takes the first argument that is left for the engine's address
    pulumi.provider.main(Provider(version), sys.argv[1:])
