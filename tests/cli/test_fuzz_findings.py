"""What `make fuzz` has found, each reduced to its cause."""

import pytest

from ..helpers import web
from ..pulumi_files import preview, state, step, values


def test_an_escape_code_among_a_previews_reasons_is_defused(cli):
    same = state(values(web()))
    done = cli("explain", "p.json", files={"p.json": preview(step("replace", same, same, "\x1b[2J"))})
    assert ("\\x1b" in done.out, "\x1b" in done.out) == (True, False)


@pytest.mark.parametrize("operation", ["update", "refresh", "delete"])
def test_an_unreadable_definition_is_not_checked_even_if_it_is_not_replaced(cli, operation):
    inputs = values(web(cpu="1"))
    steps = preview(step(operation, state(inputs), None if operation == "delete" else state(inputs)))
    done = cli("explain", "--full", "p.json", files={"p.json": steps})
    assert (done.code, "Not checked: api" in done.out) == (2, True)


@pytest.mark.parametrize("operation", ["create", "replace", "delete"])
def test_a_step_is_about_its_own_urn_even_if_its_state_gives_another(cli, operation):
    old, new = state(values(web())), state(values(web(cpu=1)))
    clean = step(operation, None if operation == "create" else old, None if operation == "delete" else new)
    side = "oldState" if operation == "delete" else "newState"
    edited = clean | {side: clean[side] | {"urn": "urn:pulumi:dev::shop::redacted::other"}}
    expected, done = (cli("explain", "p.json", files={"p.json": preview(each)}) for each in (clean, edited))
    assert (done.out, done.err) == (expected.out, expected.err)
