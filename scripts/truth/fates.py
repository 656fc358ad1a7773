"""Scores each service's fate, `every_run` and warnings. The journal of ECS is the truth."""

from collections.abc import Iterator

from standin.account import Values

from .answers import Answer
from .doubts import is_in_doubt, may_only_seem_deleted
from .recording import Recording, group_by_service, name_in
from .scores import Score, compare
from .services import Service

_SERVICE_EVENTS = {"created service", "deleted service", "updated service", "started tasks"}
# In these places a resource upstream is replaced, and its output may come back as it was.
_MAY_STAY = ("secret, by its version's arn", "image's provider")


def score_fates(recording: Recording, *, replay: bool) -> Iterator[Score]:
    answer = Answer(recording.answer(replay=replay))
    journals = {run: group_by_service(events, "subject") for run, events in recording.journals.items()}
    for service in recording.services:
        history = _History({run: events[service.name] for run, events in journals.items()})
        outcomes = answer.outcomes[service.name]
        missing = history.list_changed_services() - {name_in(each["resource"]) for each in outcomes}
        if missing and service.is_left_out and answer.says_resources_are_missing:
            yield Score("fate", service, "undecidable")
        elif missing:
            yield Score("fate", service, "wrong", f"{sorted(missing)} is not listed")
        for outcome in outcomes:
            yield _score_fate(outcome, service, history, recording)
            yield _score_every_run(outcome, service, history, recording, replay=replay)
            yield _score_warnings(outcome, service, history, recording)


def score_note(recording: Recording, *, replay: bool) -> Iterator[Score]:
    """The note about missing resources belongs to the stacks where a callback that makes some is skipped."""
    answer = Answer(recording.answer(replay=replay))
    yield compare("note", None, answer.says_resources_are_missing, any(each.is_left_out for each in recording.services))


class _History:
    """The events of one service's resources, by run."""

    def __init__(self, journals: dict[str, list[Values]]) -> None:
        self._journals = journals

    def list_changed_services(self) -> set[str]:
        """Returns the names that the next deployment changes. A renamed service has two."""
        return {each["subject"] for each in self._journals["next"] if each["event"] in _SERVICE_EVENTS}

    def list_values(self, run: str, event: str, key: str) -> list[str]:
        return [each[key] for each in self._journals[run] if each["event"] == event]

    def read_fate(self, run: str, name: str) -> str:
        events = {each["event"] for each in self._journals[run] if each["subject"] == name}
        if "created service" in events:
            return "replaced" if "deleted service" in events else "created"
        fates = {"deleted service": "deleted", "started tasks": "redeployed", "updated service": "updated"}
        return next((fate for event, fate in fates.items() if event in events), "unchanged")


def _score_fate(outcome: Values, service: Service, history: _History, recording: Recording) -> Score:
    if outcome["certain"]:
        return compare("fate", service, outcome["fate"], history.read_fate("next", name_in(outcome["resource"])))
    is_marked = service.place in _MAY_STAY or may_only_seem_deleted(service, recording)
    return Score("fate", service, "undecidable" if is_marked else "undecided")


def _score_every_run(
    outcome: Values, service: Service, history: _History, recording: Recording, *, replay: bool
) -> Score:
    if outcome["every_run"] is not None:
        changes_again = history.read_fate("after", name_in(outcome["resource"])) != "unchanged"
        return compare("every_run", service, outcome["every_run"], changes_again)
    is_marked = (
        is_in_doubt(service, recording, replay=replay)
        or may_only_seem_deleted(service, recording)
        or service.text == "variables by a callback"
    )
    return Score("every_run", service, "undecidable" if is_marked else "undecided")


def _score_warnings(outcome: Values, service: Service, history: _History, recording: Recording) -> Score:
    fate = history.read_fate("next", name_in(outcome["resource"]))
    given = {each["kind"] for each in outcome["warnings"]}
    due = set(_list_due_warnings(service, fate, history, recording))
    if given < due and not outcome["certain"]:  # the preview does not show that no new tasks start
        return Score("warnings", service, "undecidable")
    # Here the warning holds only if the definition stays the same, and says so. The preview leaves that open.
    is_conditional = service.place == "secret, by its version's arn" and not outcome["certain"]
    if is_conditional and given == due | {"stale-secret"} and given != due:
        return Score("warnings", service, "undecidable")
    # awsx gives a renamed service a new family. If its images are unknown or common too, nothing ties the two together.
    if service.text == "awsx" and given != due and given == due - {"rename"}:
        return Score("warnings", service, "undecided")
    return compare("warnings", service, sorted(given), sorted(due))


def _list_due_warnings(service: Service, fate: str, history: _History, recording: Recording) -> Iterator[str]:
    if fate == "deleted" and service.age == "renamed":
        yield "rename"
    if fate in ("created", "deleted"):
        return
    before, after = recording.running[service.name]
    containers = recording.containers[after]
    images = [each["image"] for each in containers]
    read_at_start = {entry["valueFrom"] for each in containers for entry in each.get("secrets", ())}

    if fate in ("unchanged", "updated"):
        if not read_at_start.isdisjoint(history.list_values("next", "wrote value", "arn")):
            yield "stale-secret"
        if not set(images).isdisjoint(history.list_values("next", "pushed", "tag")):
            yield "stale-image"
    registered = history.list_values("next", "registered", "arn")
    if registered and registered[-1] not in history.list_values("next", "started tasks", "arn"):
        yield "ignored-revision"
    if history.list_values("outside", "started tasks", "arn"):
        if recording.containers[before][0]["image"] != images[0]:
            yield "rollback"
    elif history.list_values("first", "started tasks", "arn")[-1] != before:
        yield "not-live"
    deleted_digests = tuple(history.list_values("next", "deleted digest", "digest"))
    if any(image.endswith(deleted_digests) for image in images):
        yield "image-deleted"
