"""The `exempt` option, which every policy takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timezone
from fnmatch import fnmatchcase
from typing import Any

from ..model import Resource, printable

NOTICE_DAYS = 14

# Pulumi checks a config against this before the pack sees it, and so does `parse_config`.
SCHEMA: dict[str, Any] = {
    "description": "Resources that this policy neither reports nor remediates.",
    "type": "array",
    "items": {
        "type": "object",
        "required": ["resource", "reason"],
        "properties": {
            "resource": {"description": "A glob, for the resource's name or URN.", "type": "string", "minLength": 1},
            "reason": {"description": "Why it is exempt.", "type": "string", "pattern": "\\S"},
            "expires": {"description": "The last day, as YYYY-MM-DD in UTC.", "type": "string", "format": "date"},
        },
    },
}


def today() -> date:
    """In UTC, so that a laptop and a CI runner agree."""
    return datetime.now(timezone.utc).date()


@dataclass(frozen=True)
class Exemption:
    glob: str
    last_day: date

    @property
    def days_left(self) -> int:
        return (self.last_day - today()).days

    def notice(self, policy: str) -> str:
        subject = f"The exemption of `{printable(self.glob, 200)}` from {policy}"
        if self.days_left < 0:
            return f"{subject} ended on {self.last_day}."
        return f"{subject} expires: its last day is {self.last_day}. Mend the finding, or extend it."


def exemption_of(resource: Resource, options: Mapping[str, Any]) -> Exemption | None:
    """Of those that match, the one that lasts longest. It may have ended."""
    matching = [
        Exemption(entry["resource"], date.fromisoformat(entry["expires"]) if "expires" in entry else date.max)
        for entry in options.get("exempt") or ()
        if _matches(resource.name, entry["resource"]) or _matches(resource.urn, entry["resource"])
    ]
    return max(matching, key=lambda exemption: exemption.last_day, default=None)


def _matches(name: str, glob: str) -> bool:
    return name == glob or fnmatchcase(name, glob)  # a pasted name may hold `[`
