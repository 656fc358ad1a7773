"""Helpers for messages. Those here escape and shorten a text, but hide no secret in it: `quoting.py` does that."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_NAME = 255  # that ECS accepts


def printable(text: str, limit: int = 80) -> str:
    """Makes a text one bounded line, free of terminal escapes, Pulumi's colour tags and GitHub's runner commands."""
    if len(text) > limit:
        text = text[:limit] + "..."
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return without_runner_commands(text.replace("<{%", "<{\\%"))


def without_runner_commands(text: str) -> str:
    """Breaks up `##[`, which GitHub's runner takes for a command wherever it stands in a line of the log."""
    return text.replace("##[", "##\\[")


def cut_name(name: str) -> str:
    """Cuts a name at `=`: people who come from Docker write `NAME=value` where only the name belongs."""
    before, equals, _ = name[: _LONGEST_NAME + 1].partition("=")
    if equals:
        return f"{before}=..."
    return before if len(before) <= _LONGEST_NAME else f"{before[:_LONGEST_NAME]}..."


def printable_name(name: str) -> str:
    return printable(cut_name(name))


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Joins words as in "`a`, `b` and `c`". Any that is the user's must be quoted or escaped already."""
    *others, last = (f"`{word}`" for word in words)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def closest(written: str, words: Iterable[str]) -> str | None:
    """The word that `written` may be a typo of."""
    by_lower_case = {word.lower(): word for word in words}
    close = get_close_matches(written[:80].lower().replace("_", ""), by_lower_case, n=1, cutoff=0.72)
    return by_lower_case[close[0]] if close else None


def did_you_mean(written: str, words: Iterable[str]) -> str | None:
    close = closest(written, words)
    return f"did you mean `{close}`?" if close else None
