"""Cuts JavaScript, TypeScript or JSON into tokens, nested by their brackets, without comments and type arguments."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""(?P<skipped>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))
    |(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|\$\{(?:[^{}`]|`[^`]*`|\{[^{}]*\})*\}|\$(?!\{)|[^`\\$])*`)
    |(?P<number>\d[\w.]*)
    |(?P<word>[\w$\#]+)
    |(?P<sign>\.\.\.|=>|[=!]==?|[<+:]=|\?\?=?|\|\|=?|&&|\?\.(?!\d)|.)""",
    re.DOTALL | re.VERBOSE,
)
_REGULAR_EXPRESSION = re.compile(r"(?P<pattern>/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/\w*)")
_BRACKETS = ("(", "[", "{")
_IN_A_TYPE = (",", ".", "|", "&", *_BRACKETS)
_LONGEST_TYPE = 40  # tokens


@dataclass(slots=True)
class Token:
    """One token, or a pair of brackets with all that is between them. Then `text` is the opening one."""

    kind: str  # the name of a group in the patterns above
    text: str
    line: int
    last_line: int
    start: int
    end: int
    inner: list["Token"] = field(default_factory=list)

    @property
    def can_end_a_value(self) -> bool:
        return (self.kind != "sign" and self.text != "return") or self.text in _BRACKETS


Tokens = Sequence[Token]


def cut_into_tokens(text: str, line: int = 1) -> list[Token]:
    """`line` is the number of the text's first line."""
    whole = Token("sign", "{", line, line, 0, len(text))
    open_brackets = [whole]
    position = 0
    while position < len(text):
        siblings = open_brackets[-1].inner
        may_be_a_pattern = text[position] == "/" and not (siblings and siblings[-1].can_end_a_value)
        match = (may_be_a_pattern and _REGULAR_EXPRESSION.match(text, position)) or _TOKEN.match(text, position)
        if not match:
            break
        written, first_line, position = match[0], line, match.end()
        line += written.count("\n")
        if match.lastgroup == "skipped" or (written == ">" and _drop_type_arguments(siblings)):
            continue
        if written not in (")", "]", "}"):
            siblings.append(Token(match.lastgroup or "", written, first_line, line, match.start(), position))
            if written in _BRACKETS:
                open_brackets.append(siblings[-1])
        elif len(open_brackets) > 1:
            closed = open_brackets.pop()
            closed.last_line, closed.end = line, position
    return whole.inner


def _drop_type_arguments(tokens: list[Token]) -> bool:
    """At a `>`, removes the `<A, B` before it, whose commas separate no values. Returns whether there was one."""
    for index in reversed(range(max(0, len(tokens) - _LONGEST_TYPE), len(tokens))):
        if tokens[index].text == "<":
            del tokens[index:]
            return True
        if tokens[index].kind == "sign" and tokens[index].text not in _IN_A_TYPE:
            break
    return False


def find(tokens: Tokens, *texts: str) -> int:
    """The index of the first token with one of these texts, or else the number of tokens."""
    return next((index for index, token in enumerate(tokens) if token.text in texts), len(tokens))


def split(tokens: Tokens, separators: Collection[str] = (",",)) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def split_statements(tokens: Tokens) -> list[list[Token]]:
    """Splits at semicolons, and where a word starts a new line after something complete."""
    statements: list[list[Token]] = []
    for part in split(tokens, (";",)):
        for index, token in enumerate(part):
            if not index or _starts_a_statement(token, part[index - 1]):
                statements.append([])
            statements[-1].append(token)
    return statements


def _starts_a_statement(token: Token, previous: Token) -> bool:
    if token.kind != "word" or token.text in ("as", "satisfies", "from", "extends", "implements", "else"):
        return False
    if previous.text == "{":
        return True
    return token.line > previous.last_line and previous.can_end_a_value and previous.text != "else"
