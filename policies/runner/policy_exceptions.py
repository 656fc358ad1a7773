"""Pulumi's own policy exceptions, in a config file of version 2."""

import re
from collections.abc import Iterator
from typing import Any

from ..model import printable
from ..model.resource import stack_in
from .exemptions import Exemption

_ID = re.compile(r"[\w.-]+", re.ASCII)


class ConfigError(ValueError):
    pass


def read_exceptions(exceptions: Any) -> Iterator[Exemption]:
    """Reads Pulumi's policy exceptions as exemptions.

    It refuses what Pulumi's page "Policy exceptions" says that Pulumi refuses, and likewise ignores unknown fields.
    """
    if exceptions is None:
        return
    if not isinstance(exceptions, dict):
        raise ConfigError("`exceptions` must be an object with one entry for each exception")
    for name, exception in exceptions.items():
        subject = f"the exception `{printable(name)}`"
        if not _ID.fullmatch(name):
            raise ConfigError(f"the ID of {subject} must be one or more ASCII letters, digits, `_`, `.` and `-`")
        fields = exception if isinstance(exception, dict) else {}
        reason, entries = fields.get("reason"), fields.get("match")
        if not (isinstance(reason, str) and reason.strip()):
            raise ConfigError(f"{subject} needs a `reason`")
        if not (entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise ConfigError(f"{subject} needs a `match` list, with at least one object")
        for entry in entries:
            policies, targets = entry.get("policies"), entry.get("targets")
            are_lists = all(each and is_list_of_text(each) for each in (policies, targets))
            if not (are_lists and all(map(stack_in, targets))):
                raise ConfigError(f"each match of {subject} needs a list of `policies`, and of whole URNs as `targets`")
            if "all" in policies or "" in policies:
                raise ConfigError(
                    f"{subject} must name each of its `policies`: Pulumi takes no `all`, and no empty name"
                )
            for policy in policies:
                yield from (Exemption(policy, urn, reason, exception=name) for urn in targets)


def is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)
