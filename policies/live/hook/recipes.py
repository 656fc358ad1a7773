"""Remembers how each Output was made, so that an unknown one can be made again from placeholders."""

import asyncio
import contextvars
import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any

import pulumi

from ...filling import is_typed, with_fields
from ...jsontext.placeholders import HOOKS_PLACEHOLDER

# The SDK's own ways to join values. `secret` and `unsecret` count too, since secrecy is taken from the original.
_TEXT_BUILDERS = ("concat", "format", "json_dumps")
BUILDERS = ("all", "from_input", "secret", "unsecret", *_TEXT_BUILDERS)
_TRUSTED_MODULES = ("pulumi.output", "ecs_diff_guard.program.mending")
_RECIPE = "_ecs_diff_guard_recipe"
_SECONDS_FOR_A_CALLBACK = 10

is_replaying = contextvars.ContextVar("is_replaying", default=False)
_building: list[object] = []  # the builders call one another, and only the outermost counts


@dataclass
class Recipe:
    """How an Output was made: `make` of `source`. A builder's source is its arguments, as `(args, kwargs)`."""

    source: Any
    make: Callable[[Any], Any]
    is_users: bool = False
    builder: str | None = None  # one of BUILDERS, or None for an `apply`
    returned: pulumi.Output[Any] | None = None  # by the callback, when it ran on the real value
    has_run: bool = False  # the SDK called the callback, which a replay does not count as
    result: Any = None  # what the callback returned then, which may hold Outputs

    @property
    def makes_text(self) -> bool:
        return self.builder in _TEXT_BUILDERS


Listener = Callable[[pulumi.Output[Any]], None]


def record(on_made: Listener = lambda _: None) -> None:
    """From now on, gives each Output of the program a recipe, and passes it to `on_made`."""
    output: Any = pulumi.Output
    output.apply = _wrap_apply(output.apply, on_made)
    for name in BUILDERS:
        setattr(output, name, staticmethod(_wrap_builder(getattr(output, name), name, on_made)))


def recipe_of(output: pulumi.Output[Any]) -> Recipe | None:
    """Gives how an Output was made. None for what the SDK made, such as a resource's output."""
    return vars(output).get(_RECIPE)


def _needs_a_recipe() -> bool:
    """Whether the program made this Output. Keeping the SDK's own alive, such as URNs, slowed a program by a tenth."""
    caller = sys._getframe(2).f_globals.get("__name__", "")
    return not (_building or caller.startswith("pulumi.runtime."))


def _wrap_apply(apply: Any, on_made: Listener) -> Any:
    @functools.wraps(apply)
    def recording(self: pulumi.Output[Any], func: Any, run_with_unknowns: Any = False) -> Any:
        if not (is_replaying.get() or _needs_a_recipe()):
            return apply(self, func, run_with_unknowns)
        recipe = Recipe(self, func, is_users=getattr(func, "__module__", None) not in _TRUSTED_MODULES)

        def run(value: Any) -> Any:
            result = _call_quietly(func, value) if is_replaying.get() else func(value)
            recipe.has_run = True
            recipe.result = result
            if isinstance(result, pulumi.Output) and not (run_with_unknowns and pulumi.contains_unknowns(value)):
                recipe.returned = result
            return result

        made = apply(self, run, run_with_unknowns)
        vars(made)[_RECIPE] = recipe
        on_made(made)
        return made

    return recording


def _wrap_builder(build: Any, name: str, on_made: Listener) -> Any:
    @functools.wraps(build)
    def recording(*args: Any, **kwargs: Any) -> Any:
        _building.append(build)
        try:
            made = build(*args, **kwargs)
        finally:
            _building.pop()
        if _needs_a_recipe():
            # A copy, as the program may go on to change its lists.
            vars(made)[_RECIPE] = Recipe(
                _copy_containers((args, kwargs)), lambda given: build(*given[0], **given[1]), builder=name
            )
            on_made(made)
        return made

    return recording


def _copy_containers(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_copy_containers, value))
    return {key: _copy_containers(item) for key, item in value.items()} if type(value) is dict else value


def is_data(value: Any) -> bool:
    """Whether a value is plain data. Making text of anything else runs the program's code, such as `__format__`."""
    if isinstance(value, (list, tuple, dict)):
        return all(map(is_data, value.values() if isinstance(value, dict) else value))
    return value is None or isinstance(value, (str, int, float)) or is_typed(value)


def _call_quietly(func: Any, value: Any) -> Any:
    """Calls the callback of an `apply` that a replayed callback started. Its failure must not fail the program."""
    try:
        return func(value)
    except Exception:
        return pulumi.UNKNOWN


class Evaluation:
    """Makes a value again, with the placeholder wherever that fails or is not allowed."""

    def __init__(self, *, replay: bool) -> None:
        self._replay = replay
        self._done: dict[int, tuple[object, Any]] = {}
        self.is_secret = False
        self.met_users_code = False

    async def value(self, value: Any) -> Any:
        if isinstance(value, pulumi.Output):
            if id(value) not in self._done:  # so that a callback runs once
                self._done[id(value)] = value, await self._evaluate_output(value)
            return self._done[id(value)][1]
        if isawaitable(value):
            # The program may be waiting for it too, so giving up must not cancel it.
            return await self.value(await asyncio.wait_for(asyncio.shield(value), _SECONDS_FOR_A_CALLBACK))
        if type(value) in (list, tuple):
            return type(value)([await self.value(item) for item in value])
        if type(value) is dict or is_typed(value):
            fields = vars(value) if is_typed(value) else value
            return with_fields(value, {key: await self.value(item) for key, item in fields.items()})
        return HOOKS_PLACEHOLDER if value is pulumi.UNKNOWN else value

    async def _evaluate_output(self, output: pulumi.Output[Any]) -> Any:
        try:
            self.is_secret |= await output.is_secret()
            if await output.is_known():
                return await self.value(await output.future())
            recipe = recipe_of(output)
            if recipe is None:
                return HOOKS_PLACEHOLDER
            return await (self._follow_recipe(recipe) if recipe.returned is None else self.value(recipe.returned))
        except Exception:  # such as a callback's, which expected another value
            return HOOKS_PLACEHOLDER

    async def _follow_recipe(self, recipe: Recipe) -> Any:
        if recipe.is_users and not self._may_run_users_code():
            return HOOKS_PLACEHOLDER
        given = await self.value(recipe.source)
        if recipe.makes_text and not is_data(given) and not self._may_run_users_code():
            return HOOKS_PLACEHOLDER
        token = is_replaying.set(True)
        try:
            made = await self.value(recipe.make(_copy_containers(given)))
        finally:
            is_replaying.reset(token)
        # A result without the placeholder, such as its length or a slice of it, is not the real value either.
        is_text = isinstance(made, str) and (HOOKS_PLACEHOLDER in made or made.lstrip().startswith(("[", "{")))
        return made if is_text or isinstance(made, (list, tuple, dict)) or is_typed(made) else HOOKS_PLACEHOLDER

    def _may_run_users_code(self) -> bool:
        self.met_users_code = True
        return self._replay
