"""What a second preview and the time of the last run add to a single preview."""

import time

import pytest

from policies.diagnosis.changes import Changes
from policies.diagnosis.diagnose import diagnose
from policies.diagnosis.evidence import Live
from policies.diagnosis.examine import wants_a_second_preview
from policies.diagnosis.last_run import lacks_a_needed_time
from policies.diagnosis.request import Request
from policies.diagnosis.result import exit_code
from policies.readers import Assumptions
from policies.readers.preview import read_digest
from policies.rulekit.clock import is_clock
from policies.runner.config import parse_config

from ..pulumi_files import preview
from .previews import ask, service, task
from .test_judge import THEN, rebuilt, user

AGO = 2 * 24 * 3600 + 600  # two days and ten minutes


def with_context(context_hash):
    image, definition = rebuilt()
    plan = {image["urn"]: {"contextHash": context_hash}}
    return read_digest("p", preview(image, definition, service(definition)), Assumptions(), plan)


def test_a_rebuilt_image_is_worth_a_second_preview():
    assert wants_a_second_preview(with_context("2"), Live(), pytest.fail)


@pytest.mark.parametrize(("second_hash", "code"), [("2", 0), ("3", 1)])
def test_only_a_context_that_changes_again_is_perpetual(second_hash, code):
    request = Request(parse_config({}), pytest.fail)
    diagnosis = diagnose(with_context("2"), request, Live(again=with_context(second_hash)))
    assert exit_code(diagnosis.found, ["perpetual"]) == code


@pytest.mark.parametrize(
    ("form", "sent_later_by", "verdict"),
    [("%Y-%m-%d %H:%M", 5, "a clock"), ("%Y-%m-%d", 5, "a date"), ("%Y-%m-%d %H:%M", 3600, "edited")],
)
def test_the_time_from_an_export_tells_a_clock_from_an_edit(form, sent_later_by, verdict):
    now = time.time()
    old, new = (user(time.strftime(form, time.gmtime(each))) for each in (now - AGO, now))
    steps = [task(old, new)]
    diagnosis = ask(steps, steps, sent_at={steps[0]["urn"]: now - AGO + sent_later_by})
    assert [cause.verdict.name for cause in diagnosis.tasks[0].causes] == [verdict]


@pytest.mark.parametrize(
    ("old", "created", "is_needed"),
    [("2026-01-15 09:30", None, True), ("2026-01-15 09:30", THEN, False), ("app", None, False)],
)
def test_the_export_is_needed_only_for_a_time_that_the_preview_lacks(old, created, is_needed):
    document = read_digest("p", preview(task(user(old), user("new"), created=created)), Assumptions())
    assert lacks_a_needed_time(Changes(document).around_ecs()) is is_needed


@pytest.mark.parametrize("second", range(0, 60, 5))
def test_a_clock_by_the_minute_is_recognised_at_any_second(second):
    last_run, this_run = 1_700_000_040 + second, 1_700_003_640 + second
    old, new = (time.strftime("%Y-%m-%d %H:%M", time.gmtime(run - 10)) for run in (last_run, this_run))
    assert is_clock(old, new, last_run, this_run)
