"""Compares the inputs other than the containers as the provider does. Their names are in Pulumi's spelling."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..model.addresses import NamedAddress, matches_by_name
from .difference import Difference, members, pairs


@dataclass(frozen=True)
class InputTable:
    """How the provider compares a resource's inputs."""

    replacing: tuple[str, ...]  # a change to any of these replaces the resource
    unordered: frozenset[str] = frozenset()
    computed: frozenset[str] = frozenset()  # where the program gives none, the provider takes what AWS stored
    defaults: Mapping[str, object] = field(default_factory=dict)  # of nested fields
    sent_when_empty: Mapping[str, object] = field(default_factory=dict)  # the provider sends these, and AWS stores none

    def differences(self, name: str, old: Any, new: Any) -> Iterator[Difference]:
        return self._compare(self.canonical(name, old), self.canonical(name, new), (name,))

    def canonical(self, name: str, value: Any) -> Any:
        """The value as Terraform's state holds it: an empty one is absent, and a number is a string."""
        if isinstance(value, dict):
            fields = {key: self.canonical(key, item) for key, item in value.items() if key != "__defaults"}
            value = {key: item for key, item in fields.items() if item not in (None, self.defaults.get(key))}
        elif isinstance(value, (list, tuple)):
            value = [self.canonical("", item) for item in value]
            if name in self.unordered:
                by_text = {json.dumps(item, sort_keys=True, default=str): item for item in value}
                value = [by_text[text] for text in sorted(by_text)]
        elif type(value) in (int, float) and value:
            value = str(value).removesuffix(".0")
        return value if value == self.sent_when_empty.get(name) else value or None

    def as_stored(self, name: str, value: Any) -> Any:
        """The canonical value without what AWS never stores, although a state may hold it."""
        return replace(self, sent_when_empty={}).canonical(name, value)

    def _compare(self, old: Any, new: Any, address: NamedAddress) -> Iterator[Difference]:
        computed = address[-1] in self.computed or (isinstance(old, dict) and old.keys() <= self.computed)
        if old == new or (new is None and computed):
            return
        if (isinstance(old, dict) and isinstance(new, dict)) or matches_by_name(address):
            for step, before, after in pairs(members(old, address), members(new, address)):
                yield from self._compare(before, after, (*address, step))
        else:
            yield Difference(address, old, new)


TASK_INPUTS = InputTable(
    replacing=(
        *("family", "cpu", "memory", "networkMode", "taskRoleArn", "executionRoleArn", "requiresCompatibilities"),
        *("ipcMode", "pidMode", "ephemeralStorage", "runtimePlatform", "placementConstraints", "proxyConfiguration"),
        *("inferenceAccelerators", "enableFaultInjection", "volumes", "region"),
    ),
    unordered=frozenset({"requiresCompatibilities", "placementConstraints", "inferenceAccelerators"}),
    computed=frozenset({"networkMode", "enableFaultInjection", "region", "scope", "driver", "configureAtLaunch"}),
    defaults={"rootDirectory": "/", "type": "APPMESH"},
    sent_when_empty={"runtimePlatform": {}, "rootDirectory": ""},
)


def as_compared(address: NamedAddress) -> NamedAddress:
    """Where a difference at `address` is reported. Among the inputs, a list without names is compared as a whole."""
    if address and isinstance(address[0], str):
        for depth, step in enumerate(address):
            if isinstance(step, int):
                return address[:depth]
    return address
