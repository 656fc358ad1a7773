"""Builds the Pulumi programs that the engine tests run."""

import json
from textwrap import dedent

from ..helpers import ROOT

PREAMBLE = """
import json
import pulumi
import pulumi_aws as aws
from pulumi import Output, ResourceOptions

def task(name, containers, opts=None, **inputs):
    text = containers if isinstance(containers, (str, Output)) else Output.json_dumps(containers)
    return aws.ecs.TaskDefinition(name, opts=opts, family=name, container_definitions=text, **inputs)

def web(**fields):
    return {"name": "web", "image": "nginx", "memory": 128, **fields}

def awsx(kind, name, args, **opts):
    return pulumi.ComponentResource(f"awsx:ecs:{kind}", name, args, ResourceOptions(version="3.0.0", **opts), True)

NO_VALUE = [{"name": "FLAG", "value": None}]
"""


def program(body):
    return PREAMBLE + dedent(body)


def example(name):
    return (ROOT / "examples" / name / "__main__.py").read_text(encoding="utf-8")


def fired(run):
    return sorted((violation.resource, violation.policy, violation.level) for violation in run.violations)


def created(run):
    """The containers that `Create` received, by resource name."""
    return {
        call["urn"].rpartition("::")[2]: json.loads(call["inputs"]["containerDefinitions"])
        for call in run.calls
        if call["call"] == "Create" and "containerDefinitions" in call["inputs"]
    }
