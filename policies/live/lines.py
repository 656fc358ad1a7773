"""Finds the line of the program that writes a variable, a secret or a field.

A wrong line is worse than none. So the search starts at the call that makes the resource, and looks only at the values
that reach its arguments, in the place where the variable or the field belongs. It answers only if one line is left.
A line that something else may overwrite is named only if its literal is the very value that is sent.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..model import Resource
from ..model.addresses import NamedAddress
from ..model.resource import SourceLine, types_in, uses_of_lines
from .program_files import FileResolver
from .tracing.javascript import read_json
from .tracing.syntax import Call
from .tracing.tracer import Frames, Tracer
from .tracing.values import UNKNOWN, Items, Keys, Text, Value, Values, fields_named, flatten, values_at
from .wanted import Sent, SentList, SentMap, Wanted, what_to_find

# The keys that may stand between a call's arguments and the inputs or the options of its resource.
_AROUND_INPUTS = ("taskDefinitionArgs", "opts", "properties", "options")
_CONTAINERS = ("containerDefinitions", "container")
_UNNAMED = ""
_TOO_MANY = 20  # lines for one name. No choice is made among so many, so the rest need not be looked at


class _Origin(NamedTuple):
    """How a resource is made. The resources that one loop makes have the same origin."""

    frames: Frames
    classes: tuple[str, ...]  # of the resource and of the components around it, such as `TaskDefinition`
    name_in_yaml: str | None  # only for a resource without frames


class _Candidate(NamedTuple):
    place: SourceLine
    values: frozenset[str] | None  # the literals that the line gives, or None if it gives anything else
    is_doubtful: bool
    written: tuple[Value, ...] = ()  # the values that the line may give to a field


class _Candidates:
    """The lines that write one name or field, indexed by the value that they give."""

    def __init__(self, candidates: Iterable[_Candidate]) -> None:
        self._computed: list[_Candidate] = []
        self._by_literal: dict[str, list[_Candidate]] = defaultdict(list)
        self._all = list(dict.fromkeys(candidates))
        for each in self._all:
            if each.values is None:
                self._computed.append(each)
            for literal in each.values or ():
                self._by_literal[literal].append(each)

    def giving(self, sent: frozenset[str] | None) -> list[_Candidate]:
        """Those that can have given the values that are sent."""
        if sent is None:
            fitting = iter(self._all)
        else:
            fitting = chain(self._computed, *(self._by_literal.get(literal, ()) for literal in sent))
        first_ones = list(islice(fitting, _TOO_MANY))
        return first_ones if len(first_ones) < _TOO_MANY else []


_Index = dict[str | None, _Candidates]  # by the name of a variable. A field's own lines are under None


class LineFinder:
    def __init__(self, project: Path, config_files: Sequence[Path], resources: Iterable[Resource]) -> None:
        """The resources' frames are paths from the working folder, and so are the results.

        `config_files` are the project's file and then the stack's.
        """
        self._resources = resources
        self._files = FileResolver(project)
        self._config_files = config_files
        self._inputs = cache(self._trace_inputs)
        self._containers = cache(self._index_containers)
        self._candidates = cache(self._find_candidates)
        self._variables = cache(self._index_variables)
        self._line = cache(self._choose_line)

    def written_at(self, resource: Resource, address: NamedAddress) -> SourceLine | None:
        """The line that writes what is at `address`, or what should hold it. None unless the source shows it."""
        if not (wanted := what_to_find(resource, address)):
            return None
        frames = resource.program.frames
        classes = tuple(each.rpartition(":")[2] for each in (resource.type, *types_in(resource.urn)))
        try:
            return self._line(_Origin(frames, classes, None if frames else resource.name), resource.type, wanted)
        except RecursionError:  # the source is nested too deeply to follow
            return None

    def _choose_line(self, origin: _Origin, type_: str, wanted: Wanted) -> SourceLine | None:
        container = wanted.container
        if container is not None and container not in self._containers(origin):
            container = _UNNAMED
        candidates = self._candidates(origin, container, wanted.path, bool(wanted.variable)).get(wanted.variable)
        if not candidates:
            return None
        fitting = [each for each in candidates.giving(wanted.values) if _may_give(each.written, wanted.content)]
        if wanted.is_repeated:  # a component's own entry is right for its other users, so the caller's is to blame
            fitting = [each for each in fitting if self._is_in_own_call(each.place, origin, type_)] or fitting
        if len({each.place for each in fitting}) != 1:
            return None
        found = max(fitting, key=lambda each: each.is_doubtful)
        is_confirmed_by_its_value = found.values is not None and wanted.values is not None
        if found.is_doubtful and not is_confirmed_by_its_value:
            return None
        return None if self._files.is_ignored_by_git(found.place.file) else found.place

    def _is_in_own_call(self, place: SourceLine, origin: _Origin, type_: str) -> bool:
        """Whether a line lies within a call that leads to no other resource of this type."""
        own_frames = (each for each in origin.frames if each.file == place.file and self._uses[type_, each] == 1)
        return any(place.line in call.lines for frame in own_frames for call in self._tracer.calls_at(frame))

    def _trace_inputs(self, origin: _Origin) -> Values:
        """The maps that hold the resource's inputs and options."""
        if origin.name_in_yaml is not None:
            arguments = self._tracer.in_project_file("resources", origin.name_in_yaml)
        else:
            calls = _calls_that_make(origin.classes, self._tracer.calls_at(origin.frames[0]))
            arguments = [value for call in calls for value in self._tracer.arguments_of(call, origin.frames[1:])]
        inputs = list(arguments)
        for _ in range(2):  # in YAML, `taskDefinitionArgs` lies within `properties`
            arguments = _values_under(self._fields(origin, arguments, *_AROUND_INPUTS))
            inputs += arguments
        return inputs

    def _index_containers(self, origin: _Origin) -> dict[str, Values]:
        """The containers by their names. Those whose name the source does not show are under `_UNNAMED`."""
        inputs = self._inputs(origin)
        by_name: dict[str, Values] = defaultdict(list)
        listed = _values_under(self._fields(origin, inputs, *_CONTAINERS))
        listed += values_at(fields_named(listed, "fn::toJSON"))
        for container in flatten(self._with_json_read(listed)):
            if isinstance(container, Keys):
                for name in _literals(values_at(container.field_named("name"))) or [_UNNAMED]:
                    by_name[name].append(container)
        for named in flatten(_values_under(self._fields(origin, inputs, "containers"))):  # awsx has them in a map
            for key, places in named.keys.items() if isinstance(named, Keys) else ():
                containers = _values_under(self._with_doubts(origin, named, places))
                for name in {key, *(_literals(values_at(fields_named(containers, "name"))) or ())}:
                    by_name[name] += containers
        return by_name

    def _with_json_read(self, values: Values) -> Values:
        """Replaces each string by the JSON that is written in it."""
        read: Values = []
        for each in values:
            if isinstance(each, Text):
                read += self._tracer.evaluate_data(read_json(each.text, each.place), each.place.file)
            else:
                read.append(each)
        return read

    def _find_candidates(
        self, origin: _Origin, container: str | None, path: tuple[str, ...], holds_variables: bool
    ) -> _Index:
        keys = self._find_keys(origin, container, path)
        if holds_variables:
            return self._variables(keys, _files_of(origin))
        return {None: _Candidates(_candidate(key, values_at([key])) for key in keys)}

    def _find_keys(self, origin: _Origin, container: str | None, path: tuple[str, ...]) -> tuple[Text, ...]:
        """The keys at the end of a path, from a container or else from the inputs."""
        holders = self._inputs(origin) if container is None else self._containers(origin).get(container, [])
        for name in path[:-1]:
            holders = _values_under(self._fields(origin, holders, name))
        return tuple(self._fields(origin, holders, path[-1]))

    def _fields(self, origin: _Origin, holders: Values, *names: str) -> list[Text]:
        """The keys with one of these names, in the maps among `holders` and within their lists."""
        maps = (each for each in flatten(holders) if isinstance(each, Keys))
        return [key for each in maps for key in self._with_doubts(origin, each, fields_named([each], *names))]

    def _with_doubts(self, origin: _Origin, holder: Value, keys: list[Text]) -> list[Text]:
        """Marks as doubtful those keys of a map that may be overwritten, alone or with the whole map."""
        may_be_replaced = isinstance(holder, Keys) and holder.is_doubtful
        files = _files_of(origin)
        return [
            replace(key, is_doubtful=True) if may_be_replaced or self._tracer.may_be_overwritten(key, files) else key
            for key in keys
        ]

    def _index_variables(self, fields: tuple[Text, ...], files: frozenset[str]) -> _Index:
        """Indexes the lines that name a variable, or a secret, within these fields of a container."""
        by_name: dict[str, list[_Candidate]] = defaultdict(list)
        for entry in (each for each in flatten(_values_under(fields)) if isinstance(each, Keys)):
            value_keys = fields_named([entry], "value", "valueFrom")
            for name, values in _variables_in(entry):
                keys = (name, *value_keys)
                may_be_overwritten = any(self._tracer.may_be_overwritten(key, files) for key in keys)
                is_doubtful = name.is_doubtful or entry.is_doubtful or may_be_overwritten
                by_name[name.text].append(_Candidate(name.place, _literals(values), is_doubtful))
        return {name: _Candidates(candidates) for name, candidates in by_name.items()}

    @cached_property
    def _tracer(self) -> Tracer:
        files = (self._files.own_file(each.as_posix()) for each in self._config_files)
        return Tracer(self._files, [file for file in files if file])

    @cached_property
    def _uses(self) -> dict[tuple[str, SourceLine], int]:
        return uses_of_lines(self._resources)


def _calls_that_make(classes: tuple[str, ...], calls: list[Call]) -> list[Call]:
    """Among the calls on a resource's line, those of its class. A library may also make it under another name."""
    named = [call for call in calls if call.name.removeprefix("New") in classes]
    return named or calls[-1:]  # the outermost call is read last


def _files_of(origin: _Origin) -> frozenset[str]:
    return frozenset(frame.file for frame in origin.frames)


def _values_under(keys: Sequence[Text]) -> Values:
    """The values of these keys. Their maps are doubtful if the key is, or if an unknown value may be there instead."""
    may_be_another = UNKNOWN in values_at(keys)
    found: Values = []
    for key in keys:
        values = values_at([key])
        if key.is_doubtful or may_be_another:
            values = [replace(each, is_doubtful=True) if isinstance(each, Keys) else each for each in flatten(values)]
        found += values
    return found


def _may_give(written: Sequence[Value], sent: Sent) -> bool:
    """Whether one of the written values can be what is sent. It can, unless the source plainly shows otherwise."""
    return sent is None or not written or any(_may_be(each, sent) for each in written)


def _may_be(written: Value, sent: Sent) -> bool:
    if isinstance(written, Text) and isinstance(sent, str):
        return written.is_template or written.text.removesuffix(".0") == sent.removesuffix(".0")
    if isinstance(written, Keys) and isinstance(sent, SentMap):  # a library may add keys, so an extra one is no sign
        pairs = ((written.field_named(name), value) for name, value in sent.entries)
        return all(_may_give(values_at(keys), value) for keys, value in pairs)
    if isinstance(written, Items) and isinstance(sent, SentList):
        if written.is_in_order and len(written.items) < len(sent.items):
            return False
        items = [each for item in written.items for each in item.get()]
        if written.is_in_order and len(written.items) > len(sent.items) and all(each.get() for each in written.items):
            return _literals(items) is None  # a computed item may be null, and then be left out
        literals = _literals(items)
        return literals is None or all(each in literals for each in sent.items if isinstance(each, str))
    return True


def _variables_in(entry: Keys) -> Iterable[tuple[Text, Values]]:
    """The names and values in `{name, value}`, or in a map from names to values that a library makes into those."""
    name_keys = entry.field_named("name") if "NAME" not in entry.keys else []
    if not name_keys:
        return ((key, values_at([key])) for keys in entry.keys.values() for key in keys)
    names = [each for each in values_at(name_keys) if isinstance(each, Text) and not each.is_template]
    values = values_at([*entry.field_named("value"), *entry.field_named("valueFrom")])
    # In a loop, the source does not pair a name with its value, unless the name is the key of that value.
    if len(names) > 1:
        sent = set(values)
        return ((name, [each if each in sent else UNKNOWN for each in values_at([name])]) for name in names)
    return ((name, values) for name in names)


def _candidate(key: Text, values: Values) -> _Candidate:
    return _Candidate(key.place, _literals(values), key.is_doubtful, tuple(values))


def _literals(values: Values) -> frozenset[str] | None:
    """The texts of the values, if each is a plain literal."""
    texts = [each.text for each in values if isinstance(each, Text) and not each.is_template]
    return frozenset(texts) if texts and len(texts) == len(values) else None
