"""Whether `why` is right that a service's resources do, or do not, change on every run. The journal is the judge."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from standin.account import Values

from .doubts import is_undecidable
from .run import Recording
from .services import CHANGING, Service

Mark = Literal["right", "undecided", "undecidable", "wrong"]
_IN_ECS = {"registered", "tagged", "created service", "updated service", "deleted service"}


@dataclass(frozen=True)
class Score:
    question: str
    service: Service
    mark: Mark
    detail: str = ""


def by_service(entries: Iterable[Values], key: str) -> defaultdict[str, list[Values]]:
    """Each resource's name starts with its service's."""
    found = defaultdict(list)
    for entry in entries:
        found[re.split("[-@]", entry[key].rpartition("::")[2])[0]].append(entry)
    return found


def verdicts(recording: Recording, *, replay: bool) -> Iterator[Score]:
    answer = recording.answers[replay]
    entries = [*answer["resources"], *answer["related"]]
    by_urn = {entry["resource"]: entry for entry in entries}
    own, findings = by_service(entries, "resource"), by_service(answer["findings"], "resource")
    services = by_service(answer.get("services", ()), "resource")
    changed, changed_again = (
        by_service((each for each in recording.journals[run] if each["event"] in _IN_ECS), "subject")
        for run in ("next", "after")
    )
    for service in recording.services:
        name = service.name
        roots = (by_urn[urn] for entry in own[name] for urn in entry["follows"])
        causes = [(entry["resource"], each) for entry in (*own[name], *roots) for each in entry["differences"]]
        origins = {cause["origin"] for _, cause in causes}
        said: bool | None = False
        if "perpetual" in origins or any(each["level"] == "mandatory" for each in findings[name]):
            said = True
        elif None in origins or any(_is_doubted(each) for each in (*own[name], *findings[name], *services[name])):
            said = None
        happens, is_marked = bool(changed_again[name]), is_undecidable(service, recording, replay=replay)
        if said is None:
            yield Score("verdict", service, "undecidable" if is_marked else "undecided")
        elif said != happens:
            yield Score("verdict", service, "wrong", f"it {'does' if happens else 'does not'} change on every run")
        elif is_marked:
            yield Score("verdict", service, "wrong", "no preview can show that")
        elif mistake := _mistake(service, causes, changes=bool(changed[name])):
            yield Score("verdict", service, "wrong", mistake)
        else:
            yield Score("verdict", service, "right")


def _is_doubted(entry: Values) -> bool:
    is_unseen = entry.get("checked") is False and entry["operation"] in ("create", "replace")
    may_fail_again = any(each["kind"] == "not-live" for each in entry.get("warnings", ()))
    return is_unseen or may_fail_again or "in a replay" in entry.get("message", "")


def _mistake(service: Service, causes: list[tuple[str, Values]], *, changes: bool) -> str | None:
    """The generator knows what it planted."""
    origins = {cause["origin"] for _, cause in causes} - {"follows"}
    if changes and not origins and service.age == "deployed" and service.outside != "service deleted":
        return "no root is named"
    if "drift" in origins and not service.outside:
        return "nothing was changed outside"
    if "edit" in origins and service.outside and not service.beside:
        return "nothing was edited"
    # One value is one root, whatever it flows into. `tagsAll` and computed outputs are none.
    blamed = {(urn, cause["path"]) for urn, cause in causes if cause["origin"] == "perpetual"}
    planted = (
        (service.value in CHANGING) + (service.beside == "fault") + service.place.endswith(("class", "family", "units"))
    )
    return f"too much is blamed: {sorted(path for _, path in blamed)}" if len(blamed) > planted else None
