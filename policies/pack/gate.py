"""Answers for resources that no rule reads, before the SDK deserialises them.

The SDK deserialises every resource once for each policy, which is slow, and crashes on an empty `StringAsset`.
This file is the only one that uses the SDK's private names. Only the standalone pack installs the gate, because
the policies of a user's own pack need every resource.
"""

from collections.abc import Collection
from typing import Any

import pulumi
import pulumi_policy.policy
from pulumi.runtime import proto

from ..runner.isolation import isolated
from .advisories import ADVISORY_MARK

_SERVICER = "_PolicyAnalyzerServicer"


def install_gate(types: Collection[str]) -> bool:
    """False if the SDK has changed. The pack then runs without the gate."""
    servicer: Any = getattr(pulumi_policy.policy, _SERVICER, None)
    methods = all(hasattr(servicer, name) for name in ("Analyze", "AnalyzeStack", "Remediate"))
    if not (methods and hasattr(proto, "AnalyzeResponse") and hasattr(proto, "RemediateResponse")):
        return False

    class Gated(servicer):  # type: ignore[misc]
        def Analyze(self, request: Any, context: Any) -> Any:
            if request.type in types:
                with isolated("The policy SDK", request.name, pulumi.log.warn):
                    return _with_advisories(super().Analyze(request, context))
            return proto.AnalyzeResponse()

        def Remediate(self, request: Any, context: Any) -> Any:
            if request.type in types:
                with isolated("The policy SDK", request.name, pulumi.log.warn):
                    return super().Remediate(request, context)
            return proto.RemediateResponse()

        def AnalyzeStack(self, request: Any, context: Any) -> Any:
            with isolated("The policy SDK", "the stack", pulumi.log.warn):
                read = [resource for resource in request.resources if resource.type in types]
                return _with_advisories(super().AnalyzeStack(type(request)(resources=read), context))
            return proto.AnalyzeResponse()

    setattr(pulumi_policy.policy, _SERVICER, Gated)
    return True


def _with_advisories(response: Any) -> Any:
    for diagnostic in response.diagnostics:
        if ADVISORY_MARK in diagnostic.message:
            diagnostic.message = diagnostic.message.replace(ADVISORY_MARK, "")
            diagnostic.enforcementLevel = proto.ADVISORY
    return response
