"""The output of `pulumi preview --json`."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from ..jsontext.placeholders import IN_PREVIEWS
from ..model import Resource
from ..model.addresses import parse_path
from ..rules import TYPES
from .document import Assumptions, Document, Step
from .files import Source
from .states import StateReader, type_in, well_formed

_REPLACING = {"replace", "create-replacement", "import-replacement"}


def recognises(source: Source) -> bool:
    value = source.value
    if not isinstance(value, dict):
        return False
    steps = value.get("steps")
    if isinstance(steps, list) and all(isinstance(step, dict) and "op" in step and "urn" in step for step in steps):
        return True
    return "changeSummary" in value or ("diagnostics" in value and "steps" not in value)


def read(source: Source, assumptions: Assumptions) -> Document:
    with well_formed(source, "pulumi preview --json"):
        entries = source.value.get("steps") or []
        reader = StateReader(
            (entry["newState"] for entry in entries if "newState" in entry), assumptions.provider_version
        )
        by_urn = defaultdict(list)
        for entry in entries:
            if type_in(entry["urn"]) in TYPES and not (entry.get("newState") or entry["oldState"]).get("external"):
                by_urn[entry["urn"]].append(entry)
        steps = [_step(group, reader) for group in by_urn.values()]
        failed = any(entry.get("severity") == "error" for entry in source.value.get("diagnostics") or [])
    resources = [replace(step.new, outputs=None) for step in steps if step.operation != "delete"]
    return Document(source.name, "preview", resources, steps, failed)


def _step(entries: list[dict[str, Any]], reader: StateReader) -> Step:
    """Joins the entries that `--refresh` and `--show-replacement-steps` give for one URN."""
    main = max(reversed(entries), key=lambda entry: (entry["op"] != "refresh", bool(entry.get("newState"))))
    refresh = next((entry for entry in entries if entry["op"] == "refresh"), main)

    def state(entry: dict[str, Any], key: str) -> Resource | None:
        defaults = {"urn": entry["urn"], "provider": entry.get("provider")}
        return reader.resource(defaults | entry[key]) if entry.get(key) else None

    old, new = state(main, "oldState"), state(main, "newState")
    new = new and new.with_placeholders(IN_PREVIEWS)
    reasons = [*(main.get("diffReasons") or ()), *(main.get("replaceReasons") or ())]
    changed = frozenset(str(parse_path(reason)[0]) for reason in reasons)
    return Step(_operation(main), new or reader.resource(main["oldState"]), old, state(refresh, "oldState"), changed)


def _operation(entry: dict[str, Any]) -> Any:
    if not entry.get("newState"):
        return "delete"
    if entry["op"] in _REPLACING:
        return "replace"
    return entry["op"] if entry["op"] in ("create", "update") else "same"
