"""Inputs on which time once grew faster than their size. Each function writes one, and returns the arguments."""

import json
from collections.abc import Callable
from pathlib import Path

from . import workloads

Arguments = list[str | Path]
_WEB = {"name": "web", "image": "nginx", "memory": 128}


def _written(file: Path, content: object) -> Path:
    file.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return file


def host_mode_ports(folder: Path, size: int) -> Arguments:
    sent = [{"containerPort": port} for port in range(1, size + 1)]
    stored = [mapping | {"hostPort": mapping["containerPort"]} for mapping in sent]
    old, new = (
        _written(folder / name, [_WEB | {"portMappings": ports}]) for name, ports in (("old", stored), ("new", sent))
    )
    return ["diff", old, new, "--network-mode=host"]


def repeated_key(folder: Path, size: int) -> Arguments:
    text = json.dumps([_WEB | {"environment": [{"name": "A"}]}])
    return ["check", _written(folder / "task", text.replace("{", "{" + '"links":[],' * size, 1))]


def exemptions(folder: Path, size: int) -> Arguments:
    exempt = [{"resource": f"urn:pulumi:other-{number}::*", "reason": "a benchmark"} for number in range(size)]
    config = _written(folder / "config", {"env-value-missing": {"exempt": exempt}})
    return ["check", _written(folder / "stack", workloads.export(200, 10)), "--config", config]


def long_name(folder: Path, size: int) -> Arguments:
    variables = [{"name": f"V{number}"} for number in range(size)]
    task = [_WEB | {"name": "a" * 50 * size, "environment": variables}]
    return ["check", _written(folder / "task", task), "--format=json"]


# Each title, its workload, and the larger of its two sizes.
CASES: dict[str, tuple[Callable[[Path, int], Arguments], int]] = {
    "`diff` of 20,000 host-mode ports, against 2,000": (host_mode_ports, 20_000),
    "one key repeated 50,000 times, against 5,000": (repeated_key, 50_000),
    "2,500 exemptions with wildcards, against 250": (exemptions, 2500),
    "JSON for a name of 500 KB and 10,000 findings, against a tenth of each": (long_name, 10_000),
}
