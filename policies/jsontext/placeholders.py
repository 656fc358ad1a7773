"""Text that stands in for a value that is not known yet, in a preview or in a template."""

import re
from collections.abc import Iterator
from typing import Any

# What the helpers for programs put in place of an unknown string, in a preview only.
PLACEHOLDER = "(known after up)"

Placeholders = re.Pattern[str]
IN_PREVIEWS: Placeholders = re.compile(re.escape(PLACEHOLDER))
STAND_IN = "\ufffc"  # the one character of a string that stands where a placeholder had no quotes
# CodePipeline's and the guides' <NAME>, and the shell's $NAME and $(name).
_SIMPLE = r"<[A-Za-z_][\w .:/-]{0,80}>|\$[A-Z_][A-Z0-9_]+|\$\([\w.-]{1,80}\)"
IN_TEMPLATES: Placeholders = re.compile(
    rf"\$\{{[^}}]{{0,500}}\}}|\{{\{{[^}}]{{0,500}}\}}\}}|{_SIMPLE}|{re.escape(PLACEHOLDER)}|{STAND_IN}"
)
# Loops and conditions of Terraform, Jinja, Go and Mustache.
CONTROL_FLOW = re.compile(r"%\{~?\s*(?:if|for)\b|\{%|\{\{[-~]?\s*(?:[#^]\w|(?:if|range|with|end)\b)")
_TOKEN = re.compile(rf'\\.|"|\$\{{|\{{\{{(?![{{"])|\{{#|{_SIMPLE}', re.DOTALL)
_BRACE = re.compile("[{}]")
_WORD = re.compile(r"[\w.+-]*")
_UNFIT_FOR_A_STRING = re.compile(r'["\\\x00-\x1f]')


class Pending(str):
    """A string that holds a placeholder. It may turn out to be any value, of any type."""

    __slots__ = ()


def mark_pending(value: Any, placeholders: Placeholders) -> Any:
    """A copy of parsed JSON, in which each string that holds a placeholder is `Pending`."""
    if isinstance(value, str):
        return Pending(value) if placeholders.search(value) else value
    if isinstance(value, list):
        return [mark_pending(item, placeholders) for item in value]
    if isinstance(value, dict):
        return {key: mark_pending(item, placeholders) for key, item in value.items()}
    return value


def as_json(template: str) -> str:
    """Quotes each bare placeholder, takes the quotes out of each quoted one, and blanks Jinja's comments."""
    pieces: list[str] = []
    position, end_of_bare = 0, -1
    for start, end, quoted in _placeholders(template):
        if quoted:
            replacement = _UNFIT_FOR_A_STRING.sub(" ", template[start:end])
        elif template.startswith("{#", start):
            replacement = ""
        else:
            # A number may be made of several parts, as in 80${n} or ${a}${b}.
            while start > position and _WORD.fullmatch(template[start - 1]):
                start -= 1
            replacement = "" if start == end_of_bare else f'"{STAND_IN}"'
            end = end_of_bare = _end_of_word(template, end)
        pieces += [template[position:start], replacement.ljust(end - start)]
        position = end
    return "".join(pieces) + template[position:]


def _placeholders(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each one starts and ends, and whether it is within a string."""
    position, quoted = 0, False
    while token := _TOKEN.search(text, position):
        position = token.end()
        if token[0] == '"':
            quoted = not quoted
        elif not token[0].startswith("\\") and not (quoted and token[0] == "{#"):
            end = _end_of_placeholder(text, token)
            if end is None:
                return
            yield token.start(), end, quoted
            position = end


def _end_of_placeholder(text: str, opening: re.Match[str]) -> int | None:
    if opening[0] == "${":
        depth = 1
        for brace in _BRACE.finditer(text, opening.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return brace.end()
        return None
    if closing := {"{{": "}}", "{#": "#}"}.get(opening[0]):
        found = text.find(closing, opening.end())
        return None if found < 0 else found + len(closing)
    return opening.end()


def _end_of_word(text: str, offset: int) -> int:
    word = _WORD.match(text, offset)
    return word.end() if word else offset
