"""Each policy's page, in Markdown, for `policy NAME`, SARIF's help, the pack's readme and docs/policies.md."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from difflib import SequenceMatcher
from typing import Any

from .model import Opaque, Resource, Rule
from .model.resource import types_in
from .rules import RULES
from .runner.config import Setting
from .runner.result import describe_all
from .runner.run import run_rules


def page(rule: Rule) -> str:
    """Writes a policy's whole page, with its example and what the policy prints for that."""
    results = run_rules(rule.example.before, [Setting(rule, "advisory", {})], lambda _: None)
    printed = "```text\n" + "\n".join(describe_all(result.findings) for result in results) + "\n```"
    summary = f"{rule.description} Default: **{default_level(rule)}**. Severity: {rule.severity}."
    return "\n\n".join([f"## {rule.name}", summary, *_prose(rule), _diff(rule), "It prints:", printed, _evidence(rule)])


def entry(rule: Rule) -> str:
    """The page for the manual, without what its table says, and with only the lines of the example that change."""
    return "\n\n".join([f"## {rule.name}", *_prose(rule), _diff(rule, only_changes=True), _evidence(rule)])


def table(*, linked: bool) -> str:
    """Writes the table of every policy. `linked` is for a document that holds their pages too."""
    rows = ["| Policy | Subject | Default |", "|---|---|---|"]
    for rule in RULES:
        name = f"[`{rule.name}`](#{rule.name})" if linked else f"`{rule.name}`"
        can_remediate = ", can remediate" if rule.remediates else ""
        rows.append(f"| {name} | {rule.description} | {default_level(rule)}{can_remediate} |")
    return "\n".join(rows)


def _paragraph(text: str) -> str:
    """Wraps a paragraph anew, or each item of a list."""
    indent = "  " if text.startswith("- ") else ""
    items = (" ".join(item.split()) for item in re.split(r"\n(?=- )", text))
    wrapper = textwrap.TextWrapper(120, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, items))


def make_url(source: str) -> str:
    """The URL of a piece of evidence, which a rule gives as a URL or as `owner/repository#number`."""
    thread = re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", source)
    return f"https://github.com/{thread[1]}/issues/{thread[2]}" if thread else source


def _link(source: str) -> str:
    address = make_url(source)
    return f"<{source}>" if address == source else f"[{source}]({address})"


def _lines_of_json(value: Any, indent: str = "", depth: int = 0) -> str:
    """Prints JSON with one line for each input, and one for each field of a container."""
    holds_objects = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if depth > 2 or not (holds_objects or (isinstance(value, dict) and value and depth != 1)):
        return json.dumps(value, default=lambda opaque: f"<{opaque.value}>")
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _lines_of_json(item, inner, depth + 1) for item in value) + f"\n{indent}]"
    lines = (f'{inner}"{key}": {_lines_of_json(item, inner, depth + 1)}' for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _decoded(values: Mapping[str, Any]) -> str:
    text = values.get("containerDefinitions", Opaque.UNKNOWN)
    return _lines_of_json({**values, "containerDefinitions": json.loads(text)} if isinstance(text, str) else values)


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


def _diff(rule: Rule, *, only_changes: bool = False) -> str:
    """Shows the rule's example as a diff, from the fault to its fix."""
    before, after = (
        "\n".join(line for resource in resources for line in _show(resource)).split("\n")
        for resources in (rule.example.before, rule.example.after)
    )
    lines = []
    # Without their commas, so that a line does not differ because another follows it.
    old, new = ([line.rstrip(",") for line in side] for side in (before, after))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change != "equal":
            lines += [
                *(f"- {line}" for line in before[old_start:old_end]),
                *(f"+ {line}" for line in after[new_start:new_end]),
            ]
        elif not only_changes:
            lines += (f"  {line}" for line in after[new_start:new_end])
    body = textwrap.dedent("\n".join(line[2:] for line in lines)).split("\n")
    return "\n".join(["```diff", *(line[:2] + rest for line, rest in zip(lines, body, strict=True)), "```"])


def default_level(rule: Rule) -> str:
    return "always advisory" if rule.always_advisory else rule.level


def _prose(rule: Rule) -> Iterator[str]:
    yield from map(_paragraph, (rule.why or "").split("\n\n"))
    yield _paragraph(f"**Fix.** {rule.fix}")
    if rule.remediates:
        yield _paragraph(f"**Remediation.** {rule.remediates}")
    for name, schema in rule.options.items():
        yield _paragraph(f"**Option `{name}`** (default `{json.dumps(schema['default'])}`). {schema['description']}")


def _evidence(rule: Rule) -> str:
    return _paragraph(f"Evidence: {', '.join(map(_link, rule.evidence))}.")
