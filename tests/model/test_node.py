"""What a rule can rely on when it reads a resource."""

import pytest

from policies.compare.inputs import as_compared
from policies.compare.resources import compare_resources
from policies.model import Named, Opaque

from ..helpers import task, web


@pytest.mark.parametrize(
    ("value", "number"), [(21, 21), (21.0, 21), (0.0, 0), (1.5, None), (True, None), ("21", None), (1e400, None)]
)
def test_a_whole_number_may_arrive_as_a_float(value, number):
    assert repr(task(ephemeralStorage={"sizeInGib": value})["ephemeralStorage"]["sizeInGib"].number) == repr(number)


@pytest.mark.parametrize(
    ("name", "entries", "field"),
    [
        ("volumes", [{"name": "logs"}, {"name": "data", "hostPath": "/a"}], "hostPath"),
        ("placementConstraints", [{"type": "memberOf"}, {"type": "memberOf", "expression": "a"}], "expression"),
    ],
)
def test_a_place_among_the_inputs_is_named_as_the_comparison_names_it(name, entries, field):
    sent = task(web(), **{name: entries})
    stored = task(web(), **{name: [entries[0], {**entries[1], field: "other"}]})
    [difference] = compare_resources(stored, sent).differences
    assert as_compared(list(sent[name])[1][field].named_address) == difference.address


def test_entries_that_are_not_sent_are_not_counted():
    resource = task(web(portMappings=[{}, {"containerPort": 1}, None, {"containerPort": 2}]))
    assert resource.at((0, "portMappings", 3)).named_address == (Named("web"), "portMappings", 1)


def test_an_edit_outside_the_text_is_refused():
    with pytest.raises(NotImplementedError, match="`cpu` cannot be edited"):
        task(web(), cpu="1 vCPU")["cpu"].set("1024", safe=True)


@pytest.mark.parametrize("value", list(Opaque))
def test_what_cannot_be_read_is_neither_absent_nor_known(value):
    node = task(volumes=value)["volumes"]
    assert (node.absent, node.known, node.is_set, node["name"].value, list(node)) == (False, False, False, value, [])
