"""Runs each rule's documented examples on the real provider."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from policies.model import SERVICE, TASK_DEFINITION, Resource, Rule
from policies.rules import RULES
from standin.account import ARN, Values
from standin.aws import stored_task
from standin.ecs_api import EcsApi

from .provider import changed_on_second_plan, literal

# These report mistakes other than a diff, so their examples prove nothing here. Every other rule is run.
PREDICT_NO_DIFF = {"container-schema", "definition-known", "unknown-fields", "ignore-changes", "registration-errors"}
# What the other party does between the two runs.
_OUTSIDE_CHANGES: dict[str, Values] = {
    "service-autoscaling": {"desiredCount": 7},
    "service-external-deploys": {"taskDefinition": f"{ARN}task-definition/api:2"},
}
_BLOCKS = {"loadBalancers": "load_balancer"}


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    before_diffs: bool
    after_diffs: bool


def rules_that_predict_a_diff() -> list[Rule]:
    return [rule for rule in RULES if rule.name not in PREDICT_NO_DIFF]


def run_examples(build: str, rules: list[Rule]) -> Iterator[Outcome]:
    cases = {
        f"{rule.name}-{side}": (rule, resources[0])
        for rule in rules
        for side, resources in (("before", rule.example.before), ("after", rule.example.after))
    }
    ecs = EcsApi(lambda request: _stored(request, *cases[request["family"]]))

    def change_from_outside() -> None:
        for name, service in ecs.services.items():
            service |= _OUTSIDE_CHANGES.get(cases[name][0].name, {})

    config: dict[str, Any] = {}
    for name, (_, resource) in cases.items():
        type_, key = {TASK_DEFINITION: ("task_definition", "family"), SERVICE: ("service", "name")}[resource.type]
        ignored = {"lifecycle": {"ignore_changes": list(map(_snake_case, resource.ignore_changes))}}
        config.setdefault(f"aws_ecs_{type_}", {})[name] = _arguments(resource.inputs) | {key: name} | ignored
    changed = changed_on_second_plan(build, config, ecs, change_from_outside)
    return (Outcome(rule, changed[f"{rule.name}-before"], changed[f"{rule.name}-after"]) for rule in rules)


def _stored(request: Values, rule: Rule, example: Resource) -> Values:
    containers = request["containerDefinitions"]
    if rule.name == "env-value-empty":  # disputed, so this plays the ECS of the reports that say it is dropped
        for container in containers:
            container["environment"] = [entry for entry in container.get("environment", []) if entry["value"]]
    stored = stored_task(request | {"containerDefinitions": json.dumps(containers)})
    return stored | {"containerDefinitions": json.loads((example.outputs or stored)["containerDefinitions"])}


def _snake_case(name: str) -> str:
    return _BLOCKS.get(name) or re.sub("(?=[A-Z])", "_", name).lower()


def _arguments(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_snake_case(key): _arguments(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_arguments(item) for item in value]
    return literal(value) if isinstance(value, str) else value
