"""Inputs on which time could grow faster than their size: odd files, and graphs of resources."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from policies.model import SERVICE, TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING

from . import workloads

Arguments = list[str | Path]
Step = dict[str, Any]
Graph = tuple[dict[str, Any], int]  # a preview, and how many roots each task definition in it has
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


def glob_config(size: int) -> dict[str, Any]:
    """Exempts every other one of that many resources, each by a glob of its own."""
    globs = (f"*::app-{number}" if number % 4 else f"urn:*:app-{number}" for number in range(0, size, 2))
    return {"env-value-missing": {"exempt": [{"resource": glob, "reason": "a benchmark"} for glob in globs]}}


def globs_in_check(folder: Path, size: int) -> Arguments:
    config = _written(folder / "config", glob_config(size))
    return ["check", _written(folder / "stack", workloads.export(size, 2)), "--config", config]


def long_name(folder: Path, size: int) -> Arguments:
    variables = [{"name": f"V{number}"} for number in range(size)]
    task = [_WEB | {"name": "a" * 50 * size, "environment": variables}]
    return ["check", _written(folder / "task", task), "--format=json"]


# Each title, its workload, and the larger of its two sizes.
CASES: dict[str, tuple[Callable[[Path, int], Arguments], int]] = {
    "`diff` of 20,000 host-mode ports, against 2,000": (host_mode_ports, 20_000),
    "one key repeated 50,000 times, against 5,000": (repeated_key, 50_000),
    "2,500 exemptions with wildcards, against 250": (exemptions, 2500),
    "`check` of 2,000 task definitions with 1,000 globs, against a tenth of each": (globs_in_check, 2000),
    "JSON for a name of 500 KB and 10,000 findings, against a tenth of each": (long_name, 10_000),
}


def _step(type_: str, name: str, old: dict[str, Any], new: dict[str, Any], *sources: Step) -> Step:
    urn = f"urn:pulumi:dev::shop::{type_}::{name}"
    depends = {key: [source["urn"] for source in sources] for key in new}
    return {
        "op": "replace" if type_ == TASK_DEFINITION else "update",
        "urn": urn,
        "oldState": {"urn": urn, "inputs": old, "outputs": old | {"stdout": f"output-{name}"}},
        "newState": {"urn": urn, "inputs": new, "propertyDependencies": depends},
        "diffReasons": list(new),
    }


def _command(number: int, *sources: Step) -> Step:
    new = {"create": UNKNOWN_STRING if sources else "edited"}
    return _step("command:local:Command", str(number), {"create": "old"}, new, *sources)


def _task(number: int, *sources: Step) -> Step:
    old, new = ({"containerDefinitions": text} for text in (json.dumps([_WEB]), UNKNOWN_STRING))
    return _step(TASK_DEFINITION, str(number), old, new, *sources)


def chain(size: int) -> Graph:
    steps = [_command(0)]
    for number in range(1, size):
        steps.append(_command(number, steps[-1]))
    return {"steps": [*steps, _task(0, steps[-1])]}, 1


def fan_out(size: int) -> Graph:
    root = _command(0)
    return {"steps": [root, *(_task(number, root) for number in range(size))]}, 1


def fan_in(size: int) -> Graph:
    roots = list(map(_command, range(size)))
    return {"steps": [*roots, _task(0, *roots)]}, size


def services_on_one_root(size: int) -> Graph:
    """Each service has a task definition of its own, and all of those are built from one edited command."""
    root = _command(0)
    steps = [root]
    for number in range(size):
        task = _task(number, root)
        old, new = ({"taskDefinition": arn} for arn in (f"arn:aws:ecs:r:1:task-definition/{number}:1", UNKNOWN_STRING))
        steps += [task, _step(SERVICE, f"app-{number}", old, new, task)]
    return {"steps": steps}, 1


def faulty_tasks(size: int) -> dict[str, Any]:
    """A preview in which each task definition is replaced for a variable that has no value."""
    stored, sent = (json.dumps([_WEB | {"environment": variables}]) for variables in ([], [{"name": "FLAG"}]))
    inputs = {"containerDefinitions": sent}
    steps = [_step(TASK_DEFINITION, f"app-{number}", inputs, inputs) for number in range(size)]
    for step in steps:
        step["oldState"]["outputs"] = {"containerDefinitions": stored}
    return {"steps": steps}


GRAPHS = {"a chain": chain, "a fan from one root": fan_out, "a fan into one task": fan_in}
