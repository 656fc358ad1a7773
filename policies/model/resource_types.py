"""Pulumi's tokens for the types of resource that the product knows, and the one table of what it knows of each."""

import re
from dataclasses import dataclass
from typing import Literal

STACK = "pulumi:pulumi:Stack"
TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
SERVICE = "aws:ecs/service:Service"
SCALING_TARGET = "aws:appautoscaling/target:Target"
CLUSTER = "aws:ecs/cluster:Cluster"
CLUSTER_CAPACITY = "aws:ecs/clusterCapacityProviders:ClusterCapacityProviders"
CAPACITY_PROVIDER = "aws:ecs/capacityProvider:CapacityProvider"
SCALING_GROUP = "aws:autoscaling/group:Group"
CLOUD_MAP_SERVICE = "aws:servicediscovery/service:Service"
IMAGE = "docker-build:index:Image"
IMAGES = (IMAGE, "docker:index/image:Image")
PARAMETER = "aws:ssm/parameter:Parameter"
SECRET_VERSION = "aws:secretsmanager/secretVersion:SecretVersion"

# The module `alb` is an older name of `lb`.
LISTENERS = ("aws:lb/listener:Listener", "aws:alb/listener:Listener")
LISTENER_RULES = ("aws:lb/listenerRule:ListenerRule", "aws:alb/listenerRule:ListenerRule")
TARGET_GROUPS = ("aws:lb/targetGroup:TargetGroup", "aws:alb/targetGroup:TargetGroup")

_AWSX_KINDS = [launch + kind for launch in ("Fargate", "EC2") for kind in ("Service", "TaskDefinition")]
PACKAGED_AWSX = tuple(f"awsx:ecs:{kind}" for kind in _AWSX_KINDS)
CLASSIC_AWSX = tuple(f"awsx:x:ecs:{kind}" for kind in _AWSX_KINDS)


@dataclass(frozen=True)
class ResourceType:
    noun: str | None  # what people call it
    # Whether it is ECS's own. Stacks without ECS have the others too, so by themselves those are nothing to check.
    ecs: bool
    # By `compare/`, which models the provider; by the provider's verdict in a preview; or not at all.
    compared_by: Literal["model", "provider"] | None
    read_by: tuple[Literal["rules", "explain"], ...] = ("rules", "explain")
    ecs_if: tuple[str, str] | None = None  # an input and its value, for a type that serves others too

    @property
    def is_unread(self) -> bool:
        return self.ecs and not self.read_by


_ROWS = {
    (TASK_DEFINITION,): ResourceType("task definition", ecs=True, compared_by="model"),
    (SERVICE,): ResourceType("service", ecs=True, compared_by="provider"),
    (CLUSTER,): ResourceType("cluster", ecs=True, compared_by="provider"),
    (CLUSTER_CAPACITY,): ResourceType("cluster's capacity providers", ecs=True, compared_by="provider"),
    (CAPACITY_PROVIDER,): ResourceType("capacity provider", ecs=True, compared_by="provider"),
    (CLOUD_MAP_SERVICE,): ResourceType("Cloud Map service", ecs=True, compared_by="provider"),
    (SCALING_TARGET,): ResourceType(
        "scaling target", ecs=True, compared_by="provider", ecs_if=("serviceNamespace", "ecs")
    ),
    (SCALING_GROUP,): ResourceType("auto scaling group", ecs=False, compared_by="provider"),
    LISTENERS: ResourceType("listener", ecs=False, compared_by="provider"),
    LISTENER_RULES: ResourceType("listener rule", ecs=False, compared_by="provider"),
    TARGET_GROUPS: ResourceType("target group", ecs=False, compared_by="provider"),
    PACKAGED_AWSX: ResourceType(None, ecs=True, compared_by=None, read_by=("rules",)),
    CLASSIC_AWSX: ResourceType(None, ecs=True, compared_by=None, read_by=("rules",)),
}
TYPES = {token: row for tokens, row in _ROWS.items() for token in tokens}
_ANY_OTHER = ResourceType(None, ecs=False, compared_by=None, read_by=())


# ECS's task definitions and services under other providers, and its newer kinds of workload.
_UNREAD = re.compile(
    r"(?:aws:ecs/\w+|aws-native:ecs):(?:TaskDefinition|Service|TaskSet|ExpressGatewayService|Daemon(?:TaskDefinition)?)"
    r"|[\w-]+:(?:index/ecs(?:TaskDefinition|Service):\w+|tf:aws_ecs_(?:task_definition|service))"
)
_NOT_READ = ResourceType(None, ecs=True, compared_by=None, read_by=())


def about(token: str) -> ResourceType:
    """Looks up what the product knows of a type of resource."""
    return TYPES.get(token) or (_NOT_READ if _UNREAD.fullmatch(token) else _ANY_OTHER)
