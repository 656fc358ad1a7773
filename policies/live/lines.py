"""Finds the line of the program that writes a variable, a secret or a field. A wrong line is worse than none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..compare.difference import members
from ..ecs.shapes import shape_at
from ..jsontext import LISTS, OBJECTS
from ..jsontext.placeholders import Pending
from ..model import Named, NamedAddress, Opaque, Resource
from ..model.addresses import snake_case
from ..model.resource import SourceLine, uses_of_lines
from .program_files import ProgramFiles
from .source_text import SourceText

_LITERAL = r"""(?:pulumi\.(?:String|Int)\()?(?:"([^"\\]*)"|'([^'\\]*)'|(-?\d+(?:\.\d+)?))\)?\s*(?:[,})\]]|$)"""
_VALUE_BESIDE_A_NAME = re.compile(rf"""(?i:value(?:_?from)?)["']?\s*[:=]\s*{_LITERAL}""")
_VALUE_AFTER_A_KEY = re.compile(rf"\s*{_LITERAL}")
_A_TYPE = r"(?!\s*(?:(?:string|number|boolean|str|int|bool)(?![\w(])|(?:pulumi\.)?Input[<\[]|aws\w*\.types\.))"
_READS = re.compile(r"(?i)(?:get|require|pop|has|lookup)\w*\s*$|(?:process\.env|environ)\s*$")


class _Wanted(NamedTuple):
    word: str
    is_a_name: bool  # of a variable or a secret, and not a field
    values: frozenset[str] | None  # that a literal on the line must be one of, if that is known
    is_unique: bool  # whether the resource has it in only one place


class LineFinder:
    def __init__(self, project: Path, config_files: Sequence[Path], resources: Iterable[Resource]) -> None:
        """The resources' frames are paths from the working folder, and so are the results."""
        self._project, self._config_files, self._resources = project, config_files, resources
        self._matches: dict[_Wanted, list[SourceLine]] = {}

    def written_at(self, resource: Resource, address: NamedAddress) -> SourceLine | None:
        """The nearest place that has any line that fits decides: the resource's own calls, their files, or the rest."""
        if not (wanted := _wanted(resource, address)):
            return None
        if wanted not in self._matches:
            fitting = _fitting(wanted, self._files.sources.values())
            self._matches[wanted] = [each for each in fitting if not self._files.is_ignored_by_git(each.file)]
        frames, by_distance = set(resource.program.frames), defaultdict(list)
        for line in self._matches[wanted]:
            around = self._calls[resource.type].get(line, set())
            if own := around & frames:
                by_distance[0 if any(self._uses[resource.type, each] == 1 for each in own) else 1].append(line)
            elif not around:  # or it is written for another resource
                by_distance[2 if any(each.file == line.file for each in frames) else 3].append(line)
        distances = sorted(by_distance)[: 1 if wanted.is_unique else None]
        lines = [line for distance in distances for line in by_distance[distance]]
        return lines[0] if len(lines) == 1 else None

    @cached_property
    def _uses(self) -> Counter[tuple[str, SourceLine]]:
        return uses_of_lines(self._resources)

    @cached_property
    def _calls(self) -> dict[str, dict[SourceLine, set[SourceLine]]]:
        """For each type and line, the frames within whose call it lies."""
        calls: dict[str, dict[SourceLine, set[SourceLine]]] = defaultdict(lambda: defaultdict(set))
        for type_, frame in self._uses:
            source = self._files.sources.get(frame.file)
            for number in source.call_at(frame.line) if source else ():
                calls[type_][SourceLine(frame.file, number)].add(frame)
        return calls

    @cached_property
    def _files(self) -> ProgramFiles:
        on_a_call_stack = dict.fromkeys(frame.file for _, frame in self._uses)
        return ProgramFiles(self._project, [*map(Path, on_a_call_stack), *self._config_files])


def _wanted(resource: Resource, address: NamedAddress) -> _Wanted | None:
    """What is absent is not written, so then it is what should hold it."""
    in_containers = not (address and isinstance(address[0], str))
    value: Any = resource.decoded.sent if in_containers else dict(resource.inputs)
    holders = []
    for depth, step in enumerate(address):
        holders.append(value)
        value = members(value, address[:depth]).get(step)
    match address:
        case (Named(), "environment" | "secrets" as field, Named(name), *_):
            entries = [each for each in holders[2] or () if isinstance(each, OBJECTS) and each.get("name") == name]
            holding = sum(
                any(each["name"].text == name for each in container[field]) for container in resource.containers
            )
            values = _literals(*(each.get("value", each.get("valueFrom")) for each in entries))
            return _Wanted(name, True, values, holding == 1) if entries and name else None
        case (Named(), "user") if value is None:
            return _wanted(resource, (address[0], "firelensConfiguration"))
        case ("ignoreChanges" | "replacementTrigger" as option,):
            return _Wanted(option, False, None, True)
        case (*_, str(key)) if key and (value is not None or (in_containers and _is_stray(address))):
            count = _count(key, [dict(resource.inputs), resource.decoded.sent])
            return _Wanted(key, False, _literals(value) if value is not None else None, count <= 1)
    return _wanted(resource, address[:-1]) if address[1:] and not isinstance(address[-1], Named) else None


def _is_stray(address: NamedAddress) -> bool:
    """A key that the provider drops is written, although it is not sent."""
    try:
        holder = shape_at(tuple(0 if isinstance(step, Named) else step for step in address[:-1]))
    except KeyError:
        return False
    return holder.kind == "object" and address[-1] not in holder.fields


def _literals(*values: Any) -> frozenset[str] | None:
    if any(
        isinstance(each, (Opaque, Pending, *OBJECTS, *LISTS)) or not isinstance(each, (str, int, float, type(None)))
        for each in values
    ):
        return None
    return frozenset(
        str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in values if each is not None
    )


def _count(key: str, value: Any) -> int:
    if isinstance(value, OBJECTS):
        return (key in value) + _count(key, [item for name, item in value.items() if name != "tagsAll"])
    return sum(_count(key, item) for item in value) if isinstance(value, LISTS) else 0


def _fitting(wanted: _Wanted, sources: Collection[SourceText]) -> Iterator[SourceLine]:
    """Not a line that only reads it, declares its type, or gives it another value than the one that is sent."""
    word = wanted.word
    spellings = (
        {word} if wanted.is_a_name or not word[0].islower() else {word, snake_case(word), word[0].upper() + word[1:]}
    )
    name = f"(?:{'|'.join(map(re.escape, spellings))})"
    as_a_key = re.compile(
        rf"""(?:^[\s-]*|[{{,(]\s*)["']?{name}["']?\s*:(?![:=]){_A_TYPE}|(?:^\s+|[{{,(]\s*){name}=(?!=)"""
        rf"""|(?:\[["']{name}["']\]|\.{name})\s*=(?![=>])"""
    )
    as_a_name = re.compile(
        rf"""(?i:\bname)["']?\s*[:=(]\s*(?:pulumi\.String\()?(?:["'`]{name}["'`]|(?<=: ){name}$)"""
        rf"""|[(\[]\s*["']{name}["']\s*(?=,)"""
    )
    for place, line in _lines_with(spellings, sources):
        key = as_a_key.search(line)
        named = as_a_name.search(line) if wanted.is_a_name else None
        if not (match := named or key) or _READS.search(line, 0, match.start()):
            continue
        own = line[match.end() :].partition("}")[0]
        literal = _VALUE_BESIDE_A_NAME.search(own) if named else _VALUE_AFTER_A_KEY.match(own)
        if not literal or wanted.values is None or literal[literal.lastindex or 0] in wanted.values:
            yield place


def _lines_with(spellings: Collection[str], sources: Collection[SourceText]) -> Iterator[tuple[SourceLine, str]]:
    """Few files hold any, so the others are never cut into lines."""
    holding = {source.path: source for each in spellings for source in sources if each in source.written}
    for file, source in holding.items():
        for number, line in enumerate(source.lines, 1):
            if any(each in line for each in spellings):
                yield SourceLine(file, number), line
