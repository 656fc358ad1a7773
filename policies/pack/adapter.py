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

from ..model import Finding, Resource, Rule
from ..rules import RULES
from ..runner.config import Setting, option_schemas
from ..runner.isolation import isolated
from ..runner.messages import describe_all
from ..runner.run import remediate, run_rules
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
                for result in run_rules([to_resource(args)], [Setting(rule, rule.level, args.get_config())], warn):
                    findings += result.findings
        if findings and rule.always_advisory:
            raise _advisory(describe_all(findings))
        if findings:
            report(describe_all(findings), None)

    def remediation(args: Any) -> Any:
        if args.resource_type in rule.types:
            with isolated(rule.name, args.name, warn):
                resource = to_resource(args)
                mended = remediate(resource, [Setting(rule, "remediate", args.get_config())], warn)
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
        for result in run_rules(stack, [Setting(rule, rule.level, args.get_config())], warn):
            report(describe_all(result.findings), result.resource.urn)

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
        "tags": ["ecs", *rule.tags],
    }


def _advisory(message: str) -> UnknownValueError:
    """Raising this is the SDK's only way to report an advisory whatever the policy's level."""
    error = UnknownValueError(UNKNOWN_STRING_VALUE, ["containerDefinitions"])
    error.message = message
    return error
