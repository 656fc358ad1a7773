"""The `exempt` option, which every policy takes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timezone
from fnmatch import translate
from functools import cached_property
from typing import Any, NamedTuple

from ..model import Finding, Resource, printable
from ..model.addresses import container_and_path
from ..model.secrecy import SECRET_NAME
from ..model.text import cut_name

NOTICE_DAYS = 14
DAY_FORM = re.compile(r"\d{4}-\d\d-\d\d")

# Pulumi checks a config against this before the pack sees it, and so does `parse_config`.
SCHEMA: dict[str, Any] = {
    "description": "Resources or findings that this policy neither reports nor remediates.",
    "type": "array",
    "items": {
        "type": "object",
        "required": ["resource", "reason"],
        "properties": {
            "resource": {"description": "A glob, for the resource's name or URN.", "type": "string", "minLength": 1},
            "container": {"description": "Only the findings in the container of this name.", "type": "string"},
            "path": {"description": "Only the findings at this path, such as environment[FLAG].", "type": "string"},
            "exact": {"description": "No glob, no other container, and nothing below the path.", "type": "boolean"},
            "anyStack": {"description": "The stack's part of the URN does not count.", "type": "boolean"},
            "variant": {"description": "With exact: the worse kind of finding that it also covers.", "type": "string"},
            "reason": {"description": "Why it is exempt.", "type": "string", "pattern": "\\S"},
            "expires": {"description": "The last day, as YYYY-MM-DD in UTC.", "type": "string", "format": "date"},
        },
    },
}
_STACK_OF_URN = re.compile(r"\Aurn:pulumi:[^:]*::")
_WILDCARD = re.compile(r"[*?\[]")
_INDEX = re.compile(r"\[(?=\w\])")  # `api[0]` is a name: as a set, one character would be pointless


def today() -> date:
    """In UTC, so that a laptop and a CI runner agree."""
    return datetime.now(timezone.utc).date()


def parse_day(text: object) -> date | None:
    """Only YYYY-MM-DD, although newer Pythons take other forms too."""
    try:
        return date.fromisoformat(str(text)) if DAY_FORM.fullmatch(str(text)) else None
    except ValueError:
        return None


def without_stack(name: str) -> str:
    return _STACK_OF_URN.sub("urn:pulumi:::", name)


class Place(NamedTuple):
    """What an exemption needs. The path is by name, so it survives a reordering."""

    container: str | None
    path: str
    variant: str | None = None


def place_of(finding: Finding) -> Place:
    container, path = container_and_path(finding.place)
    if finding.container != SECRET_NAME:
        container = finding.container and cut_name(finding.container)  # which may be an index
    return Place(container, path, finding.variant)


@dataclass(frozen=True, eq=False)
class Exemption:
    policy: str
    resource: str
    reason: str
    last_day: date = date.max
    container: str | None = None
    path: str | None = None
    exact: bool = False  # as a baseline writes it
    variant: str | None = None
    any_stack: bool = False
    exception: str | None = None  # its id, if this is one of Pulumi's exceptions: an exact URN, still remediated

    @staticmethod
    def read(policy: str, entry: Mapping[str, Any]) -> "Exemption":
        # Pulumi lets the year 0000 through. A day that does not exist has passed.
        last_day = parse_day(entry["expires"]) or date.min if "expires" in entry else date.max
        narrowing = {name: entry[name] for name in ("container", "path", "exact", "variant") if name in entry}
        any_stack = entry.get("anyStack", False)
        return Exemption(policy, entry["resource"], entry["reason"], last_day, any_stack=any_stack, **narrowing)

    def as_compared(self, name: str) -> str:
        return without_stack(name) if self.any_stack else name

    @property
    def days_left(self) -> int:
        return (self.last_day - today()).days

    @property
    def is_narrow(self) -> bool:
        return self.container is not None or self.path is not None

    def covers(self, place: Place) -> bool:
        """Unless it is exact, a path covers what lies below it too."""
        container, path, variant = place
        if self.exact and self.is_narrow:
            return (self.container, self.path or "") == (container, path) and variant in (None, self.variant)
        if self.container not in (None, container):
            return False
        return self.path in (None, path) or bool(self.path and path.startswith((f"{self.path}.", f"{self.path}[")))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Brackets are a set of characters, or are meant as they stand."""
        glob = self.as_compared(self.resource)
        readings = dict.fromkeys([_INDEX.sub("[[]", glob), glob.replace("[", "[[]")])
        return re.compile("|".join(map(translate, readings)))

    def __str__(self) -> str:
        parts = {"container": self.container, "path": self.path}
        narrowed = ", ".join(f"{name} `{printable(value)}`" for name, value in parts.items() if value is not None)
        return f"`{printable(self.resource, 200)}`{f' ({narrowed})' if narrowed else ''} from {self.policy}"

    def notice(self) -> str:
        if self.days_left < 0:
            return f"The exemption of {self} ended on {self.last_day}."
        return f"The exemption of {self} expires: its last day is {self.last_day}. Fix the finding, or extend it."


class Exemptions:
    """Those of one policy. A baseline holds thousands, so the ones without a wildcard are looked up, not tried."""

    def __init__(self, exemptions: Iterable[Exemption]) -> None:
        self.all = list(exemptions)
        self._globs = [
            each for each in self.all if not (each.exception or each.exact) and _WILDCARD.search(each.resource)
        ]
        self._by_text: dict[str, list[Exemption]] = {}
        for each in self.all:
            self._by_text.setdefault(each.as_compared(each.resource), []).append(each)

    def matching(self, resource: Resource) -> list[Exemption]:
        """The one that lasts longest comes first. They may have ended."""
        if not self.all:
            return []
        names = (resource.name, resource.urn, *resource.file.spellings)
        found = [
            each
            for name in names
            for key in (name, without_stack(name))
            for each in self._by_text.get(key, ())
            if key == each.as_compared(name) and (not each.exact or name == resource.portable_name)
        ]
        found += [each for each in self._globs if any(each.pattern.match(each.as_compared(name)) for name in names)]
        return sorted(dict.fromkeys(found), key=lambda each: each.last_day, reverse=True)

    def covering(self, resource: Resource, place: Place) -> Exemption | None:
        """One that has not ended."""
        return next((each for each in self.matching(resource) if each.covers(place) and each.days_left >= 0), None)
