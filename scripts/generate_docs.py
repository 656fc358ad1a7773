"""Writes docs/policies.md from the rules. `make generate` runs it."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from policies.model import Opaque, Resource, Rule
from policies.rules import RULES
from policies.runner.config import parse_config
from policies.runner.messages import describe_all
from policies.runner.run import run_rules

TARGET = Path(__file__).resolve().parents[1] / "docs" / "policies.md"
WIDTH = 110

INTRODUCTION = """\
# Policies

<!-- Generated from policies/rules by `make generate`. Edit the rules, not this file. -->

Each policy reports once for each resource, and lists at most 20 findings. Messages hold names and paths, never
values. A policy that predicts a diff is silent while `ignoreChanges` covers the input that it reads.
Every policy takes the option [`exempt`](organization.md#exemptions). Examples show `containerDefinitions` decoded.
"""


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_long_words=False, break_on_hyphens=False)


def link(source: str) -> str:
    if thread := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", source):
        return f"[{source}](https://github.com/{thread[1]}/issues/{thread[2]})"
    return f"<{source}>"


def compact_json(value: Any, indent: str = "", used: int = 0) -> str:
    """Breaks only the lists and objects that do not fit on a line."""
    flat = json.dumps(value, default=lambda opaque: f"<{opaque.value}>")
    if len(indent) + used + len(flat) <= WIDTH or not isinstance(value, (dict, list)):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + compact_json(item, inner) for item in value) + f"\n{indent}]"
    lines = (f'{inner}"{key}": {compact_json(item, inner, len(key) + 4)}' for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def decoded(values: Mapping[str, Any]) -> str:
    text = values.get("containerDefinitions", Opaque.UNKNOWN)
    return compact_json({**values, "containerDefinitions": json.loads(text)} if isinstance(text, str) else values)


def show(resource: Resource) -> Iterator[str]:
    yield f"// {resource.type}" + (f", on {resource.provider_version}" if resource.provider_version else "")
    if resource.run_at:
        yield f"// in a run at {datetime.fromtimestamp(resource.run_at, timezone.utc):%Y-%m-%dT%H:%M:%SZ}"
    if resource.ignore_changes:
        yield f"// ignoreChanges: {json.dumps(resource.ignore_changes)}"
    yield decoded(resource.inputs)
    if resource.outputs:
        yield "// stored by ECS:\n" + decoded(resource.outputs)


def code(resources: tuple[Resource, ...]) -> str:
    return "```jsonc\n" + "\n".join(line for resource in resources for line in show(resource)) + "\n```"


def default_level(rule: Rule) -> str:
    return "always advisory" if rule.always_advisory else rule.level


def section(rule: Rule) -> Iterator[str]:
    yield f"## {rule.name}"
    yield f"{rule.description} Default: **{default_level(rule)}**. Severity: {rule.severity}."
    yield from map(paragraph, (rule.why or "").split("\n\n"))
    yield paragraph(f"**Fix.** {rule.fix}")
    if rule.remediates:
        yield paragraph(f"**Remediation.** {rule.remediates}")
    for name, schema in rule.options.items():
        yield paragraph(f"**Option `{name}`** (default `{json.dumps(schema['default'])}`). {schema['description']}")
    yield "Before:"
    yield code(rule.example.before)
    results = run_rules(rule.example.before, parse_config({"all": "disabled", rule.name: rule.level}), print)
    yield "```text\n" + "\n".join(describe_all(result.findings) for result in results) + "\n```"
    yield "After:"
    yield code(rule.example.after)
    yield "Evidence:"
    yield "\n".join(f"- {link(source)}" for source in rule.evidence)


def render() -> str:
    rows = [
        f"| [`{rule.name}`](#{rule.name}) | {rule.description} | {default_level(rule)} "
        f"| {'yes' if rule.remediates else 'no'} |"
        for rule in RULES
    ]
    table = "\n".join(["| Policy | Subject | Default | Remediates |", "|---|---|---|---|", *rows])
    return "\n\n".join([INTRODUCTION.rstrip(), table, *(part for rule in RULES for part in section(rule))]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
