"""The provider's comparison of container definitions, for the versions that the tests use (not 6.48 to 6.49)."""

import json
from typing import Any

from .ecs import Container, without_nulls

Version = tuple[int, ...]


def equivalent(old: str, new: str, version: Version, *, awsvpc: bool) -> bool:
    return _reduced(old, version, awsvpc) == _reduced(new, version, awsvpc)


def _reduced(text: str, version: Version, awsvpc: bool) -> list[Container]:
    containers = [_reduced_container(container, version, awsvpc) for container in without_nulls(json.loads(text))]
    return _by_name(containers) if version >= (6, 25, 0) else containers


def _reduced_container(container: Container, version: Version, awsvpc: bool) -> Container:
    container = {"essential": True, "cpu": 0, **container}
    container["environment"] = _by_name(container.get("environment", []))
    if version >= (6, 23, 0):
        container["secrets"] = _by_name(container.get("secrets", []))
    for mapping in container.get("portMappings", []):
        mapping.setdefault("protocol", "tcp")
        mapping["hostPort"] = mapping.get("hostPort") or (mapping.get("containerPort", 0) if awsvpc else 0)
    if health := container.get("healthCheck"):
        if version >= (6, 42, 1):
            health.setdefault("timeout", 5)
        if version >= (6, 50, 0):
            health.setdefault("interval", 30)
            health.setdefault("retries", 3)
    return {key: value for key, value in container.items() if value != []}


def _by_name(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(entries, key=lambda entry: entry.get("name", ""))
