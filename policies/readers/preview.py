"""The output of `pulumi preview --json`, and of `pulumi refresh --preview-only --json`."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..ecs.shapes import Address
from ..jsontext.placeholders import IN_PREVIEWS
from ..model import Deployed, Resource
from ..model.addresses import parse_path
from ..model.opaque import from_pulumi
from ..model.resource import name_in, stack_in
from ..model.resource_types import IMAGES, STACK, about
from .document import Assumptions, Document, Source, Step
from .export import read_states
from .states import StateReader, type_in, well_formed

_DEFAULT_AWS = re.compile(r"::pulumi:providers:aws::default(?:_\w+)?$")
_REPLACING = {"replace", "create-replacement", "import-replacement"}
# The engine gives these as reasons, for its own replacements.
_NOT_INPUTS = {name: name for name in ("replaceWith", "deletedWith", "replacementTrigger")} | {"id": "--replace"}


def recognises(source: Source) -> bool:
    value = source.value
    if not isinstance(value, dict):
        return False
    if not (source.named_by_user or "urn:pulumi:" in source.text):  # other tools have steps and diagnostics too
        return False
    steps = value.get("steps")
    if isinstance(steps, list) and all(isinstance(step, dict) and "op" in step and "urn" in step for step in steps):
        return True
    return "changeSummary" in value or ("diagnostics" in value and "steps" not in value)


def read(source: Source, assumptions: Assumptions) -> Document:
    with well_formed(source.name, "pulumi preview --json"):
        return read_digest(source.name, source.value, assumptions)


def read_digest(
    name: str, digest: dict[str, Any], assumptions: Assumptions, planned: Mapping[str, Any] = {}
) -> Document:
    """`planned` holds the outputs that a plan gives, by URN."""
    entries = with_refreshes_matched(digest.get("steps") or [])
    failed = any(entry.get("severity") == "error" for entry in digest.get("diagnostics") or [])
    if _is_only_a_refresh(entries):  # so the program did not run, and no step is a verdict
        stored = [{"provider": each.get("provider")} | each["oldState"] for each in entries if "oldState" in each]
        return replace(read_states(name, stored, assumptions), failed=failed)
    if failed:  # what was only refreshed may not have been reached
        reached = {entry["urn"] for entry in entries if entry["op"] != "refresh"}
        entries = [entry for entry in entries if entry["urn"] in reached]
    states = {entry["urn"]: entry["newState"] for entry in entries if "newState" in entry}
    reader = StateReader(states.values(), assumptions.provider_version, digest.get("config") or {})
    by_urn = defaultdict(list)
    for entry in entries:
        if not (entry.get("newState") or entry.get("oldState") or {}).get("external"):
            by_urn[entry["urn"]].append(entry)
    upgraded = {entry["urn"] for entry in entries if "version" in (entry.get("diffReasons") or ())}
    steps: list[Step] = []
    others: list[Step] = []
    for urn, group in by_urn.items():
        is_read, operations = about(type_in(urn)).read_by, set(map(_operation, group))
        if is_read or (
            operations - {"same"} - ({"delete"} if type_in(urn) not in IMAGES else set()) and _is_custom(urn, states)
        ):
            step = _step(group, reader, planned.get(urn))
            (steps if is_read else others).append(
                replace(step, provider_is_upgraded=step.new.program.provider in upgraded)
            )
    others += _infer_moved_providers([*steps, *others], (digest.get("config") or {}).get("aws:region"))
    unchanged = {entry["urn"] for entry in entries if entry["op"] in ("same", "refresh")}
    parents = {each["urn"]: (each.get("newState") or each.get("oldState") or {}).get("parent") for each in entries}
    return Document(
        name=name,
        kind="preview",
        resources=[_planned(step) for step in steps if step.operation != "delete"],
        steps=steps,
        other_steps=others,
        parents={urn: parent for urn, parent in parents.items() if parent and not _is_custom(parent, states)},
        complete=len(unchanged) >= (digest.get("changeSummary") or {}).get("same", 0),
        stack=stack_in(entries[0]["urn"]) if entries else None,
        unread=list(dict.fromkeys(entry["urn"] for entry in entries if _is_unread(entry))),
        refreshed=any(entry["op"] == "refresh" for entry in entries),
        failed=failed,
    )


def _infer_moved_providers(steps: list[Step], region: Any) -> list[Step]:
    """Makes a step for each default AWS provider whose region changes, since a preview leaves that provider out.

    `region` is the one in the stack's config. It is new if resources move to it, and none was there before.
    """
    listed = {step.new.urn for step in steps}
    old_regions: dict[str, list[Any]] = defaultdict(list)
    with_moves = set()
    for step in steps:
        provider = step.new.program.provider
        if _DEFAULT_AWS.search(provider) and step.before_refresh and "region" in step.before_refresh.inputs:
            old_regions[provider].append(step.before_refresh.inputs["region"])
            if "region" in step.reasons and step.new.inputs.get("region") == region:
                with_moves.add(provider)
    inferred = []
    for urn in sorted(with_moves - listed):
        if region not in old_regions[urn]:
            new = Resource(type_in(urn), name_in(urn), urn, {"region": region})
            [(commonest, _)] = Counter(map(str, old_regions[urn])).most_common(1)
            old = replace(new, inputs={"region": commonest})
            inferred.append(Step("update", new, old, old, (("region",),)))
    return inferred


def _is_custom(urn: str, states: Mapping[str, Any]) -> bool:
    """Unlike a component. Of one that the preview leaves out, only the type can tell: `aws:s3/bucket:Bucket`."""
    return bool(states[urn].get("custom", True)) if states.get(urn) else "/" in type_in(urn) or type_in(urn) in IMAGES


def _is_only_a_refresh(entries: list[dict[str, Any]]) -> bool:
    """A preview has a step of its own for the stack. Newer CLIs call a refresh that finds nothing a deletion."""
    on_the_stack = {entry["op"] for entry in entries if type_in(entry["urn"]) == STACK}
    return on_the_stack == {"refresh"} and {entry["op"] for entry in entries} <= {"refresh", "delete"}


def _is_unread(entry: dict[str, Any]) -> bool:
    new = entry.get("newState")
    return bool(new) and not entry["newState"].get("external") and about(type_in(entry["urn"])).is_unread


def with_refreshes_matched(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each refresh is called one, and has the URN of its resource's own step, which an alias may have changed."""
    if not any(entry["op"] == "refresh" for entry in entries):
        return entries
    urns = {_old_urn(entry): entry["urn"] for entry in entries if "oldState" in entry and not _is_refresh(entry)}
    return [
        entry | {"op": "refresh", "urn": urns.get(_old_urn(entry), entry["urn"])} if _is_refresh(entry) else entry
        for entry in entries
    ]


def _is_refresh(entry: dict[str, Any]) -> bool:
    """Newer CLIs call a refresh that finds a change an update. Unlike a real one, its new state has an id."""
    if entry["op"] == "update" and entry.get("detailedDiff") is not None:
        return bool(entry["newState"].get("id"))
    return bool(entry["op"] == "refresh")


def _old_urn(entry: dict[str, Any]) -> str:
    return str((entry.get("oldState") or {}).get("urn", entry["urn"]))


def _step(entries: list[dict[str, Any]], reader: StateReader, planned_outputs: Any) -> Step:
    """Joins the entries that `--refresh` and `--show-replacement-steps` give for one URN."""
    main = max(reversed(entries), key=lambda entry: (entry["op"] != "refresh", bool(entry.get("newState"))))
    refresh = next((entry for entry in entries if entry["op"] == "refresh"), main)
    own = "newState" if main.get("newState") else "oldState"
    main = main | {own: main[own] | {"urn": main["urn"]}}  # in an edited file, the two may disagree

    def state(entry: dict[str, Any], key: str) -> Resource | None:
        defaults = {"urn": entry["urn"], "provider": entry.get("provider")}
        return reader.resource(defaults | entry[key]) if entry.get(key) else None

    new, old = state(main, "newState"), main.get("oldState") or {}
    is_created = _operation(main) == "create"
    return Step(
        operation=_operation(main),
        new=new.with_program(run_at=None).with_placeholders(IN_PREVIEWS) if new else reader.resource(main["oldState"]),
        old=state(main, "oldState"),
        before_refresh=None if is_created else state(refresh, "oldState"),
        changed=_changed(main),
        forced_by=_forced_by(main),
        planned_outputs=from_pulumi(planned_outputs) or None,
        replacing=frozenset(str(each[0]) for each in map(parse_path, main.get("replaceReasons") or ()) if each),
        deletes_first=bool(old.get("pendingReplacement")),
        is_gone=is_created and any(entry.get("oldState") for entry in entries),
        was_imported=any(entry["op"] == "import" for entry in entries)
        or bool(old.get("importID") and old.get("modified") == old.get("created")),
    )


def _operation(entry: dict[str, Any]) -> Any:
    if not entry.get("newState"):
        return "delete"
    if entry["op"] in _REPLACING:
        return "replace"
    return entry["op"] if entry["op"] in ("create", "update") else "same"


def _changed(entry: dict[str, Any]) -> tuple[Address, ...]:
    """The detailed paths where the provider gives them, and else the inputs' names."""
    detailed = list(filter(None, map(parse_path, entry.get("detailedDiff") or ())))
    reasons = filter(None, map(parse_path, [*(entry.get("diffReasons") or ()), *(entry.get("replaceReasons") or ())]))
    covered = {address[0] for address in detailed} | set(_NOT_INPUTS)
    return tuple(dict.fromkeys([*detailed, *(address for address in reasons if address[0] not in covered)]))


def _forced_by(entry: dict[str, Any]) -> str | None:
    if _operation(entry) != "replace":
        is_unfinished = _operation(entry) == "update" and (entry.get("oldState") or {}).get("initErrors")
        return "initErrors" if is_unfinished else None
    old, new, reasons = entry.get("oldState") or {}, entry["newState"], entry.get("replaceReasons") or ()
    triggers = [state.get("replacementTrigger") for state in (old, new)]
    if old.get("taint"):
        return "taint"
    if None not in triggers and triggers[0] != triggers[1]:
        return "replacementTrigger"
    return next((option for reason, option in _NOT_INPUTS.items() if reason in reasons), None)


def _planned(step: Step) -> Resource:
    """The new inputs, beside what the last run sent and stored. What a refresh found is drift, and no evidence."""
    if step.operation == "create" or not step.before_refresh:
        return replace(step.new, deployed=None)
    return replace(step.new, deployed=Deployed(step.before_refresh.outputs, step.before_refresh.inputs))
