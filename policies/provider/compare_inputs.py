"""The provider's comparison of a task definition's own inputs, in Pulumi's spelling."""

import json
from collections.abc import Iterator
from typing import Any

from .difference import Difference, NamedPath, matches_by_name, members, pairs

# A change to any of these replaces the task definition.
REPLACING_INPUTS = (
    "family",
    "cpu",
    "memory",
    "networkMode",
    "taskRoleArn",
    "executionRoleArn",
    "requiresCompatibilities",
    "ipcMode",
    "pidMode",
    "ephemeralStorage",
    "runtimePlatform",
    "placementConstraints",
    "proxyConfiguration",
    "inferenceAccelerators",
    "enableFaultInjection",
    "volumes",
    "region",
)
_UNORDERED = {"requiresCompatibilities", "placementConstraints", "inferenceAccelerators"}
# Where the program gives no value, the provider takes whatever ECS stored.
_COMPUTED = {"networkMode", "enableFaultInjection", "region", "scope", "driver", "configureAtLaunch"}
_DEFAULTS = (("rootDirectory", "/"), ("type", "APPMESH"))


def compare_input(name: str, old: Any, new: Any) -> Iterator[Difference]:
    return _compare(canonical_input(name, old), canonical_input(name, new), (name,))


def canonical_input(name: str, value: Any) -> Any:
    """Terraform's state does not tell an empty value from an absent one, and it stores sizes as strings."""
    if isinstance(value, dict):
        fields = {key: canonical_input(key, item) for key, item in value.items() if key != "__defaults"}
        value = {key: item for key, item in fields.items() if item is not None and (key, item) not in _DEFAULTS}
    elif isinstance(value, (list, tuple)):
        value = [canonical_input("", item) for item in value]
        if name in _UNORDERED:
            by_text = {json.dumps(item, sort_keys=True, default=str): item for item in value}
            value = [by_text[text] for text in sorted(by_text)]
    elif type(value) in (int, float) and value:
        value = str(value).removesuffix(".0")
    return value or None


def _compare(old: Any, new: Any, path: NamedPath) -> Iterator[Difference]:
    computed = path[-1] in _COMPUTED or (isinstance(old, dict) and old.keys() <= _COMPUTED)
    if old == new or (new is None and computed):
        return
    if (isinstance(old, dict) and isinstance(new, dict)) or matches_by_name(path):
        for step, before, after in pairs(members(old, path), members(new, path)):
            yield from _compare(before, after, (*path, step))
    else:
        yield Difference(path, old, new)
