"""A small run of `make truth`."""

import pytest

from scripts.truth.__main__ import scores
from scripts.truth.run import record


@pytest.mark.parametrize("mode", ["refresh", "saved refresh"])
def test_why_agrees_with_what_the_next_deployments_do(tmp_path, mode):
    recording = record(tmp_path, mode, 60, mode)
    found = [score for replay in (False, True) for score in scores(recording, replay=replay)]
    assert [score for score in found if score.mark == "wrong"] == []
    assert sum(score.mark == "right" for score in found) > 0.8 * len(found)
