"""What the stand-in provider knows of each type, after the schemas of terraform-provider-aws and recorded previews."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from .account import ARN, Values

TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
SERVICE = "aws:ecs/service:Service"
LOG_GROUP = "aws:cloudwatch/logGroup:LogGroup"
PARAMETER = "aws:ssm/parameter:Parameter"
SECRET_VERSION = "aws:secretsmanager/secretVersion:SecretVersion"

SETS = {"subnets", "securityGroups"}
UPDATED_IN_PLACE = {"tags", "tagsAll", "skipDestroy", "trackLatest"}  # of a task definition


@dataclass(frozen=True)
class Type:
    replacing: tuple[str, ...] = ()
    is_named: bool = False  # it gets a generated name, and with one of its own it is deleted before it is replaced
    computes: Callable[[str, Values], Values] = lambda _name, _inputs: {}  # what AWS adds when it creates one


def _new_id() -> str:
    return os.urandom(8).hex()


def _arn(service: str, path: str) -> str:
    return ARN.replace(":ecs:", f":{service}:") + path


TYPES = {
    SERVICE: Type(("cluster", "launchType", "schedulingStrategy"), True),
    "aws:ecs/cluster:Cluster": Type((), True, lambda _, inputs: {"arn": f"{ARN}cluster/{inputs['name']}"}),
    LOG_GROUP: Type(("logGroupClass",), True, lambda _, inputs: {"arn": _arn("logs", f"log-group:{inputs['name']}")}),
    "aws:iam/role:Role": Type(
        ("path",), True, lambda _, inputs: {"arn": _arn("iam", f"role{inputs.get('path', '/')}{inputs['name']}")}
    ),
    PARAMETER: Type((), True, lambda _, inputs: {"arn": _arn("ssm", f"parameter/{inputs['name']}"), "version": 1}),
    "aws:secretsmanager/secret:Secret": Type(
        (), True, lambda _, inputs: {"arn": _arn("secretsmanager", f"secret:{inputs['name']}-AbC123")}
    ),
    SECRET_VERSION: Type(
        ("secretId", "secretString"), False, lambda _, inputs: {"arn": inputs["secretId"], "versionId": _new_id()}
    ),
    "aws:ec2/securityGroup:SecurityGroup": Type(("description",), True, lambda *_: {"id": f"sg-{_new_id()}"}),
    "aws:ecr/repository:Repository": Type(computes=lambda name, _: {"repositoryUrl": f"registry.example.com/{name}"}),
    "aws:rds/instance:Instance": Type(computes=lambda name, _: {"address": f"{name}.example.com"}),
}
COMPUTED = {"arn", "id", "revision", "repositoryUrl", "address", "version", "versionId", "__defaults"}


def about(type_: str) -> Type:
    return TYPES.get(type_, Type())
