import pulumi
import pulumi_policy.policy
import pytest
from pulumi.runtime import proto

from policies.pack.adapter import make_policies
from policies.pack.config_secrets import note_secrets
from policies.pack.gate import install_gate
from policies.rules import RULES

from .served import Served


@pytest.fixture(params=[True, False], ids=["standalone", "own-pack"])
def gated(request):
    return request.param


@pytest.fixture
def serve(gated, monkeypatch):
    """Starts the real SDK's servicer as the engine does for a `preview`, an `update` or `analyze`."""
    sdk = pulumi_policy.policy
    original = sdk._PolicyAnalyzerServicer

    def start(operation, config=None):
        monkeypatch.setattr(sdk, "_PolicyAnalyzerServicer", original)
        if operation != "analyze":
            monkeypatch.setenv("PULUMI_PROJECT", "shop")
            monkeypatch.setenv("PULUMI_STACK", "dev")
            monkeypatch.setenv("PULUMI_DRY_RUN", str(operation == "preview").lower())
        if gated:
            install_gate(RULES)
        servicer = sdk._PolicyAnalyzerServicer("pack", "1", make_policies(gated=gated), sdk.EnforcementLevel.ADVISORY)
        request = proto.ConfigureAnalyzerRequest()
        for name, (level, options) in (config or {}).items():
            request.policyConfig[name].enforcementLevel = getattr(proto, level.upper())
            request.policyConfig[name].properties.update(options)
        servicer.Configure(request, None)
        return Served(servicer)

    yield start
    note_secrets([])
    pulumi.runtime.reset_options(project="project", stack="stack", organization="organization")
