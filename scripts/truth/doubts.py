"""Marks the cases that we expect no preview to decide.

The marks are the generator's own judgement, from how a service was drawn and from which of its callbacks ran. They are
no measurement.
"""

from .planted import Root
from .recording import Recording
from .services import Service

# Each of these is a list of phrases. A place belongs to it if its name holds one of them.
_IN_A_VARIABLE = ("variable", "bare family", "ignored revision")
_STAYS_UPSTREAM = ("role description", "read at start", "by its version's arn", "named by tag", "one text")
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


def is_in_doubt(service: Service, recording: Recording, *, replay: bool) -> bool:
    """Whether a preview hides something about this service. It may still show enough for a verdict."""
    if service.age == "removed":
        return False
    return (
        service.is_left_out
        or _callback_hides_a_change(service, recording, replay=replay)
        or _is_context_edited(service)
        or service.place == "tasks that fail"
        or _may_come_back_the_same(service)
        or _refresh_lost_the_evidence(service, recording)
    )


def is_undecidable(service: Service, recording: Recording, *, replay: bool) -> bool:
    """Whether no preview shows if the service changes on every run. One visible perpetual cause is enough to decide."""
    if service.is_left_out:
        return True
    is_hidden = _is_text_hidden(service, recording)
    shows_fault = service.beside == "fault" and not (is_hidden and (service.has_new_task or not replay))
    hides_value = (is_hidden and _is_at(service, _IN_A_VARIABLE)) or _is_new_behind_an_id(service)
    shows_value = service.is_changing and not (hides_value or _is_at(service, _STAYS_UPSTREAM))
    shows_stored = _is_at(service, _STORED_OTHERWISE) and not _refresh_lost_the_evidence(service, recording)
    return is_in_doubt(service, recording, replay=replay) and not (shows_fault or shows_value or shows_stored)


def may_hide_root(root: Root, service: Service, recording: Recording) -> bool:
    """Whether a preview may show nothing at all of this root."""
    if root.in_container and _is_text_hidden(service, recording):
        return True
    # A saved refresh takes a deleted service out of the state, so it looks like a new one.
    is_forgotten = service.outside == "service deleted" and recording.mode == "saved refresh"
    return service.is_left_out or is_forgotten


def may_hide_origin(root: Root, service: Service, recording: Recording) -> bool:
    """Whether a preview can show this root, but not whether it is an edit, drift or a change on every run."""
    if root.in_container:
        return _is_text_hidden(service, recording)
    if root.path == "contextHash":
        return _is_context_edited(service)
    return service.is_left_out or _may_come_back_the_same(service) or _refresh_lost_the_evidence(service, recording)


def may_only_seem_deleted(service: Service, recording: Recording) -> bool:
    """Whether a preview deletes the service while it skips a callback, which might make it."""
    is_deleted = service.is_left_out or service.age in ("removed", "renamed")
    return is_deleted and any(each.is_left_out for each in recording.services)


def _is_text_hidden(service: Service, recording: Recording) -> bool:
    """Whether a callback makes the containers' text, and no preview ran it on real values."""
    return service.text == "callback" and service.name not in recording.callbacks_that_ran


def _callback_hides_a_change(service: Service, recording: Recording, *, replay: bool) -> bool:
    if not _is_text_hidden(service, recording):
        return False
    if not replay:
        return True
    # A replay shows the text, but whatever differs in it may come from a placeholder.
    is_edited_beside = service.beside in ("memory", "duplicate removed") and not service.has_new_task
    is_edited = service.value == "edited" and not service.has_new_task
    has_new_variable = _is_at(service, _IN_A_VARIABLE) and (service.is_changing or is_edited)
    return is_edited_beside or has_new_variable or service.beside == "fault"


def _is_context_edited(service: Service) -> bool:
    """One preview after an edit looks the same as one of a context that changes now and then, as with `.git`."""
    return "context" in service.place and service.value == "edited"


def _may_come_back_the_same(service: Service) -> bool:
    """Whether a changing value reaches ECS only through an unknown output, which may turn out as it was."""
    return service.is_changing and (service.place.endswith("version's arn") or _is_new_behind_an_id(service))


def _refresh_lost_the_evidence(service: Service, recording: Recording) -> bool:
    is_overwritten = service.outside in ("tag added", "log group deleted") or service.place.endswith("class")
    return recording.mode == "saved refresh" and is_overwritten


def _is_new_behind_an_id(service: Service) -> bool:
    return service.age == "new" and _is_at(service, _BEHIND_AN_ID)


def _is_at(service: Service, phrases: tuple[str, ...]) -> bool:
    return any(phrase in service.place for phrase in phrases)
