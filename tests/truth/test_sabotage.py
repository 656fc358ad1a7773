"""The truth test can fail: it passes a recorded answer, and fails each way to spoil that answer.

recording.json is a small run on the real CLI and the stand-ins. `python -m tests.truth.remake` records it again.
"""

from pathlib import Path

import pytest

from scripts.truth.recording import Recording
from scripts.truth.report import print_report, score

RECORDING = Path(__file__).with_name("recording.json")


@pytest.fixture
def recording():
    return Recording.from_json(RECORDING.read_text(encoding="utf-8"))


def changes(answer):
    return [*answer["resources"], *answer["related"]]


def roots(answer):
    return [each for change in changes(answer) for each in change["differences"] if each["origin"] != "follows"]


def replace_paths_by_nonsense(answer):
    for root in roots(answer):
        root["path"] = "nonsense"


def move_roots_to_another_container(answer):
    for root in roots(answer):
        root["container"] = root["container"] and "sidecar"


def swap_roots(answer):
    """Each resource upstream is blamed for another one's followers."""
    entries = [*changes(answer), *answer["services"]]
    upstream = {each["resource"] for each in answer["related"]}
    followed = sorted({urn for each in entries for urn in each["follows"]} & upstream)
    swapped = dict(zip(followed, [*followed[1:], followed[0]], strict=True))
    for entry in entries:
        entry["follows"] = [swapped.get(urn, urn) for urn in entry["follows"]]


def forget_what_follows(answer):
    for entry in [*changes(answer), *answer["services"]]:
        entry["follows"] = []


def call_edits_drift(answer):
    for root in roots(answer):
        if root["origin"] == "edit":
            root["origin"] = "drift"


def invent_drift(answer):
    answer["resources"][0]["differences"].append(roots(answer)[0] | {"path": "cpu", "origin": "drift"})


def blame_a_stranger(answer):
    answer["related"].append({"resource": "urn::stranger", "follows": [], "differences": roots(answer)[:1]})


def leave_out_edits(answer):
    for change in changes(answer):
        change["differences"] = [each for each in change["differences"] if each["origin"] != "edit"]


def name_the_next_line(answer):
    for root in roots(answer):
        if root["written_at"]:
            root["written_at"]["line"] += 1


def name_another_file(answer):
    for root in roots(answer):
        if root["written_at"]:
            root["written_at"]["file"] = "services.json"


def drop_exemptions(answer):
    for root in roots(answer):
        root["exempted"] = None


def exempt_every_service(answer):
    """As if a bystander's exemption were passed on to the root."""
    for task in answer["resources"]:
        service = task["resource"].rpartition("::")[2].partition("-")[0]
        for each in task["differences"]:
            if each["origin"] == "perpetual" and each["path"] == "environment[VALUE].value":
                each["exempted"] = {"reason": service}


def wrong(recording, *, replay=False):
    return [each for each in score(recording, replay=replay) if each.mark == "wrong"]


@pytest.mark.parametrize("replay", [False, True])
def test_the_recorded_answer_is_right(recording, replay):
    assert wrong(recording, replay=replay) == []


@pytest.mark.parametrize(
    ("sabotage", "complaint"),
    [
        (replace_paths_by_nonsense, "was not planted"),
        (move_roots_to_another_container, "was not planted"),
        (swap_roots, "was not planted"),
        (forget_what_follows, "nothing follows it"),
        (call_edits_drift, "has the origin drift, but really edit"),
        (invent_drift, "was not planted"),
        (blame_a_stranger, "for no service"),
        (leave_out_edits, "is not named"),
        (name_the_next_line, "is not written at __main__.py"),
        (name_another_file, "is not written at services.json"),
        (drop_exemptions, "lacks its exemption"),
        (exempt_every_service, "has a wrong exemption"),
    ],
)
def test_a_spoilt_answer_has_a_wrong_root(recording, sabotage, complaint):
    sabotage(recording.plain_answer)
    assert complaint in "\n".join(each.detail for each in wrong(recording) if each.question == "root")


def test_an_answer_may_name_no_line(recording):
    for root in roots(recording.plain_answer):
        root["written_at"] = None
    assert wrong(recording) == []


def test_a_needless_note_about_missing_resources_is_wrong(recording):
    recording.plain_answer["notes"].append("The preview skipped the `apply` at __main__.py:1")
    assert [each.question for each in wrong(recording)] == ["note"]


def test_a_wrong_root_misses_the_target(recording):
    assert print_report([recording])
    replace_paths_by_nonsense(recording.plain_answer)
    assert not print_report([recording])
