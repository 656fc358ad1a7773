"""Shows each resource only to the policies that read its type, before the SDK deserialises it.

The SDK deserialises every resource once for each policy, which is slow, and crashes on an empty `StringAsset`. It
also drops what the engine says is secret, so the gate notes that first.

This file is the only one that uses the policy SDK's private names. Only the standalone pack installs the gate, because
the policies of a user's own pack need every resource.
"""

import copy
from collections.abc import Collection, Sequence
from typing import Any

import pulumi_policy.policy
from google.protobuf.json_format import MessageToDict
from pulumi.runtime import proto
from pulumi_policy import EnforcementLevel

from .. import __version__
from ..model import Rule
from ..model.resource_types import about
from ..runner.isolation import isolated
from .adapter import CRASHED, OTHER_TYPE, StackPolicy
from .config_secrets import log_warning, note_secrets
from .marks import keep_marks
from .reporting import ADVISORY_MARK

_SERVICER = "_PolicyAnalyzerServicer"
_METHODS = ("Analyze", "AnalyzeStack", "Remediate", "Configure", "GetAnalyzerInfo", "_get_enforcement_level")
_MESSAGES = ("AnalyzeResponse", "RemediateResponse", "PolicyNotApplicable", "PolicyType")


def install_gate(rules: Sequence[Rule]) -> bool:
    """Puts the gate in front of the SDK's server. Returns False, and changes nothing, if the SDK has changed."""
    servicer: Any = getattr(pulumi_policy.policy, _SERVICER, None)
    has_methods = all(hasattr(servicer, name) for name in _METHODS)
    has_messages = all(hasattr(proto, name) for name in _MESSAGES)
    if not (has_methods and has_messages):
        return False
    readers: dict[str, set[str]] = {}  # for each type of resource, the policies that read it
    for rule in rules:
        for type_ in rule.types | rule.reads:
            readers.setdefault(type_, set()).add(rule.name)
    # The engine counts a policy as passed unless it is told otherwise.
    every_policy = [proto.PolicyNotApplicable(policy_name=rule.name, reason=OTHER_TYPE) for rule in rules]
    non_readers = {
        type_: [each for each in every_policy if each.policy_name not in names] for type_, names in readers.items()
    }

    class Gated(servicer):  # type: ignore[misc]
        """The SDK's server, with each request narrowed to the policies that need it."""

        shown_to: Collection[str] | None = None

        def __init__(self, name: str, _version: str, policies: list[Any], *rest: Any, **more: Any) -> None:
            # The SDK passes version 0.0.1. With that, older CLIs list the pack a second time when it remediates.
            super().__init__(name, __version__, policies, *rest, **more)
            self.by_name = {policy.name: policy for policy in policies}

        def Configure(self, request: Any, context: Any) -> Any:
            """Hands each policy its options now, so that one that sees no resource still warns of misspelt ones."""
            for name in self.by_name.keys() & request.policyConfig.keys():
                with isolated(name, "its config", log_warning):
                    self.by_name[name].use_options(MessageToDict(request.policyConfig[name].properties))
            return super().Configure(request, context)

        def ConfigureStack(self, request: Any, context: Any) -> Any:
            """Notes which values of the stack's config are secret. The SDK keeps only the stack's tags."""
            note_secrets(request.config[key] for key in request.config_secret_keys)
            return super().ConfigureStack(request, context)

        def GetAnalyzerInfo(self, request: Any, context: Any) -> Any:
            """Lists each policy as the kind that it is to users. To the SDK, every one is of both kinds."""
            info = super().GetAnalyzerInfo(request, context)
            for policy in info.policies:
                if isinstance(self.by_name[policy.name], StackPolicy):
                    policy.policy_type = proto.PolicyType.POLICY_TYPE_STACK
            return info

        def narrow_to(self, policies: Collection[str]) -> Any:
            """Returns a copy in which the other policies are disabled.

            It is a copy because threads share the server.
            """
            narrowed = copy.copy(self)
            narrowed.shown_to = policies
            return narrowed

        def _get_enforcement_level(self, policy: Any) -> Any:
            """Disables a policy that this request is not for, and tells any other its real level."""
            if self.shown_to is not None and policy.name not in self.shown_to:
                return EnforcementLevel.DISABLED
            level = super()._get_enforcement_level(policy)
            policy.use_level(level.value)
            return level

        def Analyze(self, request: Any, context: Any) -> Any:
            """Validates one resource with the policies that read its type."""
            response = proto.AnalyzeResponse()
            if policies := readers.get(request.type):
                response = _answer_skipped(policies)
                with isolated("The policy SDK", request.name, log_warning), keep_marks([request]):
                    response = _lower_advisories(servicer.Analyze(self.narrow_to(policies), request, context))
            response.not_applicable.extend(non_readers.get(request.type, every_policy))
            return response

        def Remediate(self, request: Any, context: Any) -> Any:
            """Remediates one resource with the policies that read its type."""
            response = proto.RemediateResponse()
            if policies := readers.get(request.type):
                with isolated("The policy SDK", request.name, log_warning), keep_marks([request]):
                    response = servicer.Remediate(self.narrow_to(policies), request, context)
            response.not_applicable.extend(non_readers.get(request.type, every_policy))
            return response

        def AnalyzeStack(self, request: Any, context: Any) -> Any:
            """Validates the stack one policy at a time, each with only the resources that it reads."""
            response = proto.AnalyzeResponse()
            for name, policy in self.by_name.items():
                answer = _answer_skipped([name])
                with isolated("The policy SDK", "the stack", log_warning):
                    narrowed = type(request)(resources=_select_outputs(policy.rule, request.resources))
                    with keep_marks(narrowed.resources):
                        answer = servicer.AnalyzeStack(self.narrow_to([name]), narrowed, context)
                response.MergeFrom(answer)
            return _lower_advisories(response)

    setattr(pulumi_policy.policy, _SERVICER, Gated)
    return True


def _answer_skipped(policies: Collection[str]) -> Any:
    """Makes the answer that stands if the SDK crashes, so that the engine records no pass."""
    reasons = [proto.PolicyNotApplicable(policy_name=name, reason=CRASHED) for name in policies]
    return proto.AnalyzeResponse(not_applicable=reasons)


def _select_outputs(rule: Rule, resources: Sequence[Any]) -> list[Any]:
    """The resources that `rule` needs at the end of a run. It needs none in a stack without ECS."""
    if rule.scope == "resource":
        return []
    types = rule.types | rule.reads
    read = [resource for resource in resources if resource.type in types]
    return read if any(about(resource.type).ecs for resource in read) else []


def _lower_advisories(response: Any) -> Any:
    """Lowers the level of each message that is marked as an advisory."""
    for diagnostic in response.diagnostics:
        if ADVISORY_MARK in diagnostic.message:
            diagnostic.message = diagnostic.message.replace(ADVISORY_MARK, "")
            diagnostic.enforcementLevel = proto.ADVISORY
    return response
