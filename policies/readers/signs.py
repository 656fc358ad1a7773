"""Tells whether a file has to do with ECS, so that no other tool's file fails a run."""

import re
from typing import Any

from ..ecs.shapes import CONTAINERS

_FIELDS = CONTAINERS.child(0).by_lower_case.keys()
# Fields that the containers of Kubernetes, Compose and dev containers do not have.
_ECS_ONLY = (
    *("portmappings", "essential", "logconfiguration", "memoryreservation", "mountpoints", "volumesfrom"),
    *("firelensconfiguration", "linuxparameters", "dockerlabels", "repositorycredentials", "environmentfiles"),
)
_IN_TEXT = re.compile(
    r"container_?definitions\W|AWS::ECS::|aws:ecs[/:]|aws_ecs_"
    rf"""|\b(?:{"|".join(_ECS_ONLY)})\\?["']?\s*[:=]\s*(?:[\[{{\d$]|true|false)""",  # also in HCL's `jsonencode`
    re.IGNORECASE,
)
_CONTAINER_KEYS = [
    re.compile(rf"""["']{key}\\?["']\s*:""") for key in ("name", "image", "(?:memory|environment|secrets)")
]
_PICTURE = re.compile(r"://|\.(?:png|jpe?g|gif|svg|webp|ico|avif)$", re.IGNORECASE)


def text_shows_ecs(text: str) -> bool:
    """Whether a text that cannot be parsed seems to be about ECS."""
    return bool(_IN_TEXT.search(text)) or all(key.search(text) for key in _CONTAINER_KEYS)


def has_ecs_only_field(value: Any) -> bool:
    return isinstance(value, dict) and any(key.lower() in _ECS_ONLY for key in value)


def has_name_and_image(value: Any) -> bool:
    return isinstance(value, dict) and {"name", "image"} <= set(map(str.lower, value))


def is_surely_a_container(value: Any) -> bool:
    """Whether a value can only be an ECS container. A name and an image are not enough: a product has those too."""
    if not has_name_and_image(value):
        return False
    fields = {key.lower(): item for key, item in value.items()}
    variables = fields.get("environment") or fields.get("secrets")
    if has_ecs_only_field(value) or (isinstance(variables, list) and isinstance(variables[0], dict)):
        return True
    is_image = isinstance(fields["image"], str) and not _PICTURE.search(fields["image"])
    is_name = isinstance(fields["name"], str) and " " not in fields["name"]
    return is_image and is_name and (fields.keys() <= _FIELDS or type(fields.get("memory")) is int)
