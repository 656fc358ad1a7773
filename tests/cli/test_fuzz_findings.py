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
