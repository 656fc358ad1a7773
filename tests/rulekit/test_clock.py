"""Finding times in text, and telling a clock from an edit."""

import time

import pytest

from policies.rulekit.clock import is_calendar, is_clock, times_in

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
    assert is_clock(old, new, MOMENT, None) is is_a_clock


NEXT_DAY = MOMENT + 86400


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("1073741824", "2147483648", None),
        (f"{EARLY} 1073741824", f"{EARLY} 2147483648", None),
        (EARLY, "2030-01-01T00:00:00Z", is_clock),
        ("2020-01-01T00:00:00Z", "2026-01-16T09:30:40Z", is_clock),
        ("v-202601150930", "v-202601160930", is_clock),
        ("2026-01-15 09:29", "2026-01-16 09:30", is_clock),
        ("2026-01-15 09:30", "2026-01-17 09:30", None),
        ("123456789012", "210987654321", None),
        ("app:2026-01-15", "app:2026-01-16", is_calendar),
        ("app:2026-01-14", "app:2026-01-16", None),
    ],
)
def test_a_time_must_match_a_run(old, new, kind):
    assert next((test for test in (is_clock, is_calendar) if test(old, new, MOMENT, NEXT_DAY)), None) is kind
