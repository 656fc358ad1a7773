"""Which resources a saved refresh has rewritten."""

import pytest

from policies.live.saved_refreshes import find_perhaps_rewritten, find_rewritten, find_unrepaired

NEW_CLI = {"pulumi.version": "v3.260.0", "pulumi.flag.yes": "true"}


def at(minute):
    return f"2026-01-15T09:{minute}:00Z"


def run(kind, minute, result="succeeded", environment=NEW_CLI, **counts):
    times = {"startTime": at(minute), "endTime": at(minute + 1)}
    return {"kind": kind, "result": result, "environment": environment, "resourceChanges": counts, **times}


STATES = [{"urn": str(minute), "created": at(10), "modified": at(minute)} for minute in (10, 20, 30, 40, 50)]


def test_only_a_refresh_since_the_last_good_update_counts():
    history = [run("update", 50, "failed"), run("refresh", 40), run("update", 30), run("refresh", 20)]
    assert find_rewritten(find_unrepaired(history), STATES) == {"40"}


@pytest.mark.parametrize(
    "environment",
    [*(NEW_CLI | {f"pulumi.flag.{flag}": "set"} for flag in ("target", "target-replace", "exclude")), {}],
    ids=["target", "target-replace", "exclude", "an older CLI"],
)
def test_an_update_that_may_have_targets_repairs_only_what_it_modified(environment):
    history = [run("update", 30, environment=environment), run("refresh", 20)]
    assert find_rewritten(find_unrepaired(history), STATES) == {"20"}


@pytest.mark.parametrize(("created", "is_missing"), [(0, True), (1, True), (2, False)])
def test_what_a_refresh_deleted_is_missing_until_as_much_is_created(created, is_missing):
    history = [run("update", 30, environment={}, create=created), run("refresh", 20, delete=2)]
    assert [each.deleted_something for each in find_unrepaired(history)] == [is_missing]


def test_without_a_history_each_modified_state_may_be_rewritten():
    assert find_perhaps_rewritten(STATES) == {"20", "30", "40", "50"}
