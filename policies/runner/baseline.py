"""Keeps a config's exemptions current: adds those that let today's faults pass, and finds those that can go."""

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from ..model import Finding, Resource
from ..model.addresses import container_and_path
from ..model.secrecy import veiled
from .config import Setting, policies_in
from .exemptions import Exemption, place_of, today, without_stack
from .isolation import Warn
from .result import Result

_WIDENED = "wider than its finding, whose place has a secret name"


def with_exemptions(
    config: dict[str, Any],
    findings: Iterable[tuple[Result, Finding]],
    expires: date | None,
    warn: Warn,
    *,
    any_stack: bool = False,
) -> dict[str, Any]:
    """A copy of `config`, in which each finding has the narrowest exemption that holds no secret name."""
    config = copy.deepcopy(config)
    policies, added = policies_in(config), set()
    if policies is not config:
        config["policies"] = policies
    for result, finding in findings:
        name, scope = result.rule.name, _choose_scope(finding, result.resource)
        identity = (name, scope._replace(resource=without_stack(scope.resource)) if any_stack else scope)
        if identity in added:
            continue
        added.add(identity)
        written = policies.get(name)
        entry = policies[name] = written if isinstance(written, dict) else {}
        entry.setdefault("enforcementLevel", result.setting.level)
        fields = {
            **scope._asdict(),
            "anyStack": any_stack or None,
            "reason": f"in the baseline of {today()}" + ("" if scope.exact else f"; {_WIDENED}"),
            "expires": expires and str(expires),
        }
        exemption = {key: value for key, value in fields.items() if value is not None}
        entry.setdefault("exempt", []).append(exemption)
        if not scope.exact:
            warn(f"The exemption of {Exemption.read(name, exemption)} is {_WIDENED}. It covers new findings there too.")
    return config


class _Scope(NamedTuple):
    """The fields of an exemption that say what it covers. None leaves a field out."""

    resource: str
    container: str | None
    path: str | None
    variant: str | None = None
    exact: bool | None = None


def _choose_scope(finding: Finding, resource: Resource) -> _Scope:
    """Chooses what to exempt: the finding's own place, or the nearest above it that has no hidden name."""
    place, address = place_of(finding), finding.place
    steps = zip(address, veiled(address, resource.secrets), strict=True)
    hidden = [depth for depth, (step, shown) in enumerate(steps) if step != shown]
    if not hidden:
        return _Scope(resource.portable_name, place.container, place.path, place.variant, exact=True)
    # The first step is the container. If only that is hidden, the path still narrows the exemption.
    container = None if 0 in hidden else place.container
    depth = next((depth for depth in hidden if depth > 0), None)
    path = place.path if depth is None else container_and_path(address[:depth])[1] or None
    return _Scope(_glob_for_only(resource), container, path)


def _glob_for_only(resource: Resource) -> str:
    """A glob that matches this resource and no other, for an exemption that is not `exact`."""
    name = resource.portable_name
    if "/" not in name and f"./{name}" in resource.file.spellings:
        name = f"./{name}"  # a bare name would match a file of that name in every folder
    escaped = re.sub(r"[*?\[]", r"[\g<0>]", name)
    # A glob is also tried with its brackets as plain text, so `api[*]` would match `api[0]`. No URN or path has
    # brackets around its first slash, so this leaves only the reading as sets.
    return escaped.replace("/", "[/]", 1) if escaped != name else name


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
        """Notes the exemptions that match a resource.

        Where a policy could not see all that it needs, its exemption counts as needed, since it may be.
        """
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
