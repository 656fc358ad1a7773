"""Scores whether `why` is right that a service's resources change on every run. The journal of ECS is the truth."""

from collections.abc import Iterator

from standin.account import Values

from .answers import Answer
from .doubts import is_undecidable
from .recording import Recording, group_by_service
from .scores import Score
from .services import Service

_CHANGES_IN_ECS = {"registered", "tagged", "created service", "updated service", "deleted service"}


def score_verdicts(recording: Recording, *, replay: bool) -> Iterator[Score]:
    answer = Answer(recording.answer(replay=replay))
    second_deployment = [each for each in recording.journals["after"] if each["event"] in _CHANGES_IN_ECS]
    changed_again = group_by_service(second_deployment, "subject")
    for service in recording.services:
        said = _read_verdict(answer, service)
        happens = bool(changed_again[service.name])
        is_marked = is_undecidable(service, recording, replay=replay)
        if said is None:
            yield Score("verdict", service, "undecidable" if is_marked else "undecided")
        elif said != happens:
            yield Score("verdict", service, "wrong", f"it {'does' if happens else 'does not'} change on every run")
        elif is_marked:
            yield Score("verdict", service, "wrong", "no preview can show that")
        else:
            yield Score("verdict", service, "right")


def _read_verdict(answer: Answer, service: Service) -> bool | None:
    """Returns whether the answer says that the service changes on every run, or None if it leaves that open."""
    origins = {blame.difference["origin"] for blame in answer.list_blames(service)}
    findings = answer.findings[service.name]
    if "perpetual" in origins or any(each["level"] == "mandatory" for each in findings):
        return True
    if service.is_left_out and answer.says_resources_are_missing:
        return None
    entries = [*answer.own_changes[service.name], *findings, *answer.outcomes[service.name]]
    return None if None in origins or any(map(_voices_a_doubt, entries)) else False


def _voices_a_doubt(entry: Values) -> bool:
    is_unseen = entry.get("checked") is False and entry["operation"] in ("create", "replace")
    may_fail_again = any(each["kind"] == "not-live" for each in entry.get("warnings", ()))
    return is_unseen or may_fail_again or "in a replay" in entry.get("message", "")
