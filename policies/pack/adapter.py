"""Turns each rule into one of the SDK's policies."""

import inspect
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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

from ..compare.resources import why_unreadable
from ..model import TASK_DEFINITION, Deployed, Level, Opaque, Resource, Rule
from ..policy_pages import make_url
from ..rules import RULES, definition_known
from ..runner.config import Setting, option_schemas, unknown_options
from ..runner.evidence import Predicted
from ..runner.isolation import isolated, once
from ..runner.result import Result
from ..runner.run import remediate, run_rules
from .config_secrets import log_warning
from .reporting import Message, Report, Reporter
from .resources import to_resource
from .unread import describe_unread

warn = once(log_warning)

# The reasons for which a policy answers "not applicable". Without that answer, the engine records a pass.
OTHER_TYPE = "It reads other types of resource."
CRASHED = "It failed, and was skipped."
_NOT_READ = "It could not read the container definitions."
_NOT_MANAGED = "The program does not manage this resource."
_ONLY_RESOURCES = "It checks each resource by itself."
_ONLY_AFTER_UPDATE = "It runs only after an update."


class _Run(NamedTuple):
    """What came of running a rule."""

    results: Sequence[Result]
    gap: str | None  # why finding nothing would not mean that all is well

    @property
    def has_findings(self) -> bool:
        return any(result.findings for result in self.results)


_CRASHED_RUN = _Run(results=(), gap=CRASHED)


def all_policies() -> list[Policy]:
    """Every policy of ecs-diff-guard, to add to the list of a `PolicyPack`."""
    return make_policies(gated=False)


def make_policies(*, gated: bool) -> list[Policy]:
    """Makes one policy for each rule. `gated` says whether `gate.py` stands in front of them."""
    # `read-back` leaves out the causes that other policies predicted. That is safe only behind the gate, which knows
    # each policy's level: without it, a cause that was left out might have been one that blocks.
    predicted: Predicted | None = {} if gated else None
    return [_choose_class(rule)(rule, Reporter(gated=gated), predicted) for rule in RULES]


class RulePolicy(ResourceValidationPolicy, StackValidationPolicy):
    """Runs one rule in the engine. It is of both kinds, so the SDK calls it for each resource and at the end."""

    def __init__(self, rule: Rule, reporter: Reporter, predicted: Predicted | None) -> None:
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
            url=make_url(rule.evidence[0]),
        )
        self.rule = rule
        self.reporter = reporter
        self._predicted = predicted
        # The SDK applies the real level itself, and does not pass it to a policy. So the gravest is assumed at first.
        self._setting = Setting(rule, "mandatory", {})

    def use_level(self, level: Level) -> None:
        """Takes note of the level at which the policy really runs."""
        if level != self._setting.level:
            self._setting = replace(self._setting, level=level)

    def use_options(self, options: Mapping[str, Any]) -> Setting:
        """Takes the policy's options. The SDK hands over the same ones with every resource, so they are read once."""
        setting = self._setting
        if options != setting.options:
            setting = replace(setting, options=options)
            self._setting = setting
            # Pulumi accepts these silently, and a config schema cannot forbid them.
            for problem in unknown_options(self.name, option_schemas(self.rule), options):
                warn(f"In the config of ecs-diff-guard, {problem}. That key is ignored.")
        return setting

    def has_validation(self) -> bool:
        return True

    def has_remediation(self) -> bool:
        return bool(self.rule.remediates)

    def validate(self, args: Any, report_violation: Any) -> None:
        """Answers the SDK's call, which is for one resource or for the whole stack."""
        if _reports_advisories(report_violation):
            self.use_level("advisory")
        with isolated(self.name, "its config", warn):
            self.use_options(args.get_config())
        if isinstance(args, StackValidationArgs):
            self._validate_stack(args, report_violation)
        else:
            self._validate_resource(args, report_violation)

    def remediate(self, args: ResourceValidationArgs) -> Any:
        """Returns the resource's inputs with the containers mended, or None if there is nothing to mend."""
        self._leave_if_not_applicable(args)
        with isolated(self.name, args.name, warn):
            self.use_level("remediate")  # the SDK calls this at no other level
            resource = to_resource(args)
            mended = remediate(resource, [self.use_options(args.get_config())], warn)
            if mended is not resource:
                # In place: a copy of the props would write every secret in them to the state as plain text.
                args.props["containerDefinitions"] = mended.inputs["containerDefinitions"]  # type: ignore[index]
                return args.props
        return None

    @abstractmethod
    def _validate_resource(self, args: ResourceValidationArgs, report: Report) -> None: ...

    @abstractmethod
    def _validate_stack(self, args: StackValidationArgs, report: Report) -> None: ...

    def _run(self, resources: Sequence[Resource]) -> _Run:
        """Runs the rule on these resources."""
        crashes: list[Resource] = []
        results = list(run_rules(resources, [self._setting], warn, self._predicted, on_crash=crashes.append))
        if crashes:
            return _Run(results, CRASHED)
        if self.rule.reads_containers and any(map(_is_unread, resources)):
            return _Run(results, _NOT_READ)
        return _Run(results, gap=None)

    def _reads(self, args: ResourceValidationArgs) -> bool:
        """Whether the rule looks at this resource."""
        # `pulumi policy analyze` passes a resource from `.get()` too, with no inputs. A component never has any.
        is_programs_own = len(args.props) > 0 or args.resource_type.startswith("awsx:")
        return is_programs_own and args.resource_type in self.rule.types | self.rule.reads

    def _leave_if_not_applicable(self, args: ResourceValidationArgs) -> None:
        """Ends the validation if the rule does not report on this resource. `not_applicable` raises."""
        if args.resource_type not in self.rule.types:
            args.not_applicable(OTHER_TYPE)
        if not self._reads(args):
            args.not_applicable(_NOT_MANAGED)


class ResourcePolicy(RulePolicy):
    """Checks a rule that needs only one resource. At the end of an update it reports what it has held back."""

    def _validate_resource(self, args: ResourceValidationArgs, report: Report) -> None:
        self._leave_if_not_applicable(args)
        run = _CRASHED_RUN  # which stands if the block below fails
        with isolated(self.name, args.name, warn):
            run = self._run([to_resource(args)])
        self.reporter.report_on_resource(run.results, self._setting, report)
        if run.gap and not run.has_findings:
            args.not_applicable(run.gap)

    def _validate_stack(self, args: StackValidationArgs, report: Report) -> None:
        if not self.reporter.holds_findings:
            args.not_applicable(_ONLY_RESOURCES)
        self.reporter.report_on_stack([], self._setting, report)


class StackPolicy(RulePolicy):
    """Checks a rule that needs the whole stack.

    Pulumi gives a stack policy only outputs, so this one collects each resource's inputs first. It cannot borrow them
    from the other policies, which may all be disabled.
    """

    def __init__(self, rule: Rule, reporter: Reporter, predicted: Predicted | None) -> None:
        super().__init__(rule, reporter, predicted)
        self._sent: dict[str, Resource] = {}

    def _validate_resource(self, args: ResourceValidationArgs, report: Report) -> None:
        with isolated(self.name, args.name, warn):
            if self._reads(args) and self._runs_now():
                self._sent[args.urn] = to_resource(args)
        self._leave_if_not_applicable(args)
        # In a user's own pack, the engine lists this as a resource policy, and would record a pass here.
        args.not_applicable("It checks the stack as a whole, after the last resource.")

    def _validate_stack(self, args: StackValidationArgs, report: Report) -> None:
        run = _CRASHED_RUN  # which stands if the block below fails
        with isolated(self.name, "the stack", warn):
            stack = self._join_with_outputs(args)
            run = self._run(stack)
            if not any(resource.type in self.rule.types for resource in stack):
                run = run._replace(gap=OTHER_TYPE if self._runs_now() else _ONLY_AFTER_UPDATE)
        self._report(run.results, report)
        if run.gap and not run.has_findings:
            args.not_applicable(run.gap)

    def _report(self, results: Sequence[Result], report: Report) -> None:
        self.reporter.report_on_stack(results, self._setting, report)

    def _runs_now(self) -> bool:
        """Whether the rule runs in this operation. In a preview, outputs may be planned rather than stored."""
        return self.rule.scope != "deployed" or not pulumi.runtime.is_dry_run()

    def _join_with_outputs(self, args: StackValidationArgs) -> list[Resource]:
        """The resources whose inputs were collected, each with its outputs and dependencies."""
        stack = []
        for stored in (to_resource(resource) for resource in args.resources if resource.urn in self._sent):
            if self.rule.scope != "deployed" or stored["arn"].value is not Opaque.UNKNOWN:
                sent = self._sent[stored.urn]
                resource = replace(sent, deployed=Deployed(stored.inputs), secrets=sent.secrets | stored.secrets)
                stack.append(resource.with_program(dependencies=stored.program.dependencies))
        return stack


class _UnreadDefinitionsPolicy(StackPolicy):
    """Reports `definition-known` in one message for the stack, since most stacks have many unknown definitions."""

    def _report(self, results: Sequence[Result], report: Report) -> None:
        if unread := [result.resource for result in results if result.findings]:
            self.reporter.advise([Message(None, describe_unread(unread, len(self._sent)))], self._setting, report)

    def _join_with_outputs(self, args: StackValidationArgs) -> list[Resource]:
        return list(self._sent.values())  # this rule reads no outputs


def _choose_class(rule: Rule) -> type[RulePolicy]:
    if rule is definition_known.RULE:
        return _UnreadDefinitionsPolicy
    return ResourcePolicy if rule.scope == "resource" else StackPolicy


def _reports_advisories(report_violation: Report) -> bool:
    """Whether the SDK runs the policy as advisory. Without the gate, only this closure of the SDK knows the level."""
    if not inspect.isfunction(report_violation):
        return False
    return any(cell.cell_contents is EnforcementLevel.ADVISORY for cell in report_violation.__closure__ or ())


def _is_unread(resource: Resource) -> bool:
    return resource.type == TASK_DEFINITION and why_unreadable(resource) is not None
