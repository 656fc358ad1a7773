"""Reads the JSON of `why` service by service."""

from typing import NamedTuple

from standin.account import Values

from .recording import group_by_service
from .services import Service


class Blame(NamedTuple):
    """A difference that the answer gives as a root."""

    urn: str
    difference: Values


class Answer:
    def __init__(self, fields: Values) -> None:
        self.changes = {each["resource"]: each for each in (*fields["resources"], *fields["related"])}  # by URN
        # These four are by the name of the service.
        self.own_changes = group_by_service(self.changes.values(), "resource")
        self.findings = group_by_service(fields["findings"], "resource")
        self.exempted_findings = group_by_service(fields["exempted"], "resource")
        self.outcomes = group_by_service(fields["services"], "resource")
        self.says_resources_are_missing = any("skipped the `apply`" in note for note in fields["notes"])

    def list_followed(self, service: Service) -> set[str]:
        """Returns the URNs of the resources that the answer gives as the roots of this service's resources."""
        entries = [*self.own_changes[service.name], *self.outcomes[service.name]]
        return {urn for entry in entries for urn in entry["follows"]}

    def list_blames(self, service: Service) -> list[Blame]:
        """Returns the roots in the service's own resources, and in those that they follow."""
        urns = {each["resource"] for each in self.own_changes[service.name]} | self.list_followed(service)
        return [blame for urn in sorted(urns) for blame in self.list_blames_in(urn)]

    def list_blames_in(self, urn: str) -> list[Blame]:
        differences = self.changes[urn]["differences"] if urn in self.changes else []
        return [Blame(urn, each) for each in differences if each["origin"] != "follows"]
