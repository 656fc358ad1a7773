"""Pulumi's own policy exceptions, in a config file of version 2."""

from collections.abc import Iterator
from typing import Any

from ..model import printable
from ..model.resource import stack_in
from .exemptions import Exemption


class ConfigError(ValueError):
    pass


def read_exceptions(exceptions: Any) -> Iterator[Exemption]:
    """Refuses what Pulumi's page "Policy exceptions" says that it refuses, and likewise ignores unknown fields."""
    if not isinstance(exceptions, dict):
        raise ConfigError("`exceptions` must be an object with one entry for each exception")
    for name, exception in exceptions.items():
        subject = f"the exception `{printable(name)}`"
        fields = exception if isinstance(exception, dict) else {}
        reason, entries = fields.get("reason"), fields.get("match")
        if not (isinstance(reason, str) and reason.strip()):
            raise ConfigError(f"{subject} needs a `reason`")
        if not (entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise ConfigError(f"{subject} needs a `match` list, with at least one object")
        for entry in entries:
            policies, targets = entry.get("policies"), entry.get("targets")
            if not (_is_list_of_text(policies) and _is_list_of_text(targets) and all(map(stack_in, targets))):
                raise ConfigError(f"each match of {subject} needs a list of `policies`, and of whole URNs as `targets`")
            for policy in policies:
                yield from (Exemption(policy, urn, reason, exception=name) for urn in targets)


def _is_list_of_text(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(entry, str) for entry in value)
