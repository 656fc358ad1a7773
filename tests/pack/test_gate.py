"""The gate, in front of the real SDK's servicer."""

import pulumi_policy.policy
import pytest
from pulumi.runtime import proto

from policies.model import TASK_DEFINITION
from policies.pack import all_policies, standalone
from policies.pack.gate import install_gate
from policies.rules import RULES

EMPTY_ASSET = {"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17"}


@pytest.fixture
def servicer(monkeypatch):
    """Makes the SDK's servicer, and undoes the gate afterwards."""
    sdk = pulumi_policy.policy
    monkeypatch.setattr(sdk, "_PolicyAnalyzerServicer", sdk._PolicyAnalyzerServicer)
    return lambda: sdk._PolicyAnalyzerServicer("pack", "1", all_policies(), sdk.EnforcementLevel.ADVISORY)


def request(type_):
    made = proto.AnalyzeRequest(type=type_, name="thing")
    made.properties.update({"source": EMPTY_ASSET})
    return made


def test_a_users_own_pack_gets_no_gate(servicer):
    with pytest.raises(AssertionError, match="Invalid asset"):
        servicer().Analyze(request("aws:s3/bucketObject:BucketObject"), None)


def test_other_resources_are_never_deserialised(servicer, capsys):
    assert install_gate(RULES)
    assert not servicer().Analyze(request("aws:s3/bucketObject:BucketObject"), None).diagnostics
    assert not servicer().Remediate(request("aws:s3/bucketObject:BucketObject"), None).remediations
    assert capsys.readouterr().err == ""


def test_a_crash_in_the_sdk_is_a_warning(servicer, capsys):
    install_gate(RULES)
    assert not servicer().Analyze(request(TASK_DEFINITION), None).diagnostics
    assert "The policy SDK failed with AssertionError on thing" in capsys.readouterr().err


@pytest.mark.parametrize("gated", [True, False])
@pytest.mark.parametrize(
    ("type_", "inputs", "applying"),
    [
        ("aws:s3/bucket:Bucket", {"bucket": "a"}, set()),
        ("aws:servicediscovery/service:Service", {"name": "a"}, {"cloud-map-health-check"}),
        (TASK_DEFINITION, {}, set()),  # from `.get()`, under `pulumi policy analyze`
    ],
)
def test_a_policy_that_does_not_apply_says_so(servicer, gated, type_, inputs, applying):
    if gated:
        install_gate(RULES)
    made = proto.AnalyzeRequest(type=type_, name="thing")
    made.properties.update(inputs)
    response = servicer().Analyze(made, None)
    listed = sorted(each.policy_name for each in response.not_applicable)
    off = {"env-value-empty"} if not gated or type_ == TASK_DEFINITION else set()  # the SDK does not list it
    assert (listed, list(response.diagnostics)) == (sorted({rule.name for rule in RULES} - applying - off), [])


def test_without_the_gate_the_pack_says_so_once_and_still_serves(monkeypatch):
    said, served = [], []
    monkeypatch.delattr(pulumi_policy.policy, "_PolicyAnalyzerServicer")
    monkeypatch.setattr(standalone, "warn", said.append)
    monkeypatch.setattr(standalone, "PolicyPack", lambda name, policies, **_: served.extend(policies))
    standalone.serve()
    assert (["cannot filter" in message for message in said], len(served)) == ([True], len(RULES))
