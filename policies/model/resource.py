"""A Pulumi resource, as rules see it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from typing import Any, Literal, NamedTuple

from ..ecs.shapes import Address
from ..jsontext import OBJECTS
from ..jsontext.placeholders import Pending, Placeholders, mark_pending
from ..jsontext.syntax import is_json
from ..provider.definition import Containers, read_containers
from ..provider.versions import Version
from .addresses import parse_path
from .node import Node, child_of
from .opaque import Opaque
from .resource_types import TASK_DEFINITION, about


class SourceLine(NamedTuple):
    """A place in the user's program."""

    file: str  # from the folder of its Pulumi.yaml
    line: int


@dataclass(frozen=True)
class InProgram:
    """What a Pulumi program says of a resource, beside its inputs."""

    ignore_changes: tuple[str, ...] = ()
    dependencies: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the URNs that each input comes from
    ignore_tags: Any = None  # the setting of its provider
    source: SourceLine | None = None  # where the program makes it
    callers: tuple[SourceLine, ...] = ()  # the program's own frames above that, innermost first
    run_at: float | None = None  # when the program gave the inputs, in epoch seconds, if that may be long ago
    provider: str = ""  # its URN
    replaced_with: tuple[str, ...] = ()  # the URNs in `deletedWith` and `replaceWith`
    replacement_trigger: Any = None
    retain_on_delete: bool = False

    @property
    def frames(self) -> tuple[SourceLine, ...]:
        return (self.source, *self.callers) if self.source else ()


@dataclass(frozen=True)
class InFile:
    """What a definition file says of a task definition, beside its inputs."""

    # Beside only the containers, the other inputs are not given, rather than absent. Beside a fragment, there may
    # also be more containers, and more to each.
    holds: Literal["everything", "containers", "fragment"] = "everything"
    spellings: tuple[str, ...] = ()  # the ways to write its path, for exemptions. First, from the working folder
    returned_by_ecs: bool = False


@dataclass(frozen=True)
class Deployed:
    """What AWS stored."""

    outputs: Mapping[str, Any]
    last_inputs: Mapping[str, Any] | None = None  # what was sent for that, if not the resource's present inputs


_NO_CONTAINERS = Containers()
_NO_PROGRAM = InProgram()
_NO_FILE = InFile()


@dataclass(frozen=True)
class Resource:
    type: str
    name: str
    urn: str
    inputs: Mapping[str, Any]  # JSON, with an `Opaque` wherever a value cannot be read
    provider_version: Version | None = None
    written: InProgram | InFile = _NO_PROGRAM
    deployed: Deployed | None = None
    placeholders: Placeholders | None = None  # set by `with_placeholders`
    secrets: frozenset[Address] = frozenset()  # the places that Pulumi masks, where `why` has read them all the same

    def __post_init__(self) -> None:
        if isinstance(self.written, InFile) and self.type != TASK_DEFINITION:
            raise ValueError("a definition file holds only task definitions")
        if isinstance(self.written, InFile) and self.deployed:
            raise ValueError("a definition file has no deployed state")

    @property
    def program(self) -> InProgram:
        """What the program says of this resource. It is empty for a definition file."""
        return self.written if isinstance(self.written, InProgram) else _NO_PROGRAM

    @property
    def file(self) -> InFile:
        """What the definition file says of this resource.

        A program's resource counts as a file that holds everything.
        """
        return self.written if isinstance(self.written, InFile) else _NO_FILE

    @property
    def outputs(self) -> Mapping[str, Any]:
        return self.deployed.outputs if self.deployed else {}

    def with_program(self, **changes: Any) -> "Resource":
        return replace(self, written=replace(self.program, **changes))

    def with_placeholders(self, placeholders: Placeholders) -> "Resource":
        """Returns a copy in which a string that holds one of `placeholders` counts as unknown, and not as real text."""
        inputs = mark_pending(dict(self.inputs), placeholders)
        text = inputs.get("containerDefinitions")
        # The containers are read around their placeholders, unless one stands outside a string.
        if isinstance(text, Pending) and (is_json(text) or not is_json(placeholders.usual.sub("0", text))):
            inputs["containerDefinitions"] = self.inputs["containerDefinitions"]
        return replace(self, inputs=inputs, placeholders=placeholders)

    def __getitem__(self, name: str) -> Node:
        missing = None if self.file.holds == "everything" else Opaque.NOT_GIVEN
        return Node(self.inputs.get(name, missing), (name,), self.inputs)

    def output(self, name: str) -> Node:
        return Node(self.outputs.get(name), (name,), self.outputs)

    def stored(self, name: str) -> Node:
        """The output, or else the input. A generated name, or one that was secret, may be only among the outputs."""
        output = self.output(name)
        return output if output.is_set else self[name]

    def sources(self, name: str, *types: str) -> set[str]:
        """The URNs of the resources of `types` that the input `name` is built from."""
        return {urn for urn in self.program.dependencies.get(name, ()) if types_in(urn)[-1] in types}

    @property
    def is_ecs(self) -> bool:
        row = about(self.type)
        return row.ecs and (not row.ecs_if or self[row.ecs_if[0]].text in (None, row.ecs_if[1]))

    @property
    def parent_types(self) -> list[str]:
        """The types of its parents, outermost first. They are read from the URN, which is all that older CLIs give."""
        return types_in(self.urn)[:-1]

    @property
    def decoded(self) -> Containers:
        """What the provider makes of `containerDefinitions`. Empty unless that is known text."""
        text = self.inputs.get("containerDefinitions")
        if type(text) is not str:
            return _NO_CONTAINERS
        containers = read_containers(text, self.provider_version, self.placeholders)
        return _as_secret(containers) if ("containerDefinitions",) in self.secrets else containers

    def holds_secret(self, name: str) -> bool:
        """Whether the input `name` holds a secret. If so, no value of that input is printed."""
        return any(place[0] == name for place in self.secrets)

    @property
    def portable_name(self) -> str:
        """A name that is the same in any checkout: the URN, or a file's path from the working folder."""
        return next(iter(self.file.spellings), self.urn)

    @property
    def containers(self) -> Node:
        return _root_node(self.decoded)

    def at(self, address: Address) -> Node:
        """The place at `address` in the containers, to report on."""
        decoded = self.decoded
        return Node(reduce(child_of, address, decoded.sent), address, decoded)

    def is_fragment(self, container: Node) -> bool:
        """Whether the file shows only a few of this container's fields, as a guide does."""
        fields = container.value
        return self.file.holds == "fragment" and isinstance(fields, OBJECTS) and {"name", "image"}.isdisjoint(fields)

    def ignores(self, *address: str | int, partly: bool = False) -> bool:
        """Whether `ignoreChanges` covers `address`: by name, through a parent or with a wildcard."""
        for ignored in filter(None, map(parse_path, self.program.ignore_changes)):
            agrees = all(step in ("*", wanted) for step, wanted in zip(ignored, address, strict=False))
            if agrees and (partly or len(ignored) <= len(address)):
                return True
        return False


@lru_cache(maxsize=1)
def _as_secret(containers: Containers) -> Containers:
    return replace(containers, is_secret=True)


@lru_cache(maxsize=4)  # the SDK runs four threads
def _root_node(containers: Containers) -> Node:
    return Node(containers.sent, (), containers)


def types_in(urn: str) -> list[str]:
    """The types of the resource's parents, then its own. Its own is "" if `urn` is no URN."""
    parts = urn.split("::", 3)
    return parts[2].split("$") if len(parts) == 4 else [""]


def stack_in(urn: str) -> str | None:
    """Returns the stack of a URN, as `project/stack`. None if `urn` is no URN."""
    parts = urn.removeprefix("urn:pulumi:").split("::", 3)
    return f"{parts[1]}/{parts[0]}" if len(parts) == 4 and urn.startswith("urn:pulumi:") else None


def name_in(urn: str) -> str:
    return urn.split("::", 3)[-1]


def uses_of_lines(resources: Iterable[Resource]) -> Counter[tuple[str, SourceLine]]:
    """For each type and line, how many resources of that type the line leads to."""
    return Counter((each.type, line) for each in resources for line in set(each.program.frames))
