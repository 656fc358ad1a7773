"""Reads the output of `pulumi stack export` and of `sst state export`, and a self-managed backend's checkpoint."""

from typing import Any

from ..model.resource import stack_in
from ..model.resource_types import about
from .document import Assumptions, Document, Source
from .states import StateReader, type_in, well_formed


def recognises(source: Source) -> bool:
    return _deployment(source.value) is not None


def read(source: Source, assumptions: Assumptions) -> Document:
    with well_formed(source.name, "pulumi stack export"):
        return read_states(source.name, _deployment(source.value).get("resources") or [], assumptions)


def read_states(name: str, states: list[dict[str, Any]], assumptions: Assumptions) -> Document:
    reader = StateReader(states, assumptions.provider_version)
    managed = [
        (state, about(type_in(state["urn"]))) for state in states if not (state.get("delete") or state.get("external"))
    ]
    return Document(
        name,
        "export",
        [reader.resource(state) for state, row in managed if row.read_by],
        stack=stack_in(states[0]["urn"]) if states else None,
        unread=[state["urn"] for state, row in managed if row.is_unread],
    )


def _deployment(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    deployment, checkpoint = value.get("deployment"), value.get("checkpoint")
    if isinstance(checkpoint, dict) and "stack" in checkpoint:
        return checkpoint.get("latest") or {}  # a stack that was never updated has none
    if isinstance(value.get("stack"), str) and isinstance(value.get("latest"), dict):
        return value["latest"]
    is_export = isinstance(deployment, dict) and ("version" in value or "resources" in deployment)
    return deployment if is_export else None
