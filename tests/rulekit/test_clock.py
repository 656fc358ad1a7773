"""Finding times in text, and telling a clock from an edit."""

import time

import pytest

from policies.rulekit.clock import differ_only_in_time, times_in

MOMENT = 1768469415  # 2026-01-15T09:30:15Z
EARLY, LATE = "2026-01-15T09:30:15Z", "2026-01-15T09:31:00Z"


@pytest.fixture
def two_hours_east(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-2")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("two_hours_east")
@pytest.mark.parametrize(
    ("text", "moments"),
    [
        (EARLY, [MOMENT]),
        ("2026-01-15T22:15:15+12:45", [MOMENT]),
        ("2026-01-15T04:30:15-0500", [MOMENT]),
        ("2026-01-15 09:30:15", [MOMENT, MOMENT - 7200]),
        (f"2026-02-30T09:30:15Z {MOMENT}000 {LATE}", [MOMENT, MOMENT + 45]),
    ],
)
def test_times_in(text, moments):
    assert list(times_in(text)) == moments


@pytest.mark.parametrize(
    ("old", "new", "is_a_clock"),
    [
        ({"at": EARLY, "by": "ci"}, {"by": "ci", "at": LATE}, True),
        ([EARLY, "a"], [LATE, "b"], False),
        ([EARLY], [EARLY], False),
        ([EARLY], [LATE, "a"], False),
        ({"at": EARLY}, {"on": LATE}, False),
        ({"at": EARLY}, None, False),
    ],
)
def test_a_clock_changes_nothing_but_times(old, new, is_a_clock):
    assert differ_only_in_time(old, new) is is_a_clock
