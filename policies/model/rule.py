"""A rule: its check, and all that the pack and the reference say about it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .finding import Finding
from .resource import Resource
from .resource_types import TASK_DEFINITION

Level = Literal["advisory", "mandatory", "remediate", "disabled"]


class Stack:
    """The resources of a stack, by type.

    It is hashed by identity, so that a rule can cache what it works out from it.
    """

    def __init__(self, resources: Iterable[Resource] = ()) -> None:
        self._by_type: dict[str, list[Resource]] = {}
        for resource in resources:
            self._by_type.setdefault(resource.type, []).append(resource)

    def resources_of_type(self, *types: str) -> list[Resource]:
        return [resource for type_ in types for resource in self._by_type.get(type_, ())]


@dataclass(frozen=True)
class Context:
    options: Mapping[str, Any]
    stack: Stack = field(default_factory=Stack)


@dataclass(frozen=True)
class Example:
    """A fault and its fix. The rule fires on `before`, and no rule fires on `after`."""

    before: tuple[Resource, ...]
    after: tuple[Resource, ...]


@dataclass(frozen=True)
class Rule:
    name: str
    description: str  # Pulumi prints it above each violation
    title: str
    level: Level  # how sure the rule is
    severity: Literal["low", "medium", "high"]  # how much it costs when it is right
    tags: tuple[str, ...]
    why: str | None  # the module's docstring: what it flags, and why
    check: Callable[[Resource, Context], Iterable[Finding]]
    fix: str
    evidence: tuple[str, ...]  # a URL, or a GitHub thread as owner/repository#number
    example: Example
    types: frozenset[str] = frozenset({TASK_DEFINITION})  # those that it reports on
    reads: frozenset[str] = frozenset()  # the other types that a "stack" rule looks at
    # A "stack" rule sees the other resources, and any outputs. A "deployed" one runs only on what AWS has stored.
    scope: Literal["resource", "stack", "deployed"] = "resource"
    remediates: str | None = None  # what the remediation writes, and when
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # a JSON schema for each
    always_advisory: bool = False
    reads_containers: bool = True  # if so, it cannot pass a task definition whose text is unknown
    # Under `ignoreChanges` a policy sees the old value of an input, so no edit could clear its finding.
    silent_when_ignored: bool = True
