"""When a mandatory finding fails a run, in the standalone pack and in a user's own."""

import pytest

from ..helpers import env, web
from .served import levels, urn_of

FAULTY = [web(environment=env(("FLAG", None)))]
POLICY = "env-value-missing"
BLOCKS = [(POLICY, "MANDATORY")]


def config(level="mandatory", **options):
    # The requests hold no outputs of their own, so `read-back` has nothing true to compare.
    return {POLICY: (level, options), "read-back": ("disabled", {})}


def blocking(response):
    return [each for each in levels(response) if each[1] != "ADVISORY"]


@pytest.mark.parametrize(
    ("operation", "options", "at_the_resource", "at_the_end"),
    [
        ("update", {}, [], BLOCKS),
        ("update", {"blockDuringUpdate": True}, BLOCKS, []),
        ("update", {"blockDuringUpdate": False}, [], []),
        ("update", {"exempt": [{"resource": "api", "reason": "known"}]}, [], []),
        ("preview", {}, BLOCKS, []),
        ("preview", {"blockDuringUpdate": False}, BLOCKS, []),
        ("analyze", {}, BLOCKS, []),
        ("analyze", {"blockDuringUpdate": False}, BLOCKS, []),
    ],
)
@pytest.mark.parametrize("level", ["mandatory", "remediate"])
def test_when_a_finding_blocks(serve, level, operation, options, at_the_resource, at_the_end):
    pack = serve(operation, config(level, **options))
    assert blocking(pack.task("api", FAULTY)) == at_the_resource
    assert blocking(pack.finish()) == at_the_end


def test_an_update_is_warned_at_once(serve, capsys):
    response = serve("update", config()).task("api", FAULTY)
    said = "".join(each.message for each in response.diagnostics) + capsys.readouterr().err
    assert "(FLAG) has no value" in said
    assert "The run will fail once it has finished" in said
    assert "can't run" not in said


def test_the_failure_names_each_resource_and_its_fix(serve):
    pack = serve("update", config())
    for name in ("api", "worker"):
        pack.task(name, FAULTY)
    pack.task("clean", [web()])
    failures = pack.finish().diagnostics
    assert [each.urn for each in failures] == [urn_of("api"), urn_of("worker")]
    assert "Fix: leave the entry out" in failures[0].message
    assert "The update was completed" in failures[0].message


def test_an_advisory_policy_reports_once_and_announces_no_failure(serve):
    pack = serve("update", config("advisory"))
    [advisory] = pack.task("api", FAULTY).diagnostics
    assert "will fail" not in advisory.message
    assert levels(pack.finish()) == []
