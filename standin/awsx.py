"""A stand-in for the pulumi-resource-awsx plugin: a real component provider, with the shape of awsx's ECS components.

As in awsx, a component registers with no inputs and passes only `parent` to its children, and the default family is
a hash of the text. It creates no roles or log groups.
"""

import hashlib
import json
import sys
from typing import Any

import pulumi
import pulumi.provider

AWS_VERSION = "7.0.0"  # awsx brings its own version of the provider


def child(type_: str, name: str, inputs: dict[str, Any], parent: pulumi.Resource) -> Any:
    options = pulumi.ResourceOptions(parent=parent, version=AWS_VERSION)
    return pulumi.CustomResource(type_, name, {**inputs, "arn": None}, options)


def stringify(containers: Any) -> str:
    """Numbers reach a provider as floats, and JavaScript writes 128.0 as 128. Keys arrive in no fixed order."""
    return json.dumps(json.loads(json.dumps(containers), parse_float=lambda number: int(float(number))), sort_keys=True)


def task_definition(name: str, args: dict[str, Any], component: pulumi.Resource) -> Any:
    text = pulumi.Output.from_input([args["container"]]).apply(stringify)
    hashed = text.apply(lambda known: f"{name}-{hashlib.sha1(known.encode()).hexdigest()[:8]}")
    inputs = {
        "family": args.get("family", hashed),
        "containerDefinitions": text,
        "cpu": "256",
        "memory": "512",
        "networkMode": "awsvpc",
        "requiresCompatibilities": ["FARGATE"],
    }
    return child("aws:ecs/taskDefinition:TaskDefinition", name, inputs, component)


class Provider(pulumi.provider.Provider):
    def construct(
        self, name: str, resource_type: str, inputs: Any, options: pulumi.ResourceOptions | None = None
    ) -> pulumi.provider.ConstructResult:
        component = pulumi.ComponentResource(resource_type, name, {}, options)
        args = dict(inputs)
        if resource_type.endswith("TaskDefinition"):
            task_definition(name, args, component)
        else:
            inner_type = resource_type.replace("Service", "TaskDefinition")
            inner = pulumi.ComponentResource(inner_type, name, {}, pulumi.ResourceOptions(parent=component))
            task = task_definition(name, args.pop("taskDefinitionArgs"), inner)
            child("aws:ecs/service:Service", name, {"desiredCount": 1, **args, "taskDefinition": task.arn}, component)
        component.register_outputs({})
        return pulumi.provider.ConstructResult(component.urn, {})


if __name__ == "__main__":
    version = sys.argv.pop(1)  # the SDK takes the first argument that is left for the engine's address
    pulumi.provider.main(Provider(version), sys.argv[1:])
