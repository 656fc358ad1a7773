"""A policy config, resolved as the engine resolves it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, get_args

from ..model import Level, Rule, format_path, listed, printable
from ..model.text import did_you_mean
from ..rules import RULES
from . import exemptions
from .exemptions import Exemption, Exemptions

_BLOCK_DURING_UPDATE = {
    "description": "If false, a finding blocks only in a preview, and is advisory during the update.",
    "type": "boolean",
    "default": True,
}


@dataclass(frozen=True)
class Setting:
    rule: Rule
    level: Level
    options: Mapping[str, Any]

    @cached_property
    def exemptions(self) -> Exemptions:
        return Exemptions(Exemption.read(self.rule.name, entry) for entry in self.options.get("exempt") or ())


class ConfigError(ValueError):
    pass


def parse_config(config: object) -> tuple[Setting, ...]:
    """One setting for each rule. Stricter than Pulumi, which accepts a misspelt policy or option silently."""
    if not isinstance(config, dict):
        raise ConfigError("a config must be an object with one entry for each policy")
    rules = {rule.name: rule for rule in RULES}
    for name, written in config.items():
        if name == "environments":  # reserved by Pulumi
            continue
        if name != "all" and name not in rules:
            raise ConfigError(f"there is no policy `{printable(name)}`{_hint(name, [*rules, 'all'])}")
        if not isinstance(written, (str, dict)):
            raise ConfigError(f"{name} must be a level or an object")
        options = _entry(config, name)
        if options.pop("enforcementLevel", "advisory") not in get_args(Level):
            raise ConfigError(f"the level of {name} must be {listed(get_args(Level), 'or')}")
        if name == "all" and options:
            raise ConfigError(f"Pulumi ignores {listed(options)} under `all`. Give it to each policy that needs it")
        schemas = option_schemas(rules[name]) if name in rules else {}
        for problem in chain(unknown_options(name, schemas, options), _invalid_options(name, schemas, options)):
            raise ConfigError(problem)
    return _settings(config)


def option_schemas(rule: Rule) -> dict[str, Any]:
    own = {name: dict(schema) for name, schema in rule.options.items()}
    return {**own, "exempt": exemptions.SCHEMA, "blockDuringUpdate": _BLOCK_DURING_UPDATE}


def unknown_options(policy: str, schemas: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[str]:
    for option in options:
        if option not in schemas:
            yield f"{policy} has no option `{printable(option)}`{_hint(option, schemas)}"
    entries, fields = options.get("exempt"), exemptions.SCHEMA["items"]["properties"]
    for entry in entries if isinstance(entries, list) else ():
        for key in entry if isinstance(entry, dict) else ():
            if key not in fields:
                yield f"an exemption from {policy} has no field `{printable(key)}`{_hint(key, fields)}"


def _invalid_options(policy: str, schemas: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[str]:
    for option, value in options.items():
        from jsonschema import Draft202012Validator, FormatChecker  # late, as most runs have no options

        for error in Draft202012Validator(schemas[option], format_checker=FormatChecker()).iter_errors(value):
            problem = {"pattern": "is blank", "format": _not_a_day(error.instance)}.get(str(error.validator))
            yield f"{policy}: {format_path((option, *error.absolute_path))}: {problem or printable(error.message, 200)}"


def _not_a_day(text: object) -> str:
    has_the_form = re.fullmatch(r"\d{4}-\d\d-\d\d", str(text))
    return f"{text} is not a day of the calendar" if has_the_form else "is not a date as YYYY-MM-DD"


def _hint(written: str, names: Iterable[str]) -> str:
    question = did_you_mean(written, names)
    return f" ({question})" if question else ""


def _settings(config: Mapping[str, Any]) -> tuple[Setting, ...]:
    """A policy's own entry beats `all`, which beats its default."""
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
