"""Runs on the real provider the documented examples of each rule that predicts a diff."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from policies.model import SERVICE, TASK_DEFINITION, Resource, Rule
from policies.model.addresses import snake_case
from policies.model.resource_types import CLOUD_MAP_SERVICE, LISTENER_RULES, SCALING_GROUP
from policies.rulekit.samples import LOAD_BALANCING
from policies.rules import RULES
from standin.account import ARN, Values
from standin.around_api import AroundApi
from standin.aws import stored_task
from standin.ecs_api import EcsApi

from .provider import changed_on_second_plan, literal

# The other rules report mistakes that are no diff, so their examples would prove nothing here.
_TAGS_OF_A_DIFF = {"perpetual-diff", "drift", "clock"}
# What the other party does to a service between the two runs.
_OUTSIDE_CHANGES: dict[str, Values] = {
    "service-autoscaling": {"desiredCount": 7},
    "service-external-deploys": {"taskDefinition": f"{ARN}task-definition/api:2"},
    "service-capacity-strategy": {"capacityProviderStrategy": [{"capacityProvider": "FARGATE_SPOT", "weight": 1}]},
}
_BLOCKS = {
    "loadBalancers": "load_balancer",
    "capacityProviderStrategies": "capacity_provider_strategy",
    "actions": "action",
    "conditions": "condition",
    "tags": "tag",
}
# For each type: the provider's name for it, and the arguments that tell one case from another.
_TYPES = {
    TASK_DEFINITION: ("aws_ecs_task_definition", {"family": "{}"}),
    # Without this, the provider refuses even to plan a change of strategy.
    SERVICE: ("aws_ecs_service", {"name": "{}", "force_new_deployment": "true"}),
    CLOUD_MAP_SERVICE: ("aws_service_discovery_service", {"name": "{}"}),
    SCALING_GROUP: ("aws_autoscaling_group", {"name": "{}", "wait_for_capacity_timeout": "0"}),
    LISTENER_RULES[0]: ("aws_lb_listener_rule", {"listener_arn": LOAD_BALANCING + "listener/app/shop/1/{}"}),
}


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    before_diffs: bool
    after_diffs: bool


def rules_that_predict_a_diff() -> list[Rule]:
    return [rule for rule in RULES if not _TAGS_OF_A_DIFF.isdisjoint(rule.tags)]


def run_examples(build: str, rules: list[Rule]) -> Iterator[Outcome]:
    cases = {
        f"{rule.name}-{side}": (rule, resources[0])
        for rule in rules
        for side, resources in (("before", rule.example.before), ("after", rule.example.after))
    }
    ecs = EcsApi(lambda request: _stored(request, *cases[request["family"]]))

    around = AroundApi()
    config: dict[str, Any] = {}
    for name, (_, resource) in cases.items():
        type_, naming = _TYPES[resource.type]
        own = {key: value.format(name) for key, value in naming.items()}
        ignored = {"lifecycle": {"ignore_changes": list(map(_snake_case, resource.program.ignore_changes))}}
        config.setdefault(type_, {})[name] = _arguments(resource.inputs) | own | ignored

    def time_passes() -> None:
        for name, service in ecs.services.items():
            service |= _OUTSIDE_CHANGES.get(cases[name][0].name, {})
        for group in around.groups.values():
            group["DesiredCapacity"] = 4
            group["Tags"] = group["Tags"] or [{"Key": "AmazonECSManaged", "Value": "", "PropagateAtLaunch": "true"}]
        for listener_rule in around.rules.values():
            listener_rule["Actions"][0]["TargetGroupArn"] = f"{LOAD_BALANCING}targetgroup/green/2"
        if clock := config["aws_ecs_task_definition"].get("changing-values-before"):
            clock["container_definitions"] = clock["container_definitions"].replace(":00Z", ":59Z")

    changed = changed_on_second_plan(build, config, ecs, around, time_passes)
    return (Outcome(rule, changed[f"{rule.name}-before"], changed[f"{rule.name}-after"]) for rule in rules)


def _stored(request: Values, rule: Rule, example: Resource) -> Values:
    containers = request["containerDefinitions"]
    if rule.name == "env-value-empty":  # disputed, so this plays the ECS of the reports that say it is dropped
        for container in containers:
            container["environment"] = [entry for entry in container.get("environment", []) if entry["value"]]
    stored = stored_task(request | {"containerDefinitions": json.dumps(containers)})
    return stored | {"containerDefinitions": json.loads((example.outputs or stored)["containerDefinitions"])}


def _snake_case(name: str) -> str:
    return _BLOCKS.get(name) or snake_case(name)


def _arguments(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_snake_case(key): _arguments(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_arguments(item) for item in value]
    return literal(value) if isinstance(value, str) else value
