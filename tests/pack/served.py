"""Sends the pack the requests that the engine would send."""

import json

from pulumi.runtime import proto

from policies.model import TASK_DEFINITION


def urn_of(name, parents=""):
    return f"urn:pulumi:dev::shop::{parents}{TASK_DEFINITION}::{name}"


class Served:
    def __init__(self, servicer):
        self.servicer = servicer
        self.stack = proto.AnalyzeStackRequest()

    def task(self, name, containers, parents="", **inputs):
        text = json.dumps(containers) if isinstance(containers, list) else containers
        request = proto.AnalyzeRequest(type=TASK_DEFINITION, name=name, urn=urn_of(name, parents))
        request.properties.update({"family": name, "containerDefinitions": text, **inputs})
        self.stack.resources.add(type=request.type, name=name, urn=request.urn, properties=request.properties)
        return self.servicer.Analyze(request, None)

    def finish(self):
        return self.servicer.AnalyzeStack(self.stack, None)


def levels(response):
    return [(each.policyName, proto.EnforcementLevel.Name(each.enforcementLevel)) for each in response.diagnostics]


def not_applicable(response):
    return {each.policy_name for each in response.not_applicable}
