"""What the deployed state says of a prediction, and of the next run."""

import json
from dataclasses import replace

import pytest

from policies.compare.deployed import perpetual_differences, refuted
from policies.compare.wording import stored_against_sent
from policies.model import Deployed
from policies.model.addresses import container_and_path
from policies.testing import UNKNOWN

from ..helpers import EMPTY_VALUES, env, results, task, web
from ..pulumi_files import values

SENT = web(environment=env(("A", ""), ("B", "1")))


@pytest.mark.parametrize(
    ("stored", "inputs", "is_refuted"),
    [
        (values(SENT), {}, True),
        (values(SENT | {"image": "other"}), {}, True),
        (values(SENT), {"trackLatest": False}, True),
        (values(SENT), {"trackLatest": True}, False),
        (values(web(environment=env(("B", "1")))), {}, False),
        (values(web(environment=env(("A", "x"), ("B", "1")))), {}, False),
        (values(SENT | {"name": "renamed"}), {}, False),
        ({"family": "api", "containerDefinitions": "not JSON"}, {}, False),
    ],
)
def test_a_prediction_is_refuted_only_where_ecs_stored_what_was_sent(stored, inputs, is_refuted):
    [result] = results(task(SENT, **inputs), config=EMPTY_VALUES)
    assert refuted(task(SENT, outputs=stored, **inputs), result.findings) == (
        list(result.findings) if is_refuted else []
    )


@pytest.mark.parametrize(
    ("text", "inputs"),
    [(UNKNOWN, ["containerDefinitions"]), (json.dumps([web(user="0")]), [])],
    ids=["unknown", "mended"],
)
def test_an_unknown_text_is_not_taken_for_a_mended_one(text, inputs):
    now = task(text=text, outputs=values(web(user="0")))
    differences = perpetual_differences(replace(now, deployed=Deployed(now.outputs, values(web()))))
    assert [each.input for each in differences] == inputs


@pytest.mark.parametrize(("value", "kept"), [("1", "the first"), ("2", "the second"), ("3", "number 3")])
def test_which_of_the_repeats_ecs_kept(value, kept):
    sent = web(environment=env(("A", "1"), ("A", "2"), ("A", "3")))
    differences = perpetual_differences(task(sent, outputs=values(web(environment=env(("A", value))))))
    assert {stored_against_sent(each, container_and_path(each.address)[1]) for each in differences} == {
        f"the program sends `environment[A]` more than once; ECS kept {kept} of them"
    }
