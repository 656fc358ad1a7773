"""A small run of `make truth`."""

import pytest

from scripts.truth.report import score
from scripts.truth.run import record


@pytest.mark.parametrize(
    ("family", "mode", "size", "share_right"),
    [
        ("basic", "refresh", 60, 0.8),
        ("basic", "saved refresh", 60, 0.8),
        ("tangled", "plain", 21, 0.8),
        ("context", "plain", 12, 0.6),
        ("apply", "plain", 12, 0.3),  # a preview shows little of what a skipped callback makes
    ],
)
def test_why_agrees_with_what_was_planted_and_what_happens(tmp_path, family, mode, size, share_right):
    recording = record(tmp_path, mode, size, mode, family)
    scores = [each for replay in (False, True) for each in score(recording, replay=replay)]
    assert [each for each in scores if each.mark == "wrong"] == []
    assert sum(each.mark == "right" for each in scores) > share_right * len(scores)
