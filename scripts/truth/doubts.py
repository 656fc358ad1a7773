"""Marks what no preview can decide, from how a service was drawn and from which of its callbacks could run."""

from collections.abc import Iterator

from .run import Recording
from .services import CHANGING, Service

_IN_THE_TEXT = ("variable", "bare family", "ignored revision", "parameter, by value", "log group's name")
_STAYS_UPSTREAM = ("role description", "read at start", "by its version's arn", "named by tag")
_STORED_OTHERWISE = ("log group's class", "bare family", "size in units")
# Before the first deployment, nothing says which of an AWS resource's inputs give it a new id.
_BEHIND_AN_ID = (
    "role description",
    "role path",
    "parameter, by version",
    "parameter, read at start",
    "secret, by",
    "security group",
)


def _is_at(service: Service, places: tuple[str, ...]) -> bool:
    return any(place in service.place for place in places)


def _is_new(service: Service) -> bool:
    return service.age == "new" or (service.age == "renamed" and service.text == "awsx")


def _is_hidden(service: Service, recording: Recording, text: str = "callback") -> bool:
    return service.text == text and service.name not in recording.callbacks_that_ran


def doubts(service: Service, recording: Recording, *, replay: bool) -> Iterator[str]:
    is_changing = service.value in CHANGING
    if service.age == "removed":
        return
    if _is_hidden(service, recording):
        differs = service.beside in ("memory", "duplicate removed") and not _is_new(service)
        # A new image beside it is built with the same value, and so shows the edit outside the callback.
        is_edited = service.value == "edited" and not _is_new(service) and service.beside != "new image"
        is_new_inside = _is_at(service, _IN_THE_TEXT[:3]) and (is_changing or is_edited)
        if not replay or differs or is_new_inside or service.beside == "fault":
            yield "a callback makes the text from unknown values"
    if service.place == "image context":
        yield "an image's build context differs"
    if service.place == "tasks that fail":
        yield "the tasks failed last time"
    if is_changing and (
        service.place.endswith("version's arn") or (service.age == "new" and _is_at(service, _BEHIND_AN_ID))
    ):
        yield "an unknown output may come back the same"
    if recording.mode == "saved refresh" and (
        service.outside in ("tag added", "log group deleted") or service.place.endswith("class")
    ):
        yield "a saved refresh lost the evidence"


def is_undecidable(service: Service, recording: Recording, *, replay: bool) -> bool:
    """Not if something that a preview does show keeps changing."""
    is_hidden = _is_hidden(service, recording)
    shows_fault = service.beside == "fault" and not (is_hidden and (_is_new(service) or not replay))
    hides_value = (is_hidden and _is_at(service, _IN_THE_TEXT[:3])) or (
        service.age == "new" and _is_at(service, _BEHIND_AN_ID)
    )
    shows_value = service.value in CHANGING and not (hides_value or _is_at(service, _STAYS_UPSTREAM))
    is_lost = recording.mode == "saved refresh" and service.place.endswith("class")
    shows_stored = _is_at(service, _STORED_OTHERWISE) and not is_lost
    return any(doubts(service, recording, replay=replay)) and not (shows_fault or shows_value or shows_stored)
