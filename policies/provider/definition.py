"""The text of `containerDefinitions`, parsed and checked once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any

from ..ecs.schema import Violation, violations
from ..ecs.shapes import CONTAINERS, Path
from .decode import Decoder, DroppedKey
from .syntax import UnreadableError, parse_definition
from .versions import Version

# jsonschema is slow to describe a failure, and a megabyte of text can hold half a million.
MAX_VIOLATIONS = 10_000


@dataclass(frozen=True)
class Definition:
    """Paths use the proper names of fields and the indexes of the text. `as_written` gives the keys back."""

    containers: tuple[Any, ...] = ()  # what the provider sends, frozen
    unreadable: UnreadableError | None = None
    violations: tuple[Violation, ...] = ()
    faulty: frozenset[Path] = frozenset()  # where a value is wrong, or a required one is missing
    dropped: tuple[DroppedKey, ...] = ()
    repeated: Mapping[Path, None] = field(default_factory=dict)  # an ordered set
    spellings: Mapping[Path, str] = field(default_factory=dict)

    def as_written(self, path: Path) -> Path:
        if not self.spellings:
            return path
        return tuple(self.spellings.get(path[: depth + 1], step) for depth, step in enumerate(path))

    def passes_repeated_key(self, path: Path) -> bool:
        return any(path[: depth + 1] in self.repeated for depth in range(len(path)))


# Every policy reads the same text in turn, from up to four threads.
@lru_cache(maxsize=16)
def read_definition(text: str, version: Version | None) -> Definition:
    try:
        parsed = parse_definition(text)
        _require_list_of_containers(parsed)
    except UnreadableError as error:
        return Definition(unreadable=UnreadableError(error.problem, error.fix))  # without the frames of the parse
    decoder = Decoder(version)
    containers = decoder.value(CONTAINERS, [parsed], ())
    found = tuple(islice(violations(containers), MAX_VIOLATIONS + 1))
    if len(found) > MAX_VIOLATIONS:
        problem = f"breaks the schema in more than {MAX_VIOLATIONS:,} places"
        return Definition(unreadable=UnreadableError(problem, "check what generates the text"))
    return Definition(
        containers=containers,
        violations=found,
        faulty=frozenset(path for violation in found for path in faulty_paths(violation)),
        dropped=tuple(dict.fromkeys(decoder.dropped)),
        repeated=MappingProxyType(dict.fromkeys(decoder.repeated)),
        spellings=MappingProxyType(decoder.spellings),
    )


def faulty_paths(violation: Violation) -> list[Path]:
    """Empty for an enum word that only ECS can judge: it may be newer than the schema."""
    if violation.keyword == "required":
        return [(*violation.path, name) for name in violation.expected if name not in violation.found]
    if violation.keyword == "enum":
        name = violation.path[-1]
        is_fault = name == "versionConsistency" or (name != "protocol" and proper_case(violation))
        return [violation.path] if is_fault else []
    return [violation.path]


def proper_case(violation: Violation) -> str | None:
    """The enum word that the value spells in another letter case."""
    return next((word for word in violation.expected if word.lower() == violation.found.lower()), None)


def _require_list_of_containers(parsed: Any) -> None:
    for value in parsed if isinstance(parsed, list) else [parsed]:
        keys = {key.lower() for key, _ in value} if isinstance(value, tuple) else set()
        # With a name it may be a real container, which the provider accepts whatever its other keys.
        if keys & {"containerdefinitions", "taskdefinition"} and "name" not in keys:
            raise UnreadableError(
                "is not a list of containers: this is a whole task definition",
                "pass only its `containerDefinitions` list, and give the other fields as inputs of the resource",
            )
    if isinstance(parsed, str) and parsed.lstrip().startswith(("[", "{", '"')):
        raise UnreadableError("is a JSON string, not a list: this was encoded twice", "encode the list only once")
    if isinstance(parsed, tuple):
        raise UnreadableError("is one object, not a list of containers", "put the container in a list: `[{...}]`")
    if not isinstance(parsed, list):
        raise UnreadableError("is not a list of containers", "pass a JSON list with one object for each container")
