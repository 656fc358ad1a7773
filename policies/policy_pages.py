"""Each policy's page, in Markdown, for `policy NAME`, SARIF's help, the pack's readme and docs/policies.md."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from typing import Any

from .model import Opaque, Resource, Rule
from .model.resource import types_in
from .rules import RULES
from .runner.config import Setting
from .runner.result import describe_all
from .runner.run import run_rules

_WIDTH = 110


def page(rule: Rule) -> str:
    return "\n\n".join(_section(rule))


def table(*, linked: bool) -> str:
    """Of every policy. `linked` is for a document that holds their pages too."""
    rows = ["| Policy | Subject | Default | Remediates |", "|---|---|---|---|"]
    for rule in RULES:
        name = f"[`{rule.name}`](#{rule.name})" if linked else f"`{rule.name}`"
        rows.append(f"| {name} | {rule.description} | {default_level(rule)} | {'yes' if rule.remediates else 'no'} |")
    return "\n".join(rows)


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_long_words=False, break_on_hyphens=False)


def _link(source: str) -> str:
    if thread := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", source):
        return f"[{source}](https://github.com/{thread[1]}/issues/{thread[2]})"
    return f"<{source}>"


def _compact_json(value: Any, indent: str = "", used: int = 0) -> str:
    """Breaks only the lists and objects that do not fit on a line."""
    flat = json.dumps(value, default=lambda opaque: f"<{opaque.value}>")
    if len(indent) + used + len(flat) <= _WIDTH or not isinstance(value, (dict, list)):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _compact_json(item, inner) for item in value) + f"\n{indent}]"
    lines = (f'{inner}"{key}": {_compact_json(item, inner, len(key) + 4)}' for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _decoded(values: Mapping[str, Any]) -> str:
    text = values.get("containerDefinitions", Opaque.UNKNOWN)
    return _compact_json({**values, "containerDefinitions": json.loads(text)} if isinstance(text, str) else values)


def _show(resource: Resource) -> Iterator[str]:
    yield f"// {resource.type}" + (f", on {resource.provider_version}" if resource.provider_version else "")
    if resource.program.run_at:
        yield f"// in a run at {datetime.fromtimestamp(resource.program.run_at, timezone.utc):%Y-%m-%dT%H:%M:%SZ}"
    if resource.program.ignore_changes:
        yield f"// ignoreChanges: {json.dumps(resource.program.ignore_changes)}"
    for name, urns in resource.program.dependencies.items():
        yield f"// {name} comes from: {', '.join(types_in(urn)[-1] for urn in urns)}"
    yield _decoded(resource.inputs)
    if resource.outputs:
        yield "// stored by ECS:\n" + _decoded(resource.outputs)


def _code(resources: tuple[Resource, ...]) -> str:
    return "```jsonc\n" + "\n".join(line for resource in resources for line in _show(resource)) + "\n```"


def default_level(rule: Rule) -> str:
    return "always advisory" if rule.always_advisory else rule.level


def _section(rule: Rule) -> Iterator[str]:
    yield f"## {rule.name}"
    yield f"{rule.description} Default: **{default_level(rule)}**. Severity: {rule.severity}."
    yield from map(_paragraph, (rule.why or "").split("\n\n"))
    yield _paragraph(f"**Fix.** {rule.fix}")
    if rule.remediates:
        yield _paragraph(f"**Remediation.** {rule.remediates}")
    for name, schema in rule.options.items():
        yield _paragraph(f"**Option `{name}`** (default `{json.dumps(schema['default'])}`). {schema['description']}")
    yield "Before:"
    yield _code(rule.example.before)
    results = run_rules(rule.example.before, [Setting(rule, "advisory", {})], lambda _: None)
    yield "```text\n" + "\n".join(describe_all(result.findings) for result in results) + "\n```"
    yield "After:"
    yield _code(rule.example.after)
    yield "Evidence:"
    yield "\n".join(f"- {_link(source)}" for source in rule.evidence)
