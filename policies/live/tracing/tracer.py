"""Works out the values of expressions, by following names to their definitions, their callers and their imports."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ...model.resource import SourceLine
from ..program_files import DATA_ENDINGS, FileResolver
from ..source_text import SourceText
from . import syntax
from .data import read_data
from .javascript import read_javascript
from .library import APPLIES, LOOPS, call_library
from .overwrites import Overwrites
from .python import read_python
from .syntax import EVERYWHERE, Call, Expression, Module, Scope, Write, WriteKind
from .values import (
    UNKNOWN,
    Items,
    Keys,
    Later,
    Text,
    Value,
    Values,
    all_keys,
    elements_of,
    fields_named,
    join,
    list_of,
    values_at,
)

Frames = tuple[SourceLine, ...]

_MAX_DEPTH = 8  # of calls within calls, which also ends a recursion
_MAX_CALLS = 20_000  # for one question, since each level of calls can multiply them
_READS_A_CONFIG_OBJECT = re.compile(r"(get|require)_?(secret)?_?object", re.IGNORECASE)


@dataclass(frozen=True)
class Arguments:
    positional: list[Later]
    keywords: Later = field(default_factory=lambda: Later(list))


@dataclass(eq=False)
class _Run:
    """One run of a file or a function."""

    scope: Scope
    parent: "_Run | None" = None  # the run of the scope around it
    arguments: Arguments | None = None  # None if its caller is not known
    frames: Frames = ()  # the calls that lead to the resource, innermost first
    depth: int = 0
    variables: dict[tuple[Write, ...], Later] = field(default_factory=dict)  # by the writes that make their value


@dataclass(frozen=True, eq=False)
class _Function(Value):
    scope: Scope
    defined_in: _Run


@dataclass(frozen=True)
class _Imported(Value):
    """A module of the program's own, or a Python package, which need not have a file."""

    importer: str
    name: str


@dataclass(frozen=True)
class _Config(Value):
    namespace: str | None


class Tracer:
    """Works out the values of a program's expressions. It reads each file once, when a value first leads to it."""

    def __init__(self, files: FileResolver, config_files: Sequence[str]) -> None:
        """`config_files` are the project's file and then the stack's, which overrides it."""
        self._files = files
        self._config_files = config_files
        self._module = cache(_read_module)
        self._run_of_file = cache(_Run)
        self._data = cache(self._read_data)
        self._exported = cache(self._find_export)
        self._overwrites = cache(self._find_overwrites)
        self._calls_left = _MAX_CALLS

    def calls_at(self, frame: SourceLine) -> list[Call]:
        file = self._files.own_file(frame.file)
        return self._module(file).calls.get(frame.line, []) if file else []

    def arguments_of(self, call: Call, callers: Frames) -> Values:
        """All the arguments of a call, when it is reached through these callers."""
        self._calls_left = _MAX_CALLS
        arguments = self._bind(call, self._enter(call.scope, None, callers))
        return [value for each in (*arguments.positional, arguments.keywords) for value in each.get()]

    def in_project_file(self, *path: str) -> Values:
        values = self._data(self._config_files[0]) if self._config_files else []
        for key in path:
            values = self._member(values, key)
        return values

    def evaluate_data(self, expression: Expression, file: str) -> Values:
        return self._evaluate(expression, _Run(Scope(file)))

    def may_be_overwritten(self, key: Text, files: frozenset[str]) -> bool:
        """Whether another statement may overwrite a key. It looks in the key's file and in these files."""
        return any(self._overwrites(file).may_overwrite(key) for file in {key.place.file, *files})

    def _find_overwrites(self, name: str) -> Overwrites:
        """Follows each change in a file to the maps that it changes. A function is followed once for each call."""
        overwrites = Overwrites()
        if not (file := self._files.own_file(name)):
            return overwrites
        module = self._module(file)
        callers: dict[str, list[Frames]] = defaultdict(list)
        for line, calls in module.calls.items():
            for call in calls:
                callers[call.name].append((SourceLine(file, line),))
        for scope in (each for each in (module.scope, *module.functions) if each.changes):
            for frames in (scope.name and callers.get(scope.name)) or [()]:
                self._calls_left = _MAX_CALLS
                self._record_changes(self._enter(scope, None, frames), overwrites)
        return overwrites

    def _record_changes(self, run: _Run, overwrites: Overwrites) -> None:
        look_up = cache(partial(self._evaluate, run=run))
        for change in run.scope.changes:
            targets = look_up(change.variable)
            for key in change.path:
                targets = self._member(targets, key) if isinstance(key, str) else self._index(targets, look_up(key))
            if change.entries:
                overwrites.record(targets, self._evaluate(change.entries, run))
            else:
                overwrites.record_replacement(targets)

    def _read_data(self, file: str) -> Values:
        return self.evaluate_data(read_data(file, SourceText.read(file).written), file)

    def _enter(self, scope: Scope, current: _Run | None, frames: Frames) -> _Run:
        """The run of `scope` that `current` lies in, or else a new one with the arguments that the frames show."""
        if not scope.parent:
            return self._run_of_file(scope)
        run = current
        while run and run.scope is not scope:
            run = run.parent
        if run:
            return run
        parent = self._enter(scope.parent, current, frames)
        if scope.given_to:
            return _Run(scope, parent, self._arguments_of_callback(scope.given_to, parent), frames)
        for index, frame in enumerate(frames):
            calls = [call for call in self.calls_at(frame) if self._leads_to(call, scope)]
            if len(calls) == 1:
                caller = self._enter(calls[0].scope, None, frames[index + 1 :])
                return _Run(scope, parent, self._bind(calls[0], caller), frames)
        return _Run(scope, parent, None, frames)

    def _leads_to(self, call: Call, function: Scope) -> bool:
        if function.parent and function.parent.is_class:
            is_constructor = function.name in syntax.CONSTRUCTORS
            names = (function.parent.name, "super", "__init__") if is_constructor else (function.name,)
            return call.name in names
        callees = self._evaluate(call.callee, self._enter(call.scope, None, ()))
        return any(isinstance(each, _Function) and each.scope is function for each in callees)

    def _bind(self, call: Call, run: _Run) -> Arguments:
        return Arguments([self._later(each, run) for each in call.arguments], self._later(call.keywords, run))

    def _arguments_of_callback(self, call: Call, run: _Run) -> Arguments | None:
        if isinstance(call.callee, Scope):
            return self._bind(call, run)
        if isinstance(call.callee, syntax.Member) and call.name in (*LOOPS, *APPLIES):
            given = syntax.Element(call.callee.owner) if call.name in LOOPS else call.callee.owner
            return Arguments([self._later(given, run), Later(lambda: [UNKNOWN])])
        return None

    def _later(self, expression: Expression, run: _Run) -> Later:
        return Later(partial(self._evaluate, expression, run))

    def _evaluate(self, expression: Expression, run: _Run) -> Values:
        match expression:
            case syntax.Literal(text, place, is_template):
                return [Text(text, place, is_template)]
            case syntax.Name(name, position):
                return self._look_up(name, position, run)
            case syntax.Member(owner, str() as key):
                return self._member(self._evaluate(owner, run), key)
            case syntax.Member(owner, Expression() as key):
                return self._index(self._evaluate(owner, run), self._evaluate(key, run))
            case syntax.Element(inner) | syntax.Spread(inner):
                return elements_of(self._evaluate(inner, run))
            case syntax.ListOf(items):
                is_in_order = not any(isinstance(item, syntax.Spread) for item in items)
                return [Items([self._later(item, run) for item in items], is_in_order)]
            case syntax.MapOf():
                return [self._make_map(expression, run)]
            case syntax.Either(branches):
                return [value for branch in branches for value in self._evaluate(branch, run)]
            case syntax.Fallback(first, default):
                return self._evaluate(first, run) or self._evaluate(default, run)
            case syntax.Joined(parts):
                values = [self._evaluate(part, run) for part in parts]
                return self._data_named_in(values[-1], run) or join(values)
            case syntax.Argument():
                return self._argument(expression, run.arguments)
            case syntax.Import(name):
                file = self._files.imported_file(run.scope.file, name)
                if file and file.endswith(DATA_ENDINGS):
                    return self._data(file)
                return [_Imported(run.scope.file, name)]
            case Scope():
                return [_Function(expression, run)]
            case Call():
                return self._call(expression, run)
        return [UNKNOWN]

    def _make_map(self, expression: syntax.MapOf, run: _Run) -> Keys:
        result = Keys()
        for entry in expression.entries:
            if isinstance(entry, syntax.Spread):
                result.override_with(self._evaluate(entry.inner, run))
                continue
            names, value = self._evaluate(entry.key, run), self._later(entry.value, run)
            added = Keys()
            for name in names:
                if isinstance(name, Text) and not name.is_template:
                    added.keys.setdefault(name.text, []).append(replace(name, value=value))
                else:
                    added.has_unknown_keys = True
            result.override_with([added])
        return result

    def _argument(self, parameter: syntax.Argument, arguments: Arguments | None) -> Values:
        if not arguments:
            return [UNKNOWN]
        if parameter.index is not None and parameter.index < len(arguments.positional):
            return arguments.positional[parameter.index].get()
        if parameter.keyword:
            return self._member(arguments.keywords.get(), parameter.keyword)
        return arguments.keywords.get() if parameter.index is None else []

    def _look_up(self, name: str, position: int, start: _Run) -> Values:
        """The values of a variable at one position."""
        run: _Run | None = start
        is_run_later = False  # a named function may be called before or after any write around it
        additions: list[Values] = []
        while run:
            writes = _writes_seen(run.scope.writes.get(name, []), position, is_run_later=is_run_later)
            if writes:
                later = Later(partial(self._apply_writes, writes, run, start.frames))
                additions.insert(0, run.variables.setdefault(writes, later).get())
                if any(write.kind is not WriteKind.ADDS for write in writes):
                    break
            is_run_later = is_run_later or bool(run.scope.name)
            run = run.parent
        else:
            additions.insert(0, self._from_star_imports(start.scope.file, name) or [UNKNOWN])
        return additions[0] if len(additions) == 1 else join(additions, surely=False)

    def _apply_writes(self, writes: tuple[Write, ...], run: _Run, frames: Frames) -> Values:
        """What any of the assignments gives, and what is added to that."""
        assigned: Values = []
        added: list[Values] = []
        for write in writes:
            values = self._evaluate(write.value, self._enter(write.scope, run, frames))
            if write.kind is WriteKind.ADDS:
                added.append(values)
            else:
                assigned += values
        # An addition may not have run, so it stands beside an earlier key of its name, and does not replace it.
        return join([assigned, *added], surely=False) if added else assigned

    def _member(self, owners: Values, key: str) -> Values:
        found: Values = []
        for owner in owners:
            if isinstance(owner, Keys):
                found += values_at(owner.keys[key]) if key in owner.keys else [UNKNOWN] * owner.has_unknown_keys
            elif isinstance(owner, Items) and key.isdecimal():
                is_plain = owner.is_in_order and int(key) < len(owner.items)
                found += owner.items[int(key)].get() if is_plain else elements_of([owner])
            elif isinstance(owner, _Imported):
                found += self._exported(owner, key).get()
            else:
                found.append(UNKNOWN)
        return list(dict.fromkeys(found))

    def _index(self, owners: Values, keys: Values) -> Values:
        """`owner[key]`. If the key is not known, it may be any member."""
        names = [key.text for key in keys if isinstance(key, Text) and not key.is_template]
        if len(names) == len(keys):
            return [value for name in dict.fromkeys(names) for value in self._member(owners, name)]
        return [*values_at(all_keys(owners)), *elements_of([each for each in owners if not isinstance(each, Keys)])]

    def _find_export(self, module: _Imported, name: str) -> Later:
        def find() -> Values:
            file = self._files.imported_file(module.importer, module.name)
            if file and name in (scope := self._module(file).scope).writes:
                return self._look_up(name, EVERYWHERE[-1], self._run_of_file(scope))
            if file and (starred := self._from_star_imports(file, name)):
                return starred
            if module.importer.endswith(".py"):
                separator = "" if module.name.endswith(".") else "."
                submodule = _Imported(module.importer, f"{module.name}{separator}{name}")
                return [submodule] if self._files.is_python_module(module.importer, submodule.name) else [UNKNOWN]
            if name == "default":
                return []
            return self._member(self._exported(module, "default").get(), name) or [UNKNOWN]

        return Later(find)

    def _from_star_imports(self, file: str, name: str) -> Values:
        modules = (_Imported(file, each.module) for each in self._module(file).star_imports)
        return [value for module in modules for value in self._exported(module, name).get() if value is not UNKNOWN]

    def _call(self, call: Call, run: _Run) -> Values:
        callees = self._evaluate(call.callee, run)
        if any(isinstance(each, _Function) for each in callees):
            return self._results(callees, self._bind(call, run), run)
        if call.name in (*LOOPS, *APPLIES) and call.arguments:
            callbacks = self._evaluate(call.arguments[0], run)
            results = self._results(callbacks, self._arguments_of_callback(call, run), run)
            return [list_of(results)] if call.name in LOOPS else results
        owner = self._evaluate(call.callee.owner, run) if isinstance(call.callee, syntax.Member) else []
        owner = [UNKNOWN if isinstance(each, _Imported) else each for each in owner]
        arguments = [self._evaluate(each, run) for each in call.arguments]
        first = arguments[0] if arguments else []
        if call.name == "Config":
            return [_Config(next((each.text for each in first if isinstance(each, Text)), None))]
        if configs := [each for each in owner if isinstance(each, _Config)]:
            is_an_object = _READS_A_CONFIG_OBJECT.fullmatch(call.name)
            return self._config_value(configs[0], first) if is_an_object else [UNKNOWN]
        if call.name == "get" and arguments:
            return self._index(owner, first) or [value for default in arguments[1:] for value in default]
        data = self._data_named_in([value for argument in arguments for value in argument], run)
        return data or call_library(call.name, owner, arguments, self._make_map(call.keywords, run))

    def _results(self, functions: Values, arguments: Arguments | None, caller: _Run) -> Values:
        results: Values = []
        for function in functions:
            self._calls_left -= 1
            if not isinstance(function, _Function) or caller.depth >= _MAX_DEPTH or self._calls_left < 0:
                results.append(UNKNOWN)
                continue
            run = _Run(function.scope, function.defined_in, arguments, caller.frames, caller.depth + 1)
            results += (value for each in function.scope.returns for value in self._evaluate(each, run))
        return list(dict.fromkeys(results))

    def _data_named_in(self, values: Values, run: _Run) -> Values:
        """The content of the data files whose names are among `values`."""
        names = (each.text for each in values if isinstance(each, Text) and each.text.endswith(DATA_ENDINGS))
        paths = (name.removeprefix("${__dirname}/") for name in names)
        files = (file for path in paths for file in self._files.data_files(run.scope.file, path))
        return [value for file in files for value in self._data(file)]

    def _config_value(self, config: _Config, keys: Values) -> Values:
        """The stack's value for a key, or else the project's."""
        if len(keys) != 1 or not isinstance(keys[0], Text):
            return [UNKNOWN]
        project = next((each.text for each in self.in_project_file("name") if isinstance(each, Text)), "")
        namespace = config.namespace or project
        spellings = [f"{namespace}:{keys[0].text}", *([keys[0].text] if namespace == project else [])]

        def find_in(file: str) -> Values:
            settings = self._member(self._data(file), "config")
            return [value for key in spellings for value in self._member(settings, key) if value is not UNKNOWN]

        of_stack = [value for file in self._config_files[1:] for value in find_in(file)]
        of_project = [value for file in self._config_files[:1] for value in find_in(file)]
        # If neither has it, an environment may give it.
        return of_stack or values_at(fields_named(of_project, "value", "default")) or [UNKNOWN]


def _read_module(file: str) -> Module:
    read = read_python if file.endswith(".py") else read_javascript
    return read(file, "" if file.endswith(DATA_ENDINGS) else SourceText.read(file).written)


def _writes_seen(writes: list[Write], position: int, *, is_run_later: bool) -> tuple[Write, ...]:
    """The writes that may make a variable's value at a position: back to the last assignment that surely ran."""
    count = len(writes) if is_run_later else bisect_right(writes, position, key=lambda write: write.position)
    seen = []
    for index in reversed(range(count or len(writes[:1]))):  # a function may be used above its definition
        write = writes[index]
        is_sure = write.kind is not WriteKind.ADDS and position in write.block
        is_visible = is_sure or write.kind is not WriteKind.DECLARES
        if is_visible and (count or isinstance(write.value, Scope)):
            seen.append(write)
        if is_sure and (write.kind is WriteKind.DECLARES or not is_run_later):
            break
    return tuple(reversed(seen))
