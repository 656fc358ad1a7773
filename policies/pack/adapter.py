"""Turns each rule into one of the SDK's policies."""

from collections.abc import Callable
from typing import Any

from pulumi_policy import (
    EnforcementLevel,
    Policy,
    PolicyConfigSchema,
    ResourceValidationArgs,
    ResourceValidationPolicy,
    Severity,
    StackValidationArgs,
    StackValidationPolicy,
)
from pulumi_policy.proxy import UNKNOWN_STRING_VALUE, UnknownValueError

from ..model import SERVICE, Context, Finding, Resource, Rule, Stack
from ..rules import RULES
from ..runner.config import option_schemas
from ..runner.evaluate import evaluate, isolated, remediate
from ..runner.messages import describe_all
from .notices import warn, warn_of_unknown_options
from .resources import to_resource
from .stack_policy import DeployedPolicy

Report = Callable[[str, str | None], None]


def all_policies() -> list[Policy]:
    """Every policy of ecs-diff-guard, to add to the list of a `PolicyPack`."""
    return [_resource_policy(rule) if rule.scope == "resource" else _stack_policy(rule) for rule in RULES]


def _resource_policy(rule: Rule) -> Policy:
    def validate(args: ResourceValidationArgs, report: Report) -> None:
        findings: list[Finding] = []
        with isolated(rule.name, args.name, warn):
            warn_of_unknown_options(rule, args.get_config())
            if args.resource_type in rule.types:
                findings = evaluate(rule, to_resource(args), Context(args.get_config()), warn)
        if findings and rule.always_advisory:
            raise _advisory(describe_all(findings))
        if findings:
            report(describe_all(findings), None)

    def remediation(args: Any) -> Any:
        if args.resource_type in rule.types:
            with isolated(rule.name, args.name, warn):
                resource = to_resource(args)
                mended = remediate(rule, resource, Context(args.get_config()), warn)
                if mended is not resource:
                    # In place: a copy of the props would write every secret in them to the state as plain text.
                    args.props["containerDefinitions"] = mended.inputs["containerDefinitions"]
                    return args.props
        return None

    return ResourceValidationPolicy(
        validate=validate, remediate=remediation if rule.remediates else None, **_about(rule)
    )


def _stack_policy(rule: Rule) -> Policy:
    def check(stack: list[Resource], args: StackValidationArgs, report: Report) -> None:
        context = Context(args.get_config(), Stack(stack))
        for resource in stack:
            if findings := evaluate(rule, resource, context, warn):
                report(describe_all(findings), resource.urn)

    def validate(args: StackValidationArgs, report: Report) -> None:
        with isolated(rule.name, "the stack", warn):
            warn_of_unknown_options(rule, args.get_config())
            check([to_resource(each) for each in args.resources if each.resource_type in rule.types], args, report)

    if rule.scope == "deployed":
        return DeployedPolicy(rule, check, **_about(rule))
    return StackValidationPolicy(validate=validate, **_about(rule))


def _about(rule: Rule) -> dict[str, Any]:
    return {
        "name": rule.name,
        "description": rule.description,
        "enforcement_level": EnforcementLevel(rule.level),
        "config_schema": PolicyConfigSchema(option_schemas(rule)),
        "display_name": rule.title,
        "severity": Severity(rule.severity),
        "remediation_steps": " ".join(rule.fix.split()),
        "tags": ["ecs", "service" if SERVICE in rule.types else "task-definition"],
    }


def _advisory(message: str) -> UnknownValueError:
    """Raising this is the SDK's only way to report an advisory whatever the policy's level."""
    error = UnknownValueError(UNKNOWN_STRING_VALUE, ["containerDefinitions"])
    error.message = message
    return error
