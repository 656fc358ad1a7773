"""Writes text into Markdown so that it stays text: no part of it can become a link, a mention, an image or HTML."""

import re

# A run of characters between spaces. A space inside one of our own code spans does not end it.
_TOKEN = re.compile(r"(?:`[^`\n]+`|\S)+")
_PUNCTUATED = re.compile(r'(?P<before>[("]{0,2})(?P<core>.*?)(?P<after>[)".,;:?]{0,4})', re.DOTALL)
# GitHub makes links of much more than Markdown's own syntax, such as `@name`, `#1`, `GH-1`, a host or a commit's hash.
# So only plain words and short numbers are left as they are.
_PLAIN = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*|\d{1,6}|->|")
_OWN_CODE = re.compile(r"`[^`]+`")


def write_prose(line: str) -> str:
    """One line of a message as a sentence. Each word that Markdown or GitHub might act on is put into code."""
    return " ".join(map(_write_token, _TOKEN.findall(line)))


def write_code(text: str) -> str:
    """Puts a text into a code span."""
    fence = make_fence(text, shortest=1)
    needs_padding = "`" in text or not text.strip()
    return f"{fence} {text} {fence}" if needs_padding else f"{fence}{text}{fence}"


def make_fence(text: str, *, shortest: int) -> str:
    """Returns more backticks than the text has in a row, so that the text cannot end the code."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(shortest, longest_run + 1)


def _write_token(token: str) -> str:
    parts = _PUNCTUATED.fullmatch(token)
    if not parts:
        return write_code(token)
    core = parts["core"]
    if _PLAIN.fullmatch(core) or _OWN_CODE.fullmatch(core):
        return token
    return f"{parts['before']}{write_code(core)}{parts['after']}"
