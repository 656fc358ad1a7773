"""The few kinds of expression that matter for following a value. Every language is read into these."""

import sys
from dataclasses import dataclass, field
from enum import Enum, auto

from ...model.resource import SourceLine

EVERYWHERE = range(sys.maxsize)
CONSTRUCTORS = ("constructor", "__init__")


class Expression:
    """An expression. One of this class itself is one that is not understood, so it may have any value."""


NOT_UNDERSTOOD = Expression()


@dataclass(eq=False)
class Literal(Expression):
    """A string or a number."""

    text: str
    place: SourceLine
    is_template: bool = False  # parts of it are filled in when the program runs


@dataclass(eq=False)
class Name(Expression):
    """A use of a variable. A member of the class around it is named `this.member`, in every language."""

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
class Scope(Expression):
    """A file, a class or a function. As an expression it is that function."""

    file: str
    parent: "Scope | None" = None
    name: str = ""  # empty for a callback
    is_class: bool = False
    given_to: Call | None = None  # the call that has this callback as an argument
    writes: dict[str, list[Write]] = field(default_factory=dict)  # by variable, in the order of their positions
    returns: list[Expression] = field(default_factory=list)

    def write(self, name: str, kind: WriteKind, value: Expression, position: int, block: range = EVERYWHERE) -> None:
        """Records a write in the scope whose code sees it.

        What a named function adds to an outer variable stays in that function, since it may never be called.
        """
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
            self.write(target.name, WriteKind.ASSIGNS, value, position, block)
        elif isinstance(target, Member):
            key = Literal(target.key, place) if isinstance(target.key, str) else target.key
            self.add(target.owner, MapOf([Entry(key, value)]), place, position)

    def add(self, target: Expression, value: Expression, place: SourceLine, position: int) -> None:
        """Records that the items or entries of `value` are added to `target`."""
        if isinstance(target, Name):
            self.write(target.name, WriteKind.ADDS, value, position)
        else:
            self.assign(target, value, place, position, EVERYWHERE)


@dataclass
class Module:
    """One file of code."""

    scope: Scope
    calls: dict[int, list[Call]] = field(default_factory=dict)  # by the line that a stack trace gives for them
    star_imports: list[Import] = field(default_factory=list)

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
                call.scope.add(call.callee.owner, next(iter(call.arguments), call.keywords), place, end)
            elif call.name in ("set", "setdefault") and len(call.arguments) == 2:
                call.scope.add(call.callee.owner, MapOf([Entry(*call.arguments)]), place, end)
            elif call.name == "assign" and call.arguments:
                call.scope.add(call.arguments[0], Joined(call.arguments[1:]), place, end)
        return call
