"""A stack policy that can compare outputs with inputs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pulumi
from pulumi_policy import Policy, ResourceValidationPolicy, StackValidationArgs, StackValidationPolicy

from ..model import Opaque, Resource, Rule
from ..runner.isolation import isolated
from .notices import warn, warn_of_unknown_options
from .resources import to_resource


class DeployedPolicy(ResourceValidationPolicy, StackValidationPolicy):
    """Stack policies see only outputs. Being a resource policy too, this one is shown the inputs first.

    It cannot borrow them from the other policies, which may all be disabled.
    """

    def __init__(self, rule: Rule, check: Callable[[list[Resource], Any, Any], None], **about: Any) -> None:
        Policy.__init__(self, **about)
        self._rule = rule
        self._check = check
        self._sent: dict[str, Mapping[str, Any]] = {}

    def has_validation(self) -> bool:
        return True

    def has_remediation(self) -> bool:
        return False

    def validate(self, args: Any, report_violation: Any) -> None:
        with isolated(self.name, "the stack", warn):
            warn_of_unknown_options(self._rule, args.get_config())
            if pulumi.runtime.is_dry_run():  # outputs may be planned rather than stored
                return
            if isinstance(args, StackValidationArgs):
                self._check(self._deployed(args), args, report_violation)
            elif args.resource_type in self._rule.types:
                self._sent[args.urn] = to_resource(args).inputs

    def _deployed(self, args: StackValidationArgs) -> list[Resource]:
        stored = [to_resource(resource) for resource in args.resources if resource.urn in self._sent]
        return [
            replace(resource, inputs=self._sent[resource.urn], outputs=resource.inputs)
            for resource in stored
            if resource["arn"].value is not Opaque.UNKNOWN
        ]
