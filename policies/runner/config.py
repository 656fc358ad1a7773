"""A policy config, resolved as the engine resolves it."""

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
from .isolation import Warn
from .policy_exceptions import ConfigError, is_list_of_text, read_exceptions

# It has no `default`, which the engine would fill in: the pack must tell an unset option from a set one.
_BLOCK_DURING_UPDATE = {
    "description": (
        "What a mandatory finding does in an update. Unset: the update finishes, and then the run fails. "
        "True: it stops the update, which can leave it half done. False: it only warns."
    ),
    "type": "boolean",
}


@dataclass(frozen=True)
class Setting:
    rule: Rule
    level: Level
    options: Mapping[str, Any]
    exceptions: tuple[Exemption, ...] = ()

    @cached_property
    def exemptions(self) -> Exemptions:
        own = (Exemption.read(self.rule.name, entry) for entry in self.options.get("exempt") or ())
        return Exemptions([*own, *self.exceptions])


def parse_config(config: object, warn: Warn = lambda _: None) -> tuple[Setting, ...]:
    """Resolves a config into one setting for each rule. Unlike Pulumi, it refuses a misspelt policy or option."""
    if not isinstance(config, dict):
        raise ConfigError("a config must be an object with one entry for each policy")
    policies, exceptions, environments = policies_in(config), [], config.get("environments")
    if policies is not config:
        exceptions = list(read_exceptions(config.get("exceptions")))
        if environments is not None and not is_list_of_text(environments):
            raise ConfigError("`environments` must be a list of names")
        if "environments" in policies:
            raise ConfigError("`environments` belongs beside `policies`, not under it")
        for key in sorted(config.keys() - {"version", "policies", "exceptions", "environments"}):
            warn(f"In a config of version 2, `{printable(key)}` is ignored. A policy's entry belongs under `policies`.")
    if environments:
        warn("The config's `environments` are not read here. Pulumi may take other levels and options from them.")
    names = [rule.name for rule in RULES]
    for name in sorted({each.policy for each in exceptions}.difference(names)):
        warn(f"An exception names `{printable(name)}`, which is no policy of this pack{_hint(name, names)}.")
    _refuse_mistakes(policies)
    return _settings(policies, exceptions)


def policies_in(config: dict[str, Any]) -> dict[str, Any]:
    """The entries of the policies. They are the whole file, unless it has a version."""
    version = config.get("version")
    if type(version) not in (int, float):
        if "exceptions" in config:
            raise ConfigError('`exceptions` needs `"version": 2`, and the policies under `policies`')
        return config
    if version != 2:
        raise ConfigError(f"its version is {version}. Only version 2, and a file without a version, are known")
    policies = {} if config.get("policies") is None else config["policies"]
    if not isinstance(policies, dict):
        raise ConfigError("`policies` must be an object with one entry for each policy")
    return policies


def _refuse_mistakes(config: Mapping[str, Any]) -> None:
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
            raise ConfigError(
                f"Pulumi ignores {listed(map(printable, options))} under `all`. Give it to each policy that needs it"
            )
        schemas = option_schemas(rules[name]) if name in rules else {}
        for problem in chain(unknown_options(name, schemas, options), _invalid_options(name, schemas, options)):
            raise ConfigError(problem)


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
    has_the_form = exemptions.DAY_FORM.fullmatch(str(text))
    return f"{text} is not a day of the calendar" if has_the_form else "is not a date as YYYY-MM-DD"


def _hint(written: str, names: Iterable[str]) -> str:
    question = did_you_mean(written, names)
    return f" ({question})" if question else ""


def _settings(config: Mapping[str, Any], exceptions: list[Exemption]) -> tuple[Setting, ...]:
    """Makes each rule's setting. A policy's own entry beats `all`, which beats the policy's default."""
    level_of_all = _entry(config, "all").get("enforcementLevel")
    settings = []
    for rule in RULES:
        options = _entry(config, rule.name)
        level = options.pop("enforcementLevel", None) or level_of_all or rule.level
        settings.append(Setting(rule, level, options, tuple(each for each in exceptions if each.policy == rule.name)))
    return tuple(settings)


def _entry(config: Mapping[str, Any], name: str) -> dict[str, Any]:
    entry = config.get(name, {})
    return {"enforcementLevel": entry} if isinstance(entry, str) else dict(entry)
