"""The output of `pulumi stack export`, and a self-managed backend's checkpoint."""

from typing import Any

from ..model.resource import stack_in
from ..model.resource_types import about
from .document import Assumptions, Document, Source
from .states import StateReader, type_in, well_formed


def recognises(source: Source) -> bool:
    return _deployment(source.value) is not None


def read(source: Source, assumptions: Assumptions) -> Document:
    with well_formed(source, "pulumi stack export"):
        states = _deployment(source.value).get("resources") or []
        reader = StateReader(states, assumptions.provider_version)
        resources = [
            reader.resource(state)
            for state in states
            if about(type_in(state["urn"])).read_by and not state.get("delete") and not state.get("external")
        ]
        return Document(source.name, "export", resources, stack=stack_in(states[0]["urn"]) if states else None)


def _deployment(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    deployment, checkpoint = value.get("deployment"), value.get("checkpoint")
    if isinstance(checkpoint, dict) and "stack" in checkpoint:
        return checkpoint.get("latest") or {}  # a stack that was never updated has none
    is_export = isinstance(deployment, dict) and ("version" in value or "resources" in deployment)
    return deployment if is_export else None
