"""What one run of the truth test observed: the services, the answers of `why`, and what the deployments did."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple

from standin.account import Values

from .services import Family, Mode, Service


class Running(NamedTuple):
    """The revision that a service runs, before and after the next deployment."""

    before: str
    after: str


@dataclass(frozen=True)
class Recording:
    mode: Mode
    family: Family
    services: list[Service]
    program: list[str]  # its lines
    plain_answer: Values  # the JSON of `why`
    replayed_answer: Values  # the JSON of `why --replay`
    callbacks_that_ran: list[str]  # the services whose callback a preview ran on real values
    # What the stand-in ECS did in the `first` deployments, `outside` Pulumi, in the `next` one and in the one `after`.
    journals: dict[str, list[Values]]
    running: dict[str, Running]  # by service
    containers: dict[str, list[Values]]  # by revision

    def answer(self, *, replay: bool) -> Values:
        return self.replayed_answer if replay else self.plain_answer

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> "Recording":
        fields = json.loads(text)
        fields["services"] = [Service(**each) for each in fields["services"]]
        fields["running"] = {name: Running(*revisions) for name, revisions in fields["running"].items()}
        return Recording(**fields)


def name_in(urn: str) -> str:
    return urn.rpartition("::")[2]


def group_by_service(entries: Iterable[Values], key: str) -> defaultdict[str, list[Values]]:
    """Groups entries by the service that their `key` belongs to. Each resource's name starts with its service's."""
    groups = defaultdict(list)
    for entry in entries:
        service = re.split("[-@]", name_in(entry[key]))[0]
        groups[service].append(entry)
    return groups
