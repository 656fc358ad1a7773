"""A string that holds the placeholder is unknown. Every check that does not need it runs, and none guesses."""

import json
import random

import pytest

from policies import testing
from policies.compare.resources import compare_resources
from policies.jsontext.placeholders import IN_PREVIEWS, PLACEHOLDER

from ..generators import shaped
from ..helpers import env, found, task, web
from ..rules.test_registration_errors import ACCEPTED

P = PLACEHOLDER


def levels(*containers, config=None, **inputs):
    mock = testing.task_definition(list(containers), **inputs)
    return [(each.policy, each.level) for each in testing.check(mock, config=config)]


def with_placeholders(value, rng):
    if isinstance(value, dict):
        return {key: with_placeholders(item, rng) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [with_placeholders(item, rng) for item in value]
    return rng.choice([P, f"a/{P}:1"]) if isinstance(value, str) and rng.random() < 0.4 else value


@pytest.mark.parametrize("seed", range(3))
def test_a_placeholder_never_adds_a_finding(seed):
    rng, compared = random.Random(seed), 0
    clean = [resource for resource in ACCEPTED if resource.file.holds == "everything"] * 5
    for resource in clean + [task(*shaped(rng, noise=0)) for _ in range(100)]:
        inputs = {**resource.inputs, "containerDefinitions": json.loads(resource.inputs["containerDefinitions"])}
        inputs = with_placeholders(inputs, rng)
        changed = task(*inputs.pop("containerDefinitions"), **inputs).with_placeholders(IN_PREVIEWS)
        before, after = ({policy for policy, _ in found(each)} for each in (resource, changed))
        # A fault that `container-schema` reports hides others, and a placeholder may hide that fault.
        assert after <= before or "container-schema" in before
        compared += P in str(changed.inputs) and "container-schema" not in before
    assert compared > 50


@pytest.mark.parametrize(
    "fields",
    [
        {"environment": env((P, "1"), (P, "2"))},
        {"secrets": [{"name": P, "valueFrom": P}], "environment": env((P, P))},
        {"dockerLabels": {P: "1", f"{P} ": "2"}},
        {"memory": P, "healthCheck": P, "portMappings": [P, {"containerPort": P, "protocol": P}]},
        {"name": P, "dependsOn": [{"containerName": "other", "condition": "START"}]},
        {"firelensConfiguration": {"type": P}, "user": P, "logConfiguration": {"logDriver": P}},
    ],
)
def test_nothing_is_guessed(fields):
    assert levels(web(**fields), config={"all": "mandatory"}) == []


@pytest.mark.parametrize(
    ("fields", "policy"),
    [
        ({"environment": env(("A", P), ("B", None))}, "env-value-missing"),
        ({"environment": env((P, None))}, "env-value-missing"),
        ({"environment": env(("A", P), ("A", P))}, "env-name-duplicate"),
        ({"name": P, "memory": None}, "registration-errors"),
        ({"secrets": [{"name": "A", "valueFrom": P}]}, "registration-errors"),
        ({"healthCheck": {"command": ["CMD", P]}}, "health-check-defaults"),
        ({"cpu": "1"}, "container-schema"),
    ],
)
def test_what_does_not_need_the_unknown_is_checked(fields, policy):
    assert [name for name, _ in levels(web(image=P, **fields))] == [policy]


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([("A", P), ("A", P)], ["advisory"]),
        ([("A", "1"), ("A", P)], ["advisory"]),
        ([("A", "1"), ("A", "1"), (P, "2")], ["advisory"]),
        ([("A", None), (P, "2")], ["advisory"]),
        ([("A", "1"), ("A", "2"), ("A", P)], ["mandatory"] * 2),
        ([("A", None), ("A", P)], ["mandatory"]),
    ],
)
def test_nothing_is_remediated_on_a_guess_and_nothing_blocks_for_want_of_it(pairs, expected):
    mock = testing.task_definition([web(environment=env(*pairs))])
    assert testing.remediate(mock) == mock.inputs
    assert [each.level for each in testing.check(mock, config={"all": "remediate"})] == expected


def test_a_certain_remediation_keeps_the_placeholder():
    mock = testing.task_definition([web(image=P, environment=env(("A", None), ("B", P)))])
    assert json.loads(testing.remediate(mock)["containerDefinitions"]) == [web(image=P, environment=env(("B", P)))]


@pytest.mark.parametrize("text", [P, f'[{{"name": "web", "image": "a", "memory": {P}}}]'])
def test_a_placeholder_outside_a_string_makes_the_whole_text_unknown(text):
    assert [each.policy for each in testing.check(testing.task_definition(text))] == ["definition-known"]


def test_other_inputs_may_hold_it_too():
    assert levels(web(), family=P, cpu=P) == testing.check(testing.service(task_definition=P)) == []


@pytest.mark.parametrize(
    ("sent", "paths"),
    [
        ({"image": f"ng{P}x", "command": ["a", P]}, []),
        ({"image": f"other/{P}"}, ["image"]),
        ({"image": f"ngi{P}inx"}, ["image"]),
        ({"environment": env((P, P))}, []),
        ({"name": P, "image": "other"}, []),
        ({"command": ["b", P]}, ["command"]),
        ({"environment": env(("A", "1"), ("B", P))}, ["environment"]),
    ],
)
def test_only_the_text_beside_it_can_differ(sent, paths):
    stored = web(environment=env(("A", "1")), command=["a", "b"])
    differences = compare_resources(task(stored), task(stored | sent).with_placeholders(IN_PREVIEWS)).differences
    assert [difference.address[1] for difference in differences] == paths
