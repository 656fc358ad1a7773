"""Learns the secrets of the Pulumi ESC environments that a stack imports.

`pulumi config` shows only their `pulumiConfig`, and takes no `--override-env`. But a program also gets their
`environmentVariables` and `files`, so each environment is opened by itself.
"""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .cli import Cli


class Opened(NamedTuple):
    secrets: list[Any]
    sources: set[str]  # the environments that its values come from
    settings: set[str]  # the keys of its `pulumiConfig`


def list_imports(definition: Any) -> list[str] | None:
    """Lists what a stack's `environment` imports. None if it may make secrets itself, which no command shows."""
    if isinstance(definition, dict):
        if "fn::" in json.dumps(definition.get("values")):
            return None
        definition = definition.get("imports")
    entries = definition or []
    if not isinstance(entries, list):
        return None
    # An import with options is an object whose one key is the name.
    return [str(name) for entry in entries for name in (entry if isinstance(entry, dict) else [entry])]


def open_environments(
    cli: Cli, organization: str, imports: Sequence[str], overrides: Mapping[str, str]
) -> list[Opened] | None:
    """Opens what the preview opened. None if that cannot give the same secrets as the preview got."""
    if not overrides.keys() <= set(imports):  # only the service can replace an import of an import
        return None
    environments = []
    for name in dict.fromkeys(overrides.get(each, each) for each in imports):
        opened = _open(cli, organization, name)
        if (opened.sources - {_strip_version(name)}) & set(map(_strip_version, overrides)):
            return None
        # A login, for example, gives new credentials each time.
        if opened.secrets and _open(cli, organization, name).secrets != opened.secrets:
            return None
        environments.append(opened)
    return environments


def _open(cli: Cli, organization: str, name: str) -> Opened:
    reference = f"{organization}/{name if '/' in name else f'default/{name}'}"
    # The command writes the environment's `files` into the temporary folder, and leaves them there.
    with tempfile.TemporaryDirectory(prefix="ecs-diff-guard-") as folder:
        private = replace(cli, environment={**cli.environment, "TMPDIR": folder, "TMP": folder})
        root = private.ask(dict, "env", "open", reference, "--format=detailed")
    sections = _get_members(root)
    for variable in _get_members(sections.get("files")):  # which holds only the path of such a file
        _get_members(sections.get("environmentVariables")).pop(variable, None)
    nodes = list(_walk_nodes(root))
    return Opened(
        secrets=[_unwrap(node) for node in nodes if node.get("secret")],
        sources={_strip_version(node.get("trace", {}).get("def", {}).get("environment", "")) for node in nodes},
        settings=set(_get_members(sections.get("pulumiConfig"))),
    )


def _strip_version(name: str) -> str:
    return name.partition("@")[0]


def _get_members(node: Mapping[str, Any] | None) -> dict[str, Any]:
    value = (node or {}).get("value")
    return value if isinstance(value, dict) else {}


def _walk_nodes(node: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Walks the detailed format, in which each value is an object with `value`, `secret` and `trace`."""
    yield node
    for child in node["value"] if isinstance(node.get("value"), list) else _get_members(node).values():
        yield from _walk_nodes(child)


def _unwrap(node: Mapping[str, Any]) -> Any:
    """Turns a node of the detailed format into a plain value."""
    value = node.get("value")
    if isinstance(value, dict):
        return {key: _unwrap(child) for key, child in value.items()}
    return list(map(_unwrap, value)) if isinstance(value, list) else value
