"""Equal text in two resources is a flow only where programs pass that input on."""

import pytest

from policies.diagnosis.flows import stands_in
from policies.diagnosis.result import exit_code
from policies.model.opaque import UNKNOWN_STRING
from policies.model.resource_types import IMAGE

from ..helpers import env, web
from ..pulumi_files import values
from .previews import COMMAND, PARAMETER, PLAIN, ROLE, UNKNOWN_TEXT, ask, change, service, task
from .test_judge import LOG_GROUP, roots

VARIABLE = "environment[THEME].value"
EXEMPT_THE_SOURCE = {"changing-values": {"exempt": [{"resource": "source", "reason": "meant"}]}}


def themed(text):
    return values(web(environment=env(("THEME", text))))


def steps(place, upstream, variable, type_=LOG_GROUP, old_variable="start"):
    """The value at `place` goes from `start` to `upstream`, and a variable of a dependent task to `variable`."""

    def inputs(value):
        for key in reversed(place.split(".")):
            value = {key: value}
        return value

    source = change("source", inputs("start"), inputs(upstream), type_)
    definition = task(themed(old_variable), themed(variable), source)
    return [source, definition, service(definition)]


@pytest.mark.parametrize("place", ["tags.tier", "description"])
@pytest.mark.parametrize("variable", ["marigold", "gold", "rose-gold"])
def test_a_tag_or_a_description_never_flows(place, variable):
    assert roots(ask(steps(place, "gold", variable))) == [("api", VARIABLE, "edit")]


def test_a_name_inside_a_longer_word_does_not_flow():
    assert roots(ask(steps("name", "gold", "marigold"))) == [("api", VARIABLE, "edit")]


def test_a_changing_tag_does_not_make_an_edit_perpetual():
    diagnosis = ask(steps("tags.run", "gold", "a gold ring"), steps("tags.run", "iron", "a gold ring"))
    assert roots(diagnosis) == [("api", VARIABLE, "edit")]


@pytest.mark.parametrize(
    ("place", "type_"), [("name", LOG_GROUP), ("value", PARAMETER), ("tags", IMAGE), ("bucket", "aws:s3/bucket:Bucket")]
)
def test_a_value_that_is_passed_on_has_one_root(place, type_):
    diagnosis = ask(*(steps(place, each, f"at/{each}", type_, "at/start") for each in ("gold", "iron")))
    assert roots(diagnosis) == [("source", place, "perpetual")]


@pytest.mark.parametrize(
    ("place", "own_parts", "code"),
    [("name", ("", ""), 0), ("name", ("-1", "-2"), 1), ("tags.run", ("", ""), 1), ("kmsKeyId", ("", ""), 1)],
)
def test_an_exemption_covers_only_what_flows(place, own_parts, code):
    previews = (steps(place, each, each + own) for each, own in zip(("gold", "iron"), own_parts, strict=True))
    assert exit_code(ask(*previews, config=EXEMPT_THE_SOURCE).found, ["perpetual"]) == code


def test_an_edit_beside_a_name_that_flows_is_a_root_too():
    assert roots(ask(steps("name", "gold", "gold/new", old_variable="start/old"))) == [
        ("api", VARIABLE, "edit"),
        ("source", "name", "edit"),
    ]


def test_in_doubt_both_changes_are_problems():
    assert roots(ask(*(steps("stdin", each, each, COMMAND) for each in ("gold", "iron")))) == [
        ("api", VARIABLE, "perpetual"),
        ("source", "stdin", None),
    ]


def test_an_old_description_does_not_explain_an_unknown_text():
    role = change("role", {"description": "start"}, {"description": "gold"}, ROLE)
    command = change("command", {"stdin": "1"}, {"stdin": "2"}, outputs={"stdout": "encoded later"})
    assert roots(ask([role, command, task(themed("start"), UNKNOWN_TEXT, role, command)])) == [
        ("command", "stdin", "edit")
    ]


def test_an_edited_trigger_does_not_follow_a_resource_that_another_trigger_uses():
    role = change("role", {"path": "/"}, {"path": "/a/"}, ROLE, {"arn": "arn:role"}, "replace")
    old, new = ({"triggers": {"role": a, "own": b}} for a, b in (("arn:role", "1"), (UNKNOWN_STRING, "2")))
    updated = service(task(PLAIN, PLAIN), old, new, triggers=[role])
    updated["detailedDiff"] = {"triggers.role": {}, "triggers.own": {}}
    assert sorted(roots(ask([role, updated]))) == [("role", "path", "edit"), ("svc", "triggers.own", "edit")]


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("gold", "marigold gold", True),
        ("gold", "golden", False),
        ("gold", "égold", False),
        ("/ecs/api", "logs/ecs/api:*", True),
        ("v1", "v1", True),
        ("v1", "app:v1", False),
        ("", "", False),
    ],
)
def test_only_a_whole_value_stands_in_a_text(value, text, expected):
    assert stands_in(value, [text]) is expected
