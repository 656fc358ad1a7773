"""A policy config, resolved as the engine resolves it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..model import Level, Rule
from ..rules import RULES


@dataclass(frozen=True)
class Setting:
    rule: Rule
    level: Level
    options: Mapping[str, Any]


def resolve(config: Mapping[str, Any]) -> tuple[Setting, ...]:
    """One setting for each rule. A policy's own entry beats `all`, which beats its default."""
    level_of_all = _entry(config, "all").get("enforcementLevel")
    settings = []
    for rule in RULES:
        options = _entry(config, rule.name)
        level = options.pop("enforcementLevel", None) or level_of_all or rule.level
        settings.append(Setting(rule, level, options))
    return tuple(settings)


def _entry(config: Mapping[str, Any], name: str) -> dict[str, Any]:
    entry = config.get(name, {})
    return {"enforcementLevel": entry} if isinstance(entry, str) else dict(entry)
