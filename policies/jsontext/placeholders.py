"""Text that stands in for a value that is not known yet, in a preview or in a template."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# What the helpers for programs put in place of an unknown string, in a preview only.
PLACEHOLDER = "(known after up)"
HOOKS_PLACEHOLDER = f"({PLACEHOLDER})"  # `why`'s hook must tell its own from the helpers'
STAND_IN = "\ufffc"  # the one character of a string that stands where a placeholder had no quotes


@dataclass(frozen=True, eq=False)
class Placeholders:
    """The patterns of placeholders. They depend on the place, since e-mail addresses and shell can look like one."""

    usual: re.Pattern[str]
    in_free_text: re.Pattern[str]
    in_commands: re.Pattern[str]


def _any_of(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(forms))


_IN_BRACES = r"\$\{[^}]{0,500}\}|\{\{[^}]{0,500}\}\}"
_IN_BRACKETS = r"<[A-Za-z_][\w .:/-]{0,80}>"  # CodePipeline's and the guides'
_IN_CAPITALS = r"<[A-Z_][A-Z0-9_ .:/-]{0,80}>"
_AS_IN_A_SHELL = r"\$[A-Z_][A-Z0-9_]+|\$\([\w.-]{1,80}\)"
_KNOWN_AFTER_UP = f"{re.escape(HOOKS_PLACEHOLDER)}|{re.escape(PLACEHOLDER)}"
_ALWAYS = (_IN_BRACES, _KNOWN_AFTER_UP, STAND_IN)

IN_PREVIEWS = Placeholders(*[_any_of(_KNOWN_AFTER_UP)] * 3)
IN_TEMPLATES = Placeholders(
    usual=_any_of(*_ALWAYS, _IN_BRACKETS, _AS_IN_A_SHELL),
    in_free_text=_any_of(*_ALWAYS, _IN_CAPITALS, _AS_IN_A_SHELL),
    in_commands=_any_of(*_ALWAYS, _IN_CAPITALS),
)

# Loops and conditions of Terraform, Jinja, Go and Mustache.
CONTROL_FLOW = re.compile(r"%\{~?\s*(?:if|for)\b|\{%|\{\{[-~]?\s*(?:[#^]\w|(?:if|range|with|end)\b)")
_TOKEN = re.compile(rf'\\.|"|\$\{{|\{{\{{(?![{{"])|\{{#|{_IN_BRACKETS}|{_AS_IN_A_SHELL}', re.DOTALL)
_BRACE = re.compile("[{}]")
_WORD = re.compile(r"[\w.+-]*")
_UNFIT_FOR_A_STRING = re.compile(r'["\\\x00-\x1f]')
# By how a placeholder starts.
_FORMS = {"${": "${...}", "{{": "{{...}}", "<": "<NAME>", "$(": "$(name)", "$": "$NAME", STAND_IN: "${...}"}


class Pending(str):
    """A string that holds a placeholder. Without text beside that, it may turn out to be a value of any type."""

    form: str  # of the first placeholder. Its own text is not printed, as it may be part of a password after all
    around: list[str]  # the text before, between and after the placeholders

    @staticmethod
    def detect(text: str, placeholder: re.Pattern[str]) -> "Pending | None":
        """Returns `text` as a `Pending`, or None if it holds no placeholder."""
        if not (first := placeholder.search(text)):
            return None
        pending = Pending(text)
        pending.form = next((form for start, form in _FORMS.items() if first[0].startswith(start)), PLACEHOLDER)
        pending.around = placeholder.split(text)
        return pending

    def may_become(self, value: object) -> bool:
        """Whether filling in the placeholders could give `value`."""
        if not isinstance(value, str):
            return not any(self.around)
        first, *between, last = self.around
        position = len(first)
        for text in between:
            if (position := value.find(text, position)) < 0:
                return False
            position += len(text)
        return value.startswith(first) and value.endswith(last, position)


def mark_pending(value: Any, placeholders: Placeholders) -> Any:
    """A copy of parsed JSON, in which each string that holds a placeholder is `Pending`."""
    if isinstance(value, str):
        return Pending.detect(value, placeholders.usual) or value
    if isinstance(value, list):
        return [mark_pending(item, placeholders) for item in value]
    if isinstance(value, dict):
        return {key: mark_pending(item, placeholders) for key, item in value.items()}
    return value


def as_json(template: str) -> str:
    """Turns a template into JSON.

    Quotes each bare placeholder, takes the quotes out of each quoted one, and blanks Jinja's comments.
    """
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
    """Yields where each placeholder starts and ends, and whether it is within a string."""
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
