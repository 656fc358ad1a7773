"""Pulumi's tokens for the types of resource that the rules read."""

TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
SERVICE = "aws:ecs/service:Service"
SCALING_TARGET = "aws:appautoscaling/target:Target"
CLUSTER = "aws:ecs/cluster:Cluster"
CLUSTER_CAPACITY = "aws:ecs/clusterCapacityProviders:ClusterCapacityProviders"
CAPACITY_PROVIDER = "aws:ecs/capacityProvider:CapacityProvider"
SCALING_GROUP = "aws:autoscaling/group:Group"
CLOUD_MAP_SERVICE = "aws:servicediscovery/service:Service"

# The module `alb` is an older name of `lb`.
LISTENERS = ("aws:lb/listener:Listener", "aws:alb/listener:Listener")
LISTENER_RULES = ("aws:lb/listenerRule:ListenerRule", "aws:alb/listenerRule:ListenerRule")
TARGET_GROUPS = ("aws:lb/targetGroup:TargetGroup", "aws:alb/targetGroup:TargetGroup")

# Stacks without ECS have these too, so by themselves they are nothing to check.
GENERAL_PURPOSE = frozenset({*LISTENERS, *LISTENER_RULES, *TARGET_GROUPS, SCALING_GROUP})
