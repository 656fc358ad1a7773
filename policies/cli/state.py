"""Reads the output of `pulumi stack export` and `pulumi preview --json`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..model import Resource
from ..model.resource import property_path, types_in
from ..model.values import from_pulumi
from ..provider.versions import NEWEST, Version, provider_version
from ..rules import TYPES
from .files import InputError, JsonFile

_REPLACING = {"replace", "create-replacement", "import-replacement"}


@dataclass(frozen=True)
class Step:
    """What a preview would do to one resource."""

    operation: str  # "create", "replace", "update", "same" or "delete"
    new: Resource
    old: Resource | None  # the state that the provider compared with
    before_refresh: Resource | None
    reasons: frozenset[str]  # the inputs in which the provider found a change


@dataclass(frozen=True)
class Preview:
    steps: list[Step]
    failed: bool


def is_export(value: Any) -> bool:
    deployment = value.get("deployment") if isinstance(value, dict) else None
    return isinstance(deployment, dict) and ("version" in value or "resources" in deployment)


def is_preview(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    steps = value.get("steps")
    if isinstance(steps, list) and all(isinstance(step, dict) and "op" in step and "urn" in step for step in steps):
        return True
    return "changeSummary" in value or ("diagnostics" in value and "steps" not in value)


def read_export(file: JsonFile, version: Version | None) -> list[Resource]:
    with _well_formed(file, "pulumi stack export"):
        states = file.value["deployment"].get("resources") or []
        reader = _Reader(states, version)
        return [
            reader.resource(state)
            for state in states
            if _type_in(state["urn"]) in TYPES and not state.get("delete") and not state.get("external")
        ]


def read_preview(file: JsonFile, version: Version | None) -> Preview:
    with _well_formed(file, "pulumi preview --json"):
        steps = file.value.get("steps") or []
        reader = _Reader((step["newState"] for step in steps if "newState" in step), version)
        by_urn = defaultdict(list)
        for step in steps:
            if _type_in(step["urn"]) in TYPES and not (step.get("newState") or step["oldState"]).get("external"):
                by_urn[step["urn"]].append(step)
        failed = any(entry.get("severity") == "error" for entry in file.value.get("diagnostics") or [])
        return Preview([reader.step(group) for group in by_urn.values()], failed)


class _Reader:
    def __init__(self, states: Iterable[dict[str, Any]], version: Version | None) -> None:
        self._version = version
        self._stated_versions = {
            state["urn"]: from_pulumi((state.get("inputs") or {}).get("version"))
            for state in states
            if _type_in(state.get("urn", "")) == "pulumi:providers:aws"
        }

    def resource(self, state: dict[str, Any]) -> Resource:
        provider = (state.get("provider") or "").rpartition("::")[0]  # a reference is the URN and an id
        return Resource(
            type=_type_in(state["urn"]),
            name=state["urn"].split("::", 3)[3],
            urn=state["urn"],
            inputs={**from_pulumi(state.get("inputs") or {})},
            outputs={**from_pulumi(state.get("outputs") or {})},
            ignore_changes=tuple(map(str, state.get("ignoreChanges") or ())),
            provider_version=self._version or provider_version(self._stated_versions.get(provider), provider) or NEWEST,
            dependencies={name: tuple(urns or ()) for name, urns in (state.get("propertyDependencies") or {}).items()},
        )

    def step(self, group: list[dict[str, Any]]) -> Step:
        """`--refresh` and `--show-replacement-steps` give several steps for one URN."""
        main = max(reversed(group), key=lambda step: (step["op"] != "refresh", bool(step.get("newState"))))
        refresh = next((step for step in group if step["op"] == "refresh"), main)

        def read(step: dict[str, Any], key: str) -> Resource | None:
            defaults = {"urn": step["urn"], "provider": step.get("provider")}
            return self.resource(defaults | step[key]) if step.get(key) else None

        old, new = read(main, "oldState"), read(main, "newState")
        if new is None:
            operation = "delete"
        elif main["op"] in _REPLACING:
            operation = "replace"
        else:
            operation = main["op"] if main["op"] in ("create", "update") else "same"
        reasons = [*(main.get("diffReasons") or ()), *(main.get("replaceReasons") or ())]
        changed = frozenset(str(property_path(reason)[0]) for reason in reasons)
        return Step(operation, new or self.resource(main["oldState"]), old, read(refresh, "oldState"), changed)


def _type_in(urn: str) -> str:
    return types_in(urn)[-1]


@contextmanager
def _well_formed(file: JsonFile, command: str) -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(file.name, f"looks like the output of `{command}`, but is not in its format") from None
