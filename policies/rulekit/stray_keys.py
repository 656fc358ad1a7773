"""Works out what a key that the provider drops was meant to be."""

from ..ecs.shapes import Address, shape_at
from ..model import Resource
from ..model.text import closest
from ..provider.decode import DroppedKey

MAX_SUGGESTIONS = 100  # difflib is slow, and a message lists only the first findings
# Mix-ups that no likeness of spelling would explain, by the list that the entry stands in.
_MIX_UPS = {("environment", "key"): "name", ("secrets", "value"): "valueFrom"}


def meant_field(dropped: DroppedKey) -> str | None:
    within = str(dropped.parent[1]) if len(dropped.parent) == 3 else ""
    return _MIX_UPS.get((within, dropped.key.lower())) or closest(dropped.key, shape_at(dropped.parent).fields)


def misspelt_required_fields(task: Resource) -> dict[Address, DroppedKey]:
    """Each missing field that a stray key was meant for. `container-schema` reports the two as one."""
    decoded = task.decoded
    misspelt: dict[Address, DroppedKey] = {}
    for dropped in decoded.dropped[:MAX_SUGGESTIONS] if decoded.faulty else ():
        meant = meant_field(dropped)
        if meant and (*dropped.parent, meant) in decoded.faulty and meant not in task.at(dropped.parent).value:
            misspelt.setdefault((*dropped.parent, meant), dropped)
    return misspelt
