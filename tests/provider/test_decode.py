"""The text is read as the provider reads it."""

import pytest

from policies.provider.versions import Version, provider_version

from ..helpers import BUILDS, found, raw, rows, task, thawed, web


def without_zeros(value):
    """Builds differ on whether they send `cpu: 0`; it means the same."""
    return [{key: item for key, item in container.items() if (key, item) != ("cpu", 0)} for container in value]


@pytest.mark.parametrize("row", rows("provider-parsing"))
def test_agrees_with_every_measured_build(row):
    for build, version in BUILDS.items():
        resource = task(text=row["sent"], version=version)
        definition = resource.decoded
        if row["results"][build].startswith("error") or row["id"] == "trailing-second-array":
            assert "container-schema" in dict(found(resource)), build
        else:
            assert not definition.unreadable, build
            assert "type" not in {violation.keyword for violation in definition.violations}, build
            assert without_zeros(thawed(definition.sent)) == without_zeros(row["wire"][build]), build


# Each was measured on provider 6.46.0.
@pytest.mark.parametrize(
    ("members", "sent"),
    [
        ('"links": ["a"], "links": [null]', {"links": ["a"]}),
        ('"dockerLabels": {"a": "1", "a": null}', {"dockerLabels": {"a": ""}}),
        (
            '"environment": [{"value": "1"}], "environment": [], "environment": [{"name": "D"}]',
            {"environment": [{"name": "D"}]},
        ),
        (
            '"environment": [{}, {"value": "2"}], "environment": [{"name": "C"}], "environment": [{}, {"name": "D"}]',
            {"environment": [{"name": "C"}, {"name": "D", "value": "2"}]},
        ),
        ('"portMappings": [{"protocol": "udp", "protocol": null}]', {"portMappings": [{"protocol": "udp"}]}),
        ('"ulimits": [{"name": "", "softLimit": 0, "hardLimit": 0}]', {"ulimits": []}),
        ('"l\u0131nks": ["a"], "ho\ufb06name": "x"', {}),
    ],
)
def test_corners_of_gos_decoder(members, sent):
    assert thawed(task(text=raw(members)).decoded.sent) == [web(**sent)]


def test_a_later_value_does_not_mend_a_wrong_type():
    assert ("container-schema", "cpu") in found(task(text=raw('"cpu": "x", "cpu": 1')))


def test_findings_point_at_what_was_written():
    resource = task(web(Environment=[None, {}, {"NAME": "A", "Value": None}]))
    assert found(resource) == [("env-value-missing", "Environment[2].Value")]


def test_a_definition_is_immutable_and_parsed_once():
    definition = task(web()).decoded
    assert task(web()).decoded is definition
    with pytest.raises(TypeError):
        definition.sent[0]["name"] = "other"


@pytest.mark.parametrize(
    ("stated", "urn", "expected"),
    [
        ("6.42.1", "", Version(6, 42, 1)),
        ("v7.1.0-alpha.1", "", Version(7, 1, 0)),
        (None, "urn:pulumi:dev::p::pulumi:providers:aws::default_7_51_1", Version(7, 51, 1)),
        ("latest", "urn:pulumi:dev::p::pulumi:providers:aws::mine", None),
    ],
)
def test_provider_version(stated, urn, expected):
    assert provider_version(stated, urn) == expected
