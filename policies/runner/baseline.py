"""Keeps a config's exemptions current: adds those that let today's faults pass, and finds those that can go."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from ..model import Finding, Resource
from .config import Setting, policies_in
from .exemptions import Exemption, place_of, today, without_stack
from .result import Result


def with_exemptions(
    config: dict[str, Any], findings: Iterable[tuple[Result, Finding]], expires: date | None, *, any_stack: bool = False
) -> dict[str, Any]:
    """A copy of `config`, in which each finding has an exemption that covers no other."""
    config = copy.deepcopy(config)
    policies, added = policies_in(config), set()
    if policies is not config:
        config["policies"] = policies
    for result, finding in findings:
        resource = result.resource.portable_name
        name, place = result.rule.name, place_of(finding)
        identity = (name, without_stack(resource) if any_stack else resource, place)
        if identity in added:
            continue
        added.add(identity)
        written = policies.get(name)
        entry = policies[name] = written if isinstance(written, dict) else {}
        entry.setdefault("enforcementLevel", result.setting.level)
        exemption = {
            "resource": resource,
            **place._asdict(),
            "exact": True,
            "anyStack": any_stack or None,
            "reason": f"in the baseline of {today()}",
            "expires": expires and str(expires),
        }
        entry.setdefault("exempt", []).append({key: value for key, value in exemption.items() if value is not None})
    return config


@dataclass(frozen=True)
class Stale:
    exemption: Exemption
    expired: bool  # else it covers no finding on the resources that it matches

    @property
    def problem(self) -> str:
        return f"ended on {self.exemption.last_day}" if self.expired else "no longer matches any finding"


class ExemptionUse:
    """Collects, over many files, which exemptions met a resource and which were needed."""

    def __init__(self, settings: Sequence[Setting]) -> None:
        self._settings = [setting for setting in settings if setting.level != "disabled" and setting.exemptions.all]
        self._met: set[Exemption] = set()
        self._needed: set[Exemption] = set()

    def note_resource(self, resource: Resource, *, checked: bool, in_whole_stack: bool) -> None:
        """Where a policy could not see all that it needs, its exemption may still be needed."""
        for setting in self._settings:
            if resource.type in setting.rule.types:
                judged = checked and (in_whole_stack or setting.rule.scope == "resource")
                (self._met if judged else self._needed).update(setting.exemptions.matching(resource))

    def note_result(self, result: Result) -> None:
        if result.exempted:
            places = [place_of(finding) for finding, _ in result.exempted]
            matching = result.setting.exemptions.matching(result.resource)
            self._needed.update(each for each in matching if any(each.covers(place) for place in places))

    def stale(self) -> Iterator[Stale]:
        for exemption in (each for setting in self._settings for each in setting.exemptions.all):
            if exemption.days_left < 0 or (exemption in self._met and exemption not in self._needed):
                yield Stale(exemption, expired=exemption.days_left < 0)
