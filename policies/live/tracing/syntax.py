"""The few kinds of expression that matter for following a value. Every language is read into these."""

import sys
from dataclasses import dataclass, field
from enum import Enum, auto

from ...model.resource import SourceLine

EVERYWHERE = range(sys.maxsize)
CONSTRUCTORS = ("constructor", "__init__")


class Expression:
    """The base class of expressions. Its only direct instance is `NOT_UNDERSTOOD`, which may have any value."""


NOT_UNDERSTOOD = Expression()


@dataclass(eq=False)
class Literal(Expression):
    """A string or a number."""

    text: str
    place: SourceLine
    is_template: bool = False  # parts of it are filled in when the program runs


@dataclass(eq=False)
class Name(Expression):
    """A use of a variable. Python's `self.member` is named `this.member`, as in TypeScript."""

    name: str
    position: int  # grows through the file


@dataclass(eq=False)
class Member(Expression):
    """`owner.key` or `owner[key]`."""

    owner: Expression
    key: Expression | str


@dataclass(eq=False)
class Element(Expression):
    """The variable of a loop over `collection`."""

    collection: Expression


@dataclass(eq=False)
class Spread(Expression):
    """`...inner`, `*inner` or `**inner`."""

    inner: Expression


@dataclass(eq=False)
class Entry:
    key: Expression
    value: Expression


@dataclass(eq=False)
class MapOf(Expression):
    entries: list[Entry | Spread]


@dataclass(eq=False)
class ListOf(Expression):
    items: list[Expression]


@dataclass(eq=False)
class Either(Expression):
    """The branches of a condition."""

    branches: list[Expression]


@dataclass(eq=False)
class Fallback(Expression):
    """`first ?? default`, `first or default`, or a parameter with a default."""

    first: Expression
    default: Expression


@dataclass(eq=False)
class Joined(Expression):
    """Lists, maps or texts that an operator such as `+` makes into one."""

    parts: list[Expression]


@dataclass(eq=False)
class Argument(Expression):
    """What the caller gives for a parameter. With neither an index nor a keyword, it is all the keywords."""

    index: int | None
    keyword: str | None = None


@dataclass(eq=False)
class Import(Expression):
    """A module, by the name that the program gives."""

    module: str


@dataclass(eq=False)
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    keywords: MapOf
    scope: "Scope"
    lines: range

    @property
    def name(self) -> str:
        """The last word of what is called, such as `TaskDefinition` or `map`."""
        if isinstance(self.callee, Member) and isinstance(self.callee.key, str):
            return self.callee.key
        return self.callee.name.removeprefix("this.") if isinstance(self.callee, Name) else ""


class WriteKind(Enum):
    DECLARES = auto()  # `const x = ...`, which is not seen outside its block
    ASSIGNS = auto()
    ADDS = auto()  # `x.push(...)` or `x.key = ...`


@dataclass(eq=False)
class Write:
    """A statement that gives a variable a value, or adds to it."""

    kind: WriteKind
    value: Expression
    position: int  # where it takes effect
    block: range  # the positions that are reached only after it has run
    scope: "Scope"  # in which `value` is written


@dataclass(eq=False)
class Change:
    """A statement that changes a list or a map in place, so that every alias of it sees the change."""

    variable: Name
    path: list[Expression | str]  # the keys from the variable down to what is changed
    entries: Expression | None  # what is put into it, or None if it is replaced as a whole


@dataclass(eq=False)
class Scope(Expression):
    """A file, a class or a function. As an expression it is that function."""

    file: str
    parent: "Scope | None" = None
    name: str = ""  # empty for a callback
    is_class: bool = False
    given_to: Call | None = None  # the call that has this callback as an argument
    writes: dict[str, list[Write]] = field(default_factory=dict)  # by variable, in the order of their positions
    returns: list[Expression] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # By variable, its first change since it was assigned. Later changes share that use, so it is looked up once.
    _first_changed: dict[str, Name] = field(default_factory=dict)

    def write(self, name: str, kind: WriteKind, value: Expression, position: int, block: range = EVERYWHERE) -> None:
        """Records a write in the scope that owns the variable, which may be one around this one.

        What a named function adds to an outer variable stays in that function, since it may never be called.
        """
        if kind is not WriteKind.ADDS:
            self._first_changed.pop(name, None)
        owner = self
        if name.startswith("this."):
            may_leave_a_method = kind is not WriteKind.ADDS
            while owner.parent and not owner.is_class and (may_leave_a_method or owner.name in ("", *CONSTRUCTORS)):
                owner = owner.parent
        elif kind is not WriteKind.DECLARES:
            while owner.parent and not owner.name and name not in owner.writes:
                owner = owner.parent
        owner.writes.setdefault(name, []).append(Write(kind, value, position, block, self))

    def assign(self, target: Expression, value: Expression, place: SourceLine, position: int, block: range) -> None:
        """Records `target = value`, where the target is a variable or lies within one."""
        if isinstance(target, Name):
            if self.parent and self.name and target.name not in self.writes and not target.name.startswith("this."):
                self._record_change(target, None)  # a function assigns to an outer variable
            self.write(target.name, WriteKind.ASSIGNS, value, position, block)
        elif isinstance(target, Member):
            self.add(target.owner, _map_with(target.key, value, place), place, position)

    def add(self, target: Expression, value: Expression, place: SourceLine, position: int) -> None:
        """Records that the items or entries of `value` are added to `target`."""
        if not isinstance(value, ListOf):  # new items overwrite nothing
            self._record_change(target, value)
        while isinstance(target, Member):
            value = _map_with(target.key, value, place)
            target = target.owner
        if isinstance(target, Name):
            self.write(target.name, WriteKind.ADDS, value, position)

    def _record_change(self, target: Expression, entries: Expression | None) -> None:
        path: list[Expression | str] = []
        while isinstance(target, Member):
            path.insert(0, target.key)
            target = target.owner
        if isinstance(target, Name):
            self.changes.append(Change(self._first_changed.setdefault(target.name, target), path, entries))


def _map_with(key: Expression | str, value: Expression, place: SourceLine) -> MapOf:
    return MapOf([Entry(Literal(key, place) if isinstance(key, str) else key, value)])


@dataclass
class Module:
    """One file of code."""

    scope: Scope
    calls: dict[int, list[Call]] = field(default_factory=dict)  # by the line that a stack trace gives for them
    star_imports: list[Import] = field(default_factory=list)
    functions: list[Scope] = field(default_factory=list)  # at any depth, with methods and callbacks

    def record_call(self, call: Call, name_line: int, end: int) -> Call:
        """Indexes a call by its lines, and notes its callbacks and what it adds to a variable."""
        for line in {call.lines.start, name_line}:
            self.calls.setdefault(line, []).append(call)
        for argument in call.arguments:
            if isinstance(argument, Scope):
                argument.given_to = call
        if isinstance(call.callee, Member):
            place = SourceLine(self.scope.file, name_line)
            if call.name in ("push", "unshift", "append", "insert"):
                call.scope.add(call.callee.owner, ListOf(call.arguments), place, end)
            elif call.name in ("extend", "update"):
                for added in (*call.arguments, *([call.keywords] if call.keywords.entries else [])):
                    call.scope.add(call.callee.owner, added, place, end)
            elif call.name in ("set", "setdefault") and len(call.arguments) == 2:
                call.scope.add(call.callee.owner, MapOf([Entry(*call.arguments)]), place, end)
            elif call.name == "assign" and call.arguments:
                call.scope.add(call.arguments[0], Joined(call.arguments[1:]), place, end)
        return call
