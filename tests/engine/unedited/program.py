"""Each CASE makes its part of the stack. Nothing of the product is imported. index.ts is the same in TypeScript."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx
import pulumi_docker_build as docker_build
from pulumi import Output

image = docker_build.Image("image", push=True).ref
count = image.apply(len)
NO_VALUE = [{"name": "FLAG", "value": None}]


def web(**fields):
    return {"name": "web", "image": image, "memory": 128, "environment": NO_VALUE, **fields}


def task(name, text, opts=None):
    return aws.ecs.TaskDefinition(name, family=name, container_definitions=text, opts=opts)


def builders():
    variables = [*NO_VALUE, {"name": "TOKEN", "value": Output.secret("hunter2")}]
    task("direct", Output.json_dumps([web(environment=variables)]))
    variables.clear()
    task(
        "format", Output.format('[{{"name":"web","memory":1,"image":"{0}","environment":[{{"name":"FLAG"}}]}}]', image)
    )
    task("concat", Output.concat("[", Output.json_dumps(web()), "]"))
    task("known", Output.from_input("a").apply(lambda user: Output.json_dumps([web(user=user)])))
    # The real awsx crashes on an explicit None.
    arguments = {"container": web(image=Output.concat(image, "-slim"), environment=[{"name": "FLAG"}])}
    awsx.ecs.FargateService("packaged", network_configuration={"subnets": ["a"]}, task_definition_args=arguments)


def callbacks():
    def with_a_side_effect(ref):
        Path(os.environ["SIDE_EFFECT"]).write_text(ref, encoding="utf-8")
        return json.dumps([web(image=ref)])

    def with_a_resource(ref):
        aws.ssm.Parameter("inside", type="String", value=ref, opts=pulumi.ResourceOptions(parent=parent))
        return json.dumps([web(image=ref)])

    parent = pulumi.ComponentResource("shop:index:Parent", "parent")
    task("callback", image.apply(with_a_side_effect))
    parts = Output.all(image.apply(lambda ref: ref.split("@")[1]), Output.secret("hunter2"))
    task(
        "split", parts.apply(lambda known: json.dumps([web(image="a", environment=[{"name": "A", "value": known[0]}])]))
    )
    task("raises", image.apply(lambda ref: {"a": "[]"}[ref]))
    task("resource", image.apply(with_a_resource), pulumi.ResourceOptions(depends_on=[parent]))
    task("lookup", image.apply(lambda ref: aws.ecs.get_task_definition(task_definition=ref).container_definitions))
    task("number", Output.json_dumps([web(memory=count)]))
    task("plain", json.dumps([web(image="a", environment=[])]))


def others():
    def parse(args):
        text = args.props.get("containerDefinitions")
        assert not isinstance(text, str), "a transform saw a placeholder"

    text = Output.json_dumps([web(environment=[])])
    definition = task("api", text, pulumi.ResourceOptions(transforms=[parse]))
    aws.ssm.Parameter("same-output", type="String", value=text)
    aws.ssm.Parameter("echo", type="String", value=definition.container_definitions)
    group = aws.lb.TargetGroup("web", port=80, target_type="ip")
    container = {"name": "web", "image": image, "port_mappings": [{"target_group": group}]}
    awsx.ecs.FargateService(
        "named", network_configuration={"subnets": ["a"]}, task_definition_args={"container": container}
    )
    child = subprocess.check_output([sys.executable, "-c", "import os, json; print(json.dumps(dict(os.environ)))"])
    seen = {"child": json.loads(child), "customised": hasattr(sys, "customised")}
    Path(os.environ["SIDE_EFFECT"]).write_text(json.dumps(seen), encoding="utf-8")


def rebuilt():
    aws.ecs.Service("api", task_definition=task("api", Output.json_dumps([web()])).arn)


def inside():
    made = image.apply(lambda ref: task("api", json.dumps([web(image=ref)])).arn)
    aws.ecs.Service("api", task_definition=made)


def skipped():
    class Encoder:  # the hook cannot tell that its methods make no resource
        def encode(self, ref):
            return json.dumps([web(image=ref, environment=[])])

        def describe(self, ref):
            return str(len(ref))

    def serve(ref):
        aws.ecs.Service("inner", task_definition=task("inner", encoder.encode(ref)).arn)

    encoder = Encoder()
    task("api", image.apply(encoder.encode))
    nested = Output.from_input("a").apply(lambda _: {"size": Output.concat(image.apply(encoder.describe))})
    aws.ssm.Parameter("nested", type="String", value="a", tags=nested)
    pulumi.export("url", image.apply(lambda ref: f"https://{ref.split('@')[0]}"))
    if os.environ.get("SERVICE"):
        image.apply(serve)  # skipped
    else:
        aws.ecs.get_task_definition_output(task_definition=image.apply(encoder.describe))


globals()[os.environ["CASE"]]()
