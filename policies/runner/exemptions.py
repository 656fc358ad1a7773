"""The `exempt` option, which every policy takes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
_NOT_PLAIN = re.compile(r"[*?]|\[.*\]", re.DOTALL)
_PIECE_LENGTH = 12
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
        """Whether this exempts a place. Unless it is exact, its path also covers what lies below."""
        container, path, variant = place
        if self.exact and self.is_narrow:
            return (self.container, self.path or "") == (container, path) and variant in (None, self.variant)
        if self.container not in (None, container):
            return False
        return self.path in (None, path) or bool(self.path and path.startswith((f"{self.path}.", f"{self.path}[")))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The glob as a pattern. Brackets may be a set of characters or be meant as they stand, so both match."""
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


class _GlobIndex:
    """Finds the few globs that may match a name, so that many globs are not each tried on many resources.

    Each glob is filed under one piece of its plain text, which any name that it matches must hold.
    """

    def __init__(self, globs: Sequence[Exemption]) -> None:
        self._globs = globs
        pieces_of_globs = [_plain_pieces(each.as_compared(each.resource)) for each in globs]
        uses = Counter(piece for pieces in pieces_of_globs for piece in pieces)
        self._by_piece: dict[str, list[int]] = {}
        for number, pieces in enumerate(pieces_of_globs):
            rarest = min(pieces, key=lambda piece: (uses[piece], -len(piece)), default="")
            self._by_piece.setdefault(rarest, []).append(number)
        self._lengths = {len(piece) for piece in self._by_piece}

    def candidates_for(self, names: Iterable[str]) -> list[Exemption]:
        """The globs that may match one of the names, in the order of the config."""
        spellings = {spelling for name in names for spelling in (name, without_stack(name))}
        pieces = {piece for length in self._lengths for name in spellings for piece in _pieces_of(name, length)}
        numbers = (number for piece in pieces for number in self._by_piece.get(piece, ()))
        return [self._globs[number] for number in sorted(numbers)]


def _plain_pieces(glob: str) -> list[str]:
    """The short pieces of a glob that stand for themselves, however its brackets are read."""
    texts = filter(None, _NOT_PLAIN.split(glob))
    return list(dict.fromkeys(piece for text in texts for piece in _pieces_of(text, min(len(text), _PIECE_LENGTH))))


def _pieces_of(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


class Exemptions:
    """The exemptions of one policy. A baseline holds thousands, so they are looked up and not tried in turn."""

    def __init__(self, exemptions: Iterable[Exemption]) -> None:
        self.all = list(exemptions)
        self._globs = _GlobIndex(
            [each for each in self.all if not (each.exception or each.exact) and _WILDCARD.search(each.resource)]
        )
        self._by_text: dict[str, list[Exemption]] = {}
        for each in self.all:
            self._by_text.setdefault(each.as_compared(each.resource), []).append(each)

    def matching(self, resource: Resource) -> list[Exemption]:
        """The exemptions that name a resource, also those that have ended. The one that lasts longest is first."""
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
        for glob in self._globs.candidates_for(names):
            if any(glob.pattern.match(glob.as_compared(name)) for name in names):
                found.append(glob)
        return sorted(dict.fromkeys(found), key=lambda each: each.last_day, reverse=True)

    def covering(self, resource: Resource, place: Place) -> Exemption | None:
        """An exemption that covers this place and has not ended."""
        return next((each for each in self.matching(resource) if each.covers(place) and each.days_left >= 0), None)
