"""The text is read as the provider reads it."""

import json
import random
from collections import Counter

import pytest

from policies.ecs.quick_check import quick_check
from policies.ecs.schema import _validator
from policies.ecs.shapes import CONTAINERS, SCHEMA
from policies.provider.versions import Version, provider_version

from .generators import shaped
from .helpers import BUILDS, found, message, raw, results, rows, task, thawed, web


def without_zeros(value):
    """Builds differ on whether they send `cpu: 0`; it means the same."""
    return [{key: item for key, item in container.items() if (key, item) != ("cpu", 0)} for container in value]


@pytest.mark.parametrize("row", rows("provider-parsing"))
def test_agrees_with_every_measured_build(row):
    for build, version in BUILDS.items():
        resource = task(text=row["sent"], version=version)
        definition = resource.definition
        if row["results"][build].startswith("error") or row["id"] == "trailing-second-array":
            assert "container-schema" in dict(found(resource)), build
        else:
            assert not definition.unreadable, build
            assert "type" not in {violation.keyword for violation in definition.violations}, build
            assert without_zeros(thawed(definition.containers)) == without_zeros(row["wire"][build]), build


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
    assert thawed(task(text=raw(members)).definition.containers) == [web(**sent)]


def test_a_later_value_does_not_mend_a_wrong_type():
    assert ("container-schema", "cpu") in found(task(text=raw('"cpu": "x", "cpu": 1')))


def test_findings_point_at_what_was_written():
    resource = task(web(Environment=[None, {}, {"NAME": "A", "Value": None}]))
    assert found(resource) == [("env-value-missing", "Environment[2].Value")]


def test_a_definition_is_immutable_and_parsed_once():
    definition = task(web()).definition
    assert task(web()).definition is definition
    with pytest.raises(TypeError):
        definition.containers[0]["name"] = "other"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[\n  {"name": "a",}\n]', "a trailing comma, at line 2, column 15"),
        ('[\r\n// note\r\n{"name": "a"}]', "a comment, at line 2, column 1"),
        ('[{"cpu": ${cpu}}]', "an unquoted template placeholder, at line 1, column 10"),
        ('[{"cpu": {{cpu}}}]', "an unquoted template placeholder, at line 1, column 10"),
        ('[{"name": "NaN", "cpu": NaN}]', "NaN or Infinity, which JSON does not have, at line 1, column 25"),
        ("[{'name': 'a'}]", "a quote other than a plain double quote, at line 1, column 3"),
        ("\ufeff[]", "a byte-order mark"),
        ('[{"name": "a"', "it ends too early, at line 1, column 14"),
        ('[{"name": "a}]', "a string that is never closed"),
        ("[][]", "more text after the end"),
        ("Calling __str__ on an Output[T] is not supported.", "a Pulumi Output"),
        (" ", "is empty"),
        ("null", "is not a list of containers"),
        (json.dumps(web()), "is one object"),
        (json.dumps({"family": "a", "containerDefinitions": [web()]}), "this is a whole task definition"),
        (json.dumps([{"family": "a", "ContainerDefinitions": [web()]}]), "this is a whole task definition"),
        (json.dumps(json.dumps([web()])), "this was encoded twice"),
        ("[{}]", "the container has no `name` or `image`"),
        pytest.param("[" * 100_000, "nested deeper than 64 levels, at line 1, column 65", id="deep"),
        pytest.param(raw(f'"user": "{"é" * 600_000}"'), "larger than 1 MiB", id="large"),
        pytest.param(raw('"cpu": ' + "9" * 9000), "cpu is too large", id="long-number"),
        pytest.param("[" + "1," * 400_000 + "1]", "more than 10,000 places", id="all-wrong"),
    ],
)
def test_bad_text_gets_one_finding_that_names_the_mistake(text, words):
    [result] = results(task(text=text))
    assert (result.rule.name, len(result.findings)) == ("container-schema", 1)
    assert words in message(task(text=text))


def test_brackets_in_strings_are_not_nesting():
    assert found(task(web(command=['\\"' + "[" * 200]))) == []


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


def test_the_quick_check_agrees_with_jsonschema():
    rng, verdicts = random.Random(0), Counter()
    quick = quick_check(SCHEMA)
    for _ in range(450):
        container = shaped(rng, CONTAINERS.item, noise=0.1)
        # One field at a time, or nearly every case would hold some fault.
        for key, value in container.items() if isinstance(container, dict) else ():
            containers = task(web() | {key: value}).definition.containers
            assert quick(containers) == _validator().is_valid(containers), (key, value)
            verdicts[quick(containers)] += 1
    assert min(verdicts[True], verdicts[False]) > 500
    assert not quick_check({"type": "string", "maxLength": 9})("a")
