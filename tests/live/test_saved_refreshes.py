"""Which resources a saved refresh has rewritten."""

from policies.live.saved_refreshes import rewritten_by, since_the_last_update


def at(minute):
    return f"2026-01-15T09:{minute}:00Z"


def run(kind, minute, result="succeeded"):
    return {"kind": kind, "result": result, "startTime": at(minute), "endTime": at(minute + 1)}


def test_only_a_refresh_since_the_last_good_update_counts():
    history = [run("update", 50, "failed"), run("refresh", 40), run("update", 30), run("refresh", 20)]
    states = [{"urn": str(minute), "created": at(10), "modified": at(minute)} for minute in (10, 20, 30, 40, 50)]
    assert rewritten_by(since_the_last_update(history), states) == {"40"}
