"""Turns each rule into one of the SDK's policies."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pulumi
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

from ..model import Deployed, Level, Opaque, Resource, Rule
from ..rules import RULES
from ..runner.config import Setting, option_schemas, unknown_options
from ..runner.evidence import Predicted
from ..runner.isolation import isolated, once
from ..runner.result import Result, describe_all
from ..runner.run import remediate, run_rules
from .advisories import Report, advise
from .resources import to_resource

warn = once(pulumi.log.warn)
OTHER_TYPE = "It reads other types of resource."


def all_policies() -> list[Policy]:
    """Every policy of ecs-diff-guard, to add to the list of a `PolicyPack`."""
    return policies(gated=False)


def policies(*, gated: bool) -> list[Policy]:
    # Only the gate tells a policy its level. Without that, a cause that `read-back` left out might have blocked.
    predicted: Predicted | None = {} if gated else None
    return [(_ResourcePolicy if rule.scope == "resource" else _StackPolicy)(rule, gated, predicted) for rule in RULES]


class _ResourcePolicy(ResourceValidationPolicy):
    def __init__(self, rule: Rule, gated: bool, predicted: Predicted | None) -> None:
        Policy.__init__(
            self,
            name=rule.name,
            description=rule.description,
            enforcement_level=EnforcementLevel(rule.level),
            config_schema=PolicyConfigSchema(option_schemas(rule)),
            display_name=rule.title,
            severity=Severity(rule.severity),
            remediation_steps=" ".join(rule.fix.split()),
            tags=["ecs", *rule.tags],
        )
        self.rule = rule
        self._gated = gated
        self._predicted = predicted
        # The SDK applies the real level itself, and does not tell a policy what it is.
        self._setting = Setting(rule, "mandatory", {})

    def use_level(self, level: Level) -> None:
        if level != self._setting.level:
            self._setting = replace(self._setting, level=level)

    def has_validation(self) -> bool:
        return True

    def has_remediation(self) -> bool:
        return bool(self.rule.remediates)

    def validate(self, args: Any, report_violation: Any) -> None:
        results: list[Result] = []
        with isolated(self.name, args.name, warn):
            setting = self.configured(args.get_config())
            if self._reads(args):
                results += run_rules([to_resource(args)], [setting], warn, self._predicted)
        self._say_if_not_applicable(args)
        self._report(results, report_violation)

    def remediate(self, args: ResourceValidationArgs) -> Any:
        self._say_if_not_applicable(args)
        with isolated(self.name, args.name, warn):
            self.use_level("remediate")  # the SDK calls this at no other level
            resource = to_resource(args)
            mended = remediate(resource, [self.configured(args.get_config())], warn)
            if mended is not resource:
                # In place: a copy of the props would write every secret in them to the state as plain text.
                args.props["containerDefinitions"] = mended.inputs["containerDefinitions"]  # type: ignore[index]
                return args.props
        return None

    def configured(self, options: Mapping[str, Any]) -> Setting:
        """The SDK hands over the same options with every resource, so they are read only once."""
        setting = self._setting
        if options != setting.options:
            setting = self._setting = replace(setting, options=options)
            # Pulumi accepts these silently, and a config schema cannot forbid them.
            for problem in unknown_options(self.name, option_schemas(self.rule), options):
                warn(f"In the config of ecs-diff-guard, {problem}. That key is ignored.")
        return setting

    def _reads(self, args: ResourceValidationArgs) -> bool:
        """`pulumi policy analyze` passes a resource from `.get()` too, with no inputs. A component never has any."""
        is_programs_own = len(args.props) > 0 or args.resource_type.startswith("awsx:")
        return is_programs_own and args.resource_type in self.rule.types | self.rule.reads

    def _say_if_not_applicable(self, args: ResourceValidationArgs) -> None:
        """Raises, as that is how the SDK is told."""
        if args.resource_type not in self.rule.types:
            args.not_applicable(OTHER_TYPE)
        if not self._reads(args):
            args.not_applicable("The program does not manage this resource.")

    def _report(self, results: list[Result], report: Report) -> None:
        may_block = pulumi.runtime.is_dry_run() or self._setting.options.get("blockDuringUpdate", True)
        advisories = []
        for result in results:
            at_own_level = [each for each in result.findings if may_block and result.level_of(each) != "advisory"]
            advisory = [each for each in result.findings if not may_block or result.level_of(each) == "advisory"]
            if at_own_level:
                report(describe_all(at_own_level), result.resource.urn)
            if advisory:
                advisories.append((result.resource, describe_all(advisory)))
        advise(advisories, report, gated=self._gated, name_resources=self.rule.scope != "resource")


class _StackPolicy(_ResourcePolicy, StackValidationPolicy):
    """Stack policies see only outputs. Being a resource policy too, this one is shown each resource's inputs first.

    It cannot borrow them from the other policies, which may all be disabled.
    """

    def __init__(self, rule: Rule, gated: bool, predicted: Predicted | None) -> None:
        super().__init__(rule, gated, predicted)
        self._sent: dict[str, Resource] = {}

    def validate(self, args: Any, report_violation: Any) -> None:
        if not isinstance(args, StackValidationArgs):
            with isolated(self.name, args.name, warn):
                if self._reads(args) and self._runs_now():
                    self._sent[args.urn] = to_resource(args)
            self._say_if_not_applicable(args)
            return
        stack: list[Resource] = []
        results: list[Result] = []
        with isolated(self.name, "the stack", warn):
            stack = self._stack(args)
            results += run_rules(stack, [self.configured(args.get_config())], warn, self._predicted)
        if not any(resource.type in self.rule.types for resource in stack):
            args.not_applicable(OTHER_TYPE if self._runs_now() else "It runs only after an update.")
        self._report(results, report_violation)

    def _runs_now(self) -> bool:
        """In a preview, outputs may be planned rather than stored."""
        return self.rule.scope != "deployed" or not pulumi.runtime.is_dry_run()

    def _stack(self, args: StackValidationArgs) -> list[Resource]:
        stored = [to_resource(resource) for resource in args.resources if resource.urn in self._sent]
        return [
            replace(self._sent[resource.urn], deployed=Deployed(resource.inputs)).with_program(
                dependencies=resource.program.dependencies
            )
            for resource in stored
            if self.rule.scope != "deployed" or resource["arn"].value is not Opaque.UNKNOWN
        ]
