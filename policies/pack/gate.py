"""Shows each resource only to the policies that read its type, before the SDK deserialises it.

The SDK deserialises every resource once for each policy, which is slow, and crashes on an empty `StringAsset`.
This file is the only one that uses the SDK's private names. Only the standalone pack installs the gate, because
the policies of a user's own pack need every resource.
"""

import copy
from collections.abc import Collection, Sequence
from typing import Any

import pulumi
import pulumi_policy.policy
from pulumi.runtime import proto
from pulumi_policy import EnforcementLevel

from ..model import Rule
from ..model.resource_types import GENERAL_PURPOSE
from ..runner.isolation import isolated
from .advisories import ADVISORY_MARK

_SERVICER = "_PolicyAnalyzerServicer"
_METHODS = ("Analyze", "AnalyzeStack", "Remediate", "_get_enforcement_level")


def install_gate(rules: Sequence[Rule]) -> bool:
    """False if the SDK has changed. The pack then runs without the gate."""
    servicer: Any = getattr(pulumi_policy.policy, _SERVICER, None)
    methods = all(hasattr(servicer, name) for name in _METHODS)
    if not (methods and hasattr(proto, "AnalyzeResponse") and hasattr(proto, "RemediateResponse")):
        return False
    readers: dict[str, set[str]] = {}
    for rule in rules:
        for type_ in rule.types | rule.reads:
            readers.setdefault(type_, set()).add(rule.name)

    class Gated(servicer):  # type: ignore[misc]
        shown_to: Collection[str] | None = None

        def only(self, policies: Collection[str]) -> Any:
            """A copy for which the other policies are disabled. The SDK serves several threads at once."""
            narrowed = copy.copy(self)
            narrowed.shown_to = policies
            return narrowed

        def _get_enforcement_level(self, policy: Any) -> Any:
            if self.shown_to is not None and policy.name not in self.shown_to:
                return EnforcementLevel.DISABLED
            level = super()._get_enforcement_level(policy)
            policy.use_level(level.value)
            return level

        def Analyze(self, request: Any, context: Any) -> Any:
            response = proto.AnalyzeResponse()
            if policies := readers.get(request.type):
                with isolated("The policy SDK", request.name, pulumi.log.warn):
                    response = _with_advisories(servicer.Analyze(self.only(policies), request, context))
            return response

        def Remediate(self, request: Any, context: Any) -> Any:
            response = proto.RemediateResponse()
            if policies := readers.get(request.type):
                with isolated("The policy SDK", request.name, pulumi.log.warn):
                    response = servicer.Remediate(self.only(policies), request, context)
            return response

        def AnalyzeStack(self, request: Any, context: Any) -> Any:
            response = proto.AnalyzeResponse()
            for rule in rules:
                if rule.scope != "resource":
                    with isolated("The policy SDK", "the stack", pulumi.log.warn):
                        narrowed = type(request)(resources=_read_by(rule, request.resources))
                        response.MergeFrom(servicer.AnalyzeStack(self.only([rule.name]), narrowed, context))
            return _with_advisories(response)

    setattr(pulumi_policy.policy, _SERVICER, Gated)
    return True


def _read_by(rule: Rule, resources: Sequence[Any]) -> list[Any]:
    types = rule.types | rule.reads
    read = [resource for resource in resources if resource.type in types]
    return [] if all(resource.type in GENERAL_PURPOSE for resource in read) else read


def _with_advisories(response: Any) -> Any:
    for diagnostic in response.diagnostics:
        if ADVISORY_MARK in diagnostic.message:
            diagnostic.message = diagnostic.message.replace(ADVISORY_MARK, "")
            diagnostic.enforcementLevel = proto.ADVISORY
    return response
