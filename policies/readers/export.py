"""The output of `pulumi stack export`."""

from ..rules import TYPES
from .document import Assumptions, Document
from .files import Source
from .states import StateReader, type_in, well_formed


def recognises(source: Source) -> bool:
    deployment = source.value.get("deployment") if isinstance(source.value, dict) else None
    return isinstance(deployment, dict) and ("version" in source.value or "resources" in deployment)


def read(source: Source, assumptions: Assumptions) -> Document:
    with well_formed(source, "pulumi stack export"):
        states = source.value["deployment"].get("resources") or []
        reader = StateReader(states, assumptions.provider_version)
        resources = [
            reader.resource(state)
            for state in states
            if type_in(state["urn"]) in TYPES and not state.get("delete") and not state.get("external")
        ]
    return Document(source.name, "export", resources)
