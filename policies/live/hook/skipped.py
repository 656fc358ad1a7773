"""Finds the callbacks that a preview skipped, and in which the program may make resources.

A callback counts if the program's own file gave it to `apply`, its result reaches no input of a resource or of an
invoke, and its code does not show that it only computes a value.
"""

import asyncio
import dis
import functools
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

import pulumi

from ...filling import is_typed
from .own_files import own_path
from .recipes import Recipe, is_replaying, recipe_of

_HELPERS = "ecs_diff_guard."  # an editable install keeps them outside site-packages
_PLAIN_VALUES = (str, bytes, int, float, type(None), pulumi.Output, pulumi.Config, pulumi.CustomResource)


@dataclass(frozen=True)
class _Callback:
    recipe: Recipe
    file: str
    line: int


class SkippedCallbacks:
    """Collects callbacks and inputs while the program runs, and compares them when it has ended."""

    def __init__(self) -> None:
        self._callbacks: list[_Callback] = []
        self._inputs: list[Any] = []

    def see_output(self, output: pulumi.Output[Any]) -> None:
        """Listens to `recipes.record`. The frame above its wrapper is the one that called `apply`."""
        recipe = recipe_of(output)
        if recipe is None or not recipe.is_users or is_replaying.get():
            return
        caller = sys._getframe(2)
        file = own_path(caller.f_code.co_filename)
        if file and not caller.f_globals.get("__name__", "").startswith(_HELPERS):
            self._callbacks.append(_Callback(recipe, file, caller.f_lineno))

    def see_inputs(self, inputs: Any) -> None:
        self._inputs.append(inputs)

    def find_lines(self) -> list[tuple[str, int]]:
        """Lists the file and the line of each callback that counts."""
        skipped = [each for each in self._callbacks if not each.recipe.has_run]
        suspects = [each for each in skipped if may_make_resources(each.recipe.make)]
        if not suspects:
            return []
        used = _find_ids_behind(self._inputs)
        return [(each.file, each.line) for each in suspects if id(each.recipe) not in used]


def _find_ids_behind(inputs: list[Any]) -> set[int]:
    """Gives the `id` of everything that these inputs are made from, recipes included."""
    seen: set[int] = set()
    waiting = list(inputs)
    while waiting:
        value = waiting.pop()
        if id(value) not in seen:
            seen.add(id(value))
            waiting.extend(_list_parts(value))
    return seen


def _list_parts(value: Any) -> list[Any]:
    if isinstance(value, pulumi.Output):
        return [recipe_of(value)]
    if isinstance(value, Recipe):
        return [value.source, value.result]
    if isinstance(value, asyncio.Future):
        has_result = value.done() and not value.cancelled() and not value.exception()
        return [value.result()] if has_result else []
    if isinstance(value, (list, tuple)):
        return list(value)
    if isinstance(value, Mapping):
        return list(value.values())
    return list(vars(value).values()) if is_typed(value) else []


def may_make_resources(callback: Any) -> bool:
    """Whether the callback calls something, and can reach more than plain values and the standard library."""
    return not _is_harmless(callback, frozenset(), set())


def _is_harmless(value: Any, names: frozenset[str], seen: set[int]) -> bool:
    """Whether code that uses this value, and only these attribute names, can make no resource with it."""
    if value is pulumi:
        return not any(name.endswith(("Resource", "StackReference")) for name in names)
    if isinstance(value, _PLAIN_VALUES) or value is pulumi.Output or id(value) in seen:
        return True
    seen.add(id(value))
    if isinstance(value, (list, tuple, set, frozenset, dict)):
        items = value.values() if isinstance(value, dict) else value
        return all(_is_harmless(item, names, seen) for item in items)
    if isinstance(value, functools.partial):
        return all(_is_harmless(part, names, seen) for part in (value.func, *value.args, *value.keywords.values()))
    if isinstance(value, FunctionType) and own_path(value.__code__.co_filename):
        return _is_harmless_function(value, seen)
    return _find_module_name(value).partition(".")[0] in sys.stdlib_module_names


def _find_module_name(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    return str(getattr(value, "__module__", None) or type(value).__module__)


def _is_harmless_function(function: FunctionType, seen: set[int]) -> bool:
    instructions = [each for code in _walk_code(function.__code__) for each in dis.get_instructions(code)]
    if not any(each.opname.startswith("CALL") for each in instructions):
        return True
    if any(each.opname == "IMPORT_NAME" for each in instructions):
        return False
    global_names = {each.argval for each in instructions if each.opname == "LOAD_GLOBAL"}
    reachable = [function.__globals__.get(name) for name in global_names]  # None for a builtin
    reachable += function.__defaults__ or ()
    reachable += (function.__kwdefaults__ or {}).values()
    try:
        reachable += [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # a variable that was never set
        return False
    names = frozenset(name for code in _walk_code(function.__code__) for name in code.co_names)
    return all(_is_harmless(each, names, seen) for each in reachable)


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    """Yields a function's code, and that of the functions and comprehensions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)
