"""What the pack says, and does not record as passed, when it cannot read a definition."""

import json

import pytest

from policies.model import TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING
from policies.pack import adapter
from policies.rules import RULES

from ..helpers import web
from .served import levels, not_applicable

AWSX = "awsx:ecs:FargateService$awsx:ecs:FargateTaskDefinition$"
ON_TASKS = {rule.name for rule in RULES if TASK_DEFINITION in rule.types and rule.level != "disabled"}


def message(pack):
    [diagnostic] = pack.finish().diagnostics
    return diagnostic.message.partition("\n")[2]


def test_one_message_for_the_stack(serve):
    pack = serve("preview")
    for name in ("worker", "zeta", "api", "Mailer", "xray"):
        assert levels(pack.task(name, UNKNOWN_STRING, AWSX)) == []
    for name in "abc":
        pack.task(name, [web()])
    assert message(pack) == (
        "5 of 8 task definitions were not checked, because they hold values that only `pulumi up` gives: api, Mailer, "
        "worker and 2 more. The update will check them. To check them now, run `ecs-diff-guard why`, or call "
        "`previewAwsxContainers()` once before the first awsx component. The helpers are in the package "
        "ecs-diff-guard, for TypeScript and, in snake case, for Python."
    )


@pytest.mark.parametrize(
    ("parents", "cures"),
    [([""], ["previewable"]), ([AWSX], ["previewAwsx"]), (["", AWSX], ["previewAwsx", "previewable"])],
)
def test_the_cure_fits_the_definitions(serve, parents, cures):
    pack = serve("preview")
    for index, parent in enumerate(parents):
        pack.task(f"task{index}", UNKNOWN_STRING, parent)
    said = message(pack)
    assert [cure for cure in ("previewAwsx", "previewable") if cure in said] == cures


def test_a_hidden_definition_is_not_said_to_be_unknown(serve):
    pack = serve("analyze", {"read-back": ("disabled", {})})
    pack.task("api", "[secret]")
    assert message(pack).startswith("1 of 1 task definition was not checked, because it holds a secret")


def test_an_exempt_definition_is_left_out(serve):
    pack = serve("preview", {"definition-known": ("advisory", {"exempt": [{"resource": "old-*", "reason": "known"}]})})
    pack.task("old-api", UNKNOWN_STRING)
    assert levels(pack.finish()) == []
    pack.task("worker", UNKNOWN_STRING)
    assert "gives: worker. The update will check it." in message(pack)


def test_the_message_never_blocks(serve):
    pack = serve("preview", {"definition-known": ("mandatory", {})})
    pack.task("api", UNKNOWN_STRING)
    assert levels(pack.finish()) == [("definition-known", "ADVISORY")]


@pytest.mark.parametrize("text", [UNKNOWN_STRING, "[secret]"])
def test_only_policies_that_need_no_containers_pass_an_unread_definition(serve, text):
    passed = ON_TASKS - not_applicable(serve("preview").task("api", text))
    assert passed == {"task-size-units", "empty-inputs", "ignore-changes"}


def test_a_definition_that_was_read_passes(serve):
    unjudged = ON_TASKS & not_applicable(serve("preview").task("api", json.dumps([web()])))
    assert unjudged == {"definition-known", "read-back", "ignored-edits"}  # these judge the stack


def test_a_finding_in_another_input_is_still_reported(serve):
    response = serve("preview").task("api", UNKNOWN_STRING, requiresCompatibilities=["FARGATE"], networkMode="bridge")
    assert levels(response) == [("registration-errors", "ADVISORY")]
    assert "registration-errors" not in not_applicable(response)


def test_a_rule_that_crashed_is_not_recorded_as_passed(serve, monkeypatch):
    monkeypatch.setattr(adapter, "warn", lambda _: None)
    monkeypatch.setattr("policies.runner.run._run_rule", lambda *_: 1 / 0)
    assert ON_TASKS - not_applicable(serve("preview").task("api", [web()])) == set()
