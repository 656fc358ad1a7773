"""Answers for resources that no rule reads, before the SDK deserialises them.

The SDK deserialises every resource once for each policy, which is slow, and crashes on an empty `StringAsset`.
This file is the only one that uses the SDK's private names. Only the standalone pack installs the gate, because
the policies of a user's own pack need every resource.
"""

import re
from collections.abc import Collection
from typing import Any

import pulumi
import pulumi_policy.policy
from pulumi.runtime import proto

from ..runner.isolation import isolated

_SERVICER = "_PolicyAnalyzerServicer"
# The SDK puts this before a message that is advisory at every level, although the policy did run.
_PREAMBLE = re.compile(r"can't run policy '[\w-]+' from policy pack '[^']*' during preview: ")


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
                    return _without_preamble(super().Analyze(request, context))
            return proto.AnalyzeResponse()

        def Remediate(self, request: Any, context: Any) -> Any:
            if request.type in types:
                with isolated("The policy SDK", request.name, pulumi.log.warn):
                    return super().Remediate(request, context)
            return proto.RemediateResponse()

        def AnalyzeStack(self, request: Any, context: Any) -> Any:
            with isolated("The policy SDK", "the stack", pulumi.log.warn):
                read = [resource for resource in request.resources if resource.type in types]
                return super().AnalyzeStack(type(request)(resources=read), context)
            return proto.AnalyzeResponse()

    setattr(pulumi_policy.policy, _SERVICER, Gated)
    return True


def _without_preamble(response: Any) -> Any:
    for diagnostic in response.diagnostics:
        if preamble := _PREAMBLE.match(diagnostic.message):
            diagnostic.message = f"{diagnostic.description}\n{diagnostic.message[preamble.end() :]}"
    return response
