"""Questions that several subjects ask. An unknown value answers no to each of them but `is_sent`."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from ...model import Finding, Node, Resource
from ...rulekit.strings import UNRESOLVED


def refused(node: Node, problem: str, fix: str) -> Finding:
    return node.finding(problem, "ECS refuses to register this, so `pulumi up` fails", fix)


def written_text(node: Node) -> str | None:
    """The text, unless `unresolved-output` reports it."""
    return None if node.text is None or UNRESOLVED.search(node.text) else node.text


def is_unset(node: Node) -> bool:
    """Whether a task's input is not sent. The provider does not send an empty string."""
    return node.absent or node.value == ""


def is_sent(node: Node) -> bool:
    """Whether a task's input has a value, even one that is not known yet."""
    return node.is_set or node.unknown


def differs_from(node: Node, text: str) -> bool:
    """Whether the value is certainly not `text`: it is left out, or is another text."""
    return node.absent or node.text not in (None, text)


def on_fargate(task: Resource) -> bool:
    return any(entry.text == "FARGATE" for entry in task["requiresCompatibilities"])


def has_every_container(task: Resource) -> bool:
    return task.file.holds != "fragment"


def is_whole(container: Node) -> bool:
    """Whether a container has its name and its image. `container-schema` reports one that does not."""
    return container["name"].given and container["image"].given


def names_in(entries: Node) -> set[str | None] | None:
    """Returns the names of the entries. None unless all can be read, since only then is a name certainly missing."""
    names = {entry["name"].text for entry in entries}
    return names if (entries.absent or isinstance(entries.value, (list, tuple))) and None not in names else None


def repeats(nodes: Iterable[Node], key: Callable[[Node], Hashable]) -> Iterator[Node]:
    """Each node whose key an earlier one has. A key of None is no key."""
    seen = set()
    for node in nodes:
        if (value := key(node)) in seen and value is not None:
            yield node
        seen.add(value)


def read_name(entry: Node) -> str | None:
    return entry["name"].text or None
