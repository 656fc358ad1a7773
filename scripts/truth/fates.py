"""Whether each service's fate, `every_run` and warnings are what the journal of the stand-in ECS shows."""

from collections.abc import Iterator

from standin.account import Values

from .doubts import doubts
from .run import Recording
from .services import Service
from .verdicts import Mark, Score, by_service

_OF_A_SERVICE = {"created service", "deleted service", "updated service", "started tasks"}


def fates(recording: Recording, *, replay: bool) -> Iterator[Score]:
    said = by_service(recording.answers[replay]["services"], "resource")
    journals = {run: by_service(events, "subject") for run, events in recording.journals.items()}
    for service in recording.services:
        own = {run: events[service.name] for run, events in journals.items()}
        happened = {each["subject"] for each in own["next"] if each["event"] in _OF_A_SERVICE}
        if missing := happened - {_name(each) for each in said[service.name]}:
            yield Score("fate", service, "wrong", f"{sorted(missing)} is not listed")
        is_doubted = any(doubts(service, recording, replay=replay)) or service.text == "variables by a callback"
        open_: Mark = "undecidable" if is_doubted else "undecided"
        for entry in said[service.name]:
            next_, after = (
                {each["event"] for each in own[run] if each["subject"] == _name(entry)} for run in ("next", "after")
            )
            fate, every_run = _fate(next_), bool(after & _OF_A_SERVICE)
            may_stay = service.place in ("secret, by its version's arn", "image's provider")
            if entry["certain"]:
                yield _score("fate", service, entry["fate"], fate)
            else:
                yield Score("fate", service, "undecidable" if may_stay else "undecided")
            if entry["every_run"] is None:
                yield Score("every_run", service, open_)
            else:
                yield _score("every_run", service, entry["every_run"], every_run)
            given, due = {each["kind"] for each in entry["warnings"]}, set(_warnings(service, fate, own, recording))
            if given < due and not entry["certain"]:  # the run does not show that no new tasks start
                yield Score("warnings", service, "undecidable")
            else:
                yield _score("warnings", service, sorted(given), sorted(due))


def _name(entry: Values) -> str:
    return str(entry["resource"]).rpartition("::")[2]


def _score(question: str, service: Service, said: object, truth: object) -> Score:
    return Score(question, service, "right" if said == truth else "wrong", f"{said}, but really {truth}")


def _fate(events: set[str]) -> str:
    if "created service" in events:
        return "replaced" if "deleted service" in events else "created"
    fates = {"deleted service": "deleted", "started tasks": "redeployed", "updated service": "updated"}
    return next((fate for event, fate in fates.items() if event in events), "unchanged")


def _warnings(service: Service, fate: str, journals: dict[str, list[Values]], recording: Recording) -> Iterator[str]:
    if fate in ("created", "deleted"):
        return

    def found(run: str, event: str, key: str) -> list[str]:
        return [each[key] for each in journals[run] if each["event"] == event]

    before, after = recording.running[service.name]
    containers = recording.containers[after]
    images, read = (
        [each["image"] for each in containers],
        [entry["valueFrom"] for each in containers for entry in each.get("secrets", ())],
    )
    if fate in ("unchanged", "updated"):
        yield from ["stale-secret"] if set(read) & set(found("next", "wrote value", "arn")) else ()
        yield from ["stale-image"] if set(images) & set(found("next", "pushed", "tag")) else ()
    registered, started = found("next", "registered", "arn"), found("next", "started tasks", "arn")
    if registered and registered[-1] not in started:
        yield "ignored-revision"
    if found("outside", "started tasks", "arn"):
        yield from ["rollback"] if recording.containers[before][0]["image"] != images[0] else ()
    elif found("first", "started tasks", "arn")[-1] != before:
        yield "not-live"
    if any(image.endswith(digest) for image in images for digest in found("next", "deleted digest", "digest")):
        yield "image-deleted"
