"""Words the one message that tells a stack which of its task definitions the pack could not read."""

from collections.abc import Sequence

from ..model import Opaque, Resource
from ..model.quoting import make_safe, quoted
from ..model.resource_types import PACKAGED_AWSX
from ..rulekit.advice import find_component
from .config_secrets import ConfigSecrets

_NAMES_SHOWN = 3
_CURE_FOR_AWSX = "call `previewAwsxContainers()` once before the first awsx component"
_CURE = "wrap the containers in `previewable(...)`"


def describe_unread(unread: Sequence[Resource], total: int) -> str:
    """Says how many of the stack's `total` definitions were not checked, why, and how to check them."""
    hidden = [task for task in unread if task["containerDefinitions"].value is Opaque.HIDDEN]
    unknown = [task for task in unread if task["containerDefinitions"].value is not Opaque.HIDDEN]
    sentences = []
    if unknown:
        them = "it" if len(unknown) == 1 else "them"
        sentences += [
            _word_not_checked(unknown, total, "values that only `pulumi up` gives"),
            f"The update will check {them}.",
            f"To check {them} now, run `ecs-diff-guard why`, or {_word_cures(unknown)}.",
            "The helpers are in the package ecs-diff-guard, for TypeScript and, in snake case, for Python.",
        ]
    if hidden:
        sentences += [
            _word_not_checked(hidden, total, "a secret that Pulumi did not decrypt"),
            "To check what holds a secret, run `ecs-diff-guard why`.",
        ]
    return make_safe(" ".join(sentences), ConfigSecrets())


def _word_not_checked(tasks: Sequence[Resource], total: int, obstacle: str) -> str:
    definitions = "task definition" if total == 1 else "task definitions"
    was = "was" if len(tasks) == 1 else "were"
    it_holds = "it holds" if len(tasks) == 1 else "they hold"
    names = _list_names(tasks)
    return f"{len(tasks)} of {total} {definitions} {was} not checked, because {it_holds} {obstacle}: {names}."


def _list_names(tasks: Sequence[Resource]) -> str:
    names = sorted((task.name for task in tasks), key=str.casefold)
    shown = ", ".join(map(quoted, names[:_NAMES_SHOWN]))
    return f"{shown} and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else shown


def _word_cures(tasks: Sequence[Resource]) -> str:
    """Names the helper that makes these definitions readable in a preview. awsx needs its own."""
    made_by_awsx = [find_component(task) in PACKAGED_AWSX for task in tasks]
    if all(made_by_awsx):
        return _CURE_FOR_AWSX
    return f"{_CURE_FOR_AWSX}, and elsewhere {_CURE}" if any(made_by_awsx) else _CURE
