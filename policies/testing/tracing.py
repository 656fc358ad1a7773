"""Works out what a value would be if the outputs that the mocks leave out were unknown.

Outside a preview such an output is `None`, just like a value that the program leaves unset. The record of how each
Output was made tells them apart. The SDK's builders and this package's helpers are done again on placeholders. The
program's own callbacks never run a second time, since they may have side effects.
"""

import asyncio
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from inspect import isawaitable
from typing import Any

import pulumi
from pulumi.runtime.settings import SETTINGS

from ..filling import is_typed, with_fields
from ..jsontext.placeholders import PLACEHOLDER
from ..live.hook.recipes import Recipe, is_data, recipe_of
from ..runner.mocked.nulls import CALLBACKS_NULL, NULL_AS_TEXT

_HELPERS = f"{__name__.partition('.')[0]}.program.mending"
# What each of the SDK's builders does with plain values. A failing Output of our own would fail the program's tests.
_BUILD: dict[str, Callable[..., Any]] = {
    "all": lambda *args, **kwargs: kwargs or list(args),
    **dict.fromkeys(("from_input", "secret", "unsecret"), lambda val: val),
    "concat": lambda *args: "".join(args),
    "format": lambda format_string, *args, **kwargs: format_string.format(*args, **kwargs),
    "json_dumps": lambda obj, **options: json.dumps(obj, **options),
}


@dataclass(frozen=True)
class Traced:
    value: Any  # without Outputs, and with a placeholder for each unknown part
    is_changed: bool = False  # it differs from what the program has
    has_left_out: bool = False  # what the program has was made from a `None` that stands for a left-out output
    is_callbacks_text: bool = False  # it holds JSON that the program's own callback made from such a `None`
    is_secret: bool = False  # a secret Output went into it
    errors: tuple[BaseException, ...] = ()  # what the Outputs behind it raised


@dataclass(frozen=True)
class _Outcome:
    """What the program itself gets from an Output."""

    value: Any = None
    is_known: bool = False
    is_secret: bool = False
    error: BaseException | None = None


class Tracer:
    def __init__(self) -> None:
        self.outputs: list[pulumi.Output[Any]] = []  # all that the program has made
        self._done: dict[int, tuple[object, Traced]] = {}  # with the Output too, or its id might be used again
        self._excused: list[BaseException] = []
        self._helpers_errors: list[BaseException] = []

    async def programs_own(self, errors: Iterable[BaseException]) -> list[BaseException]:
        """The errors that no left-out output explains, and the faults that a helper finds in spite of one."""
        for output in list(self.outputs):
            if (await _outcome(output)).error:
                await self.trace(output)
        return [*self._helpers_errors, *(error for error in errors if not self._is_excused(error))]

    def _is_excused(self, error: BaseException | None) -> bool:
        """Whether a left-out output explains an error or its cause. The SDK wraps some errors in others."""
        return error is not None and (error in self._excused or self._is_excused(error.__cause__))

    async def trace(self, value: Any) -> Traced:
        if isinstance(value, pulumi.Output):
            if id(value) not in self._done:
                outcome = await _outcome(value)
                traced = await self._trace_output(value, outcome)
                self._done[id(value)] = value, replace(traced, is_secret=traced.is_secret or outcome.is_secret)
            return self._done[id(value)][1]
        if isinstance(value, asyncio.Future) and value.done() and not (value.cancelled() or value.exception()):
            return await self.trace(value.result())
        if isawaitable(value) or isinstance(value, pulumi.Resource):
            return Traced(PLACEHOLDER)  # a coroutine can be awaited only once, and no rule reads a resource
        if type(value) in (list, tuple):
            entries = [await self.trace(entry) for entry in value]
            return _joined(type(value)(entry.value for entry in entries), entries)
        if isinstance(value, dict) or is_typed(value):
            fields = {key: await self.trace(item) for key, item in (vars(value) if is_typed(value) else value).items()}
            return _joined(with_fields(value, {key: item.value for key, item in fields.items()}), fields.values())
        return Traced(PLACEHOLDER, is_changed=True) if value is pulumi.UNKNOWN else Traced(value)

    async def _trace_output(self, output: pulumi.Output[Any], outcome: _Outcome) -> Traced:
        recipe = recipe_of(output)
        if outcome.is_known and _comes_from_mocks(output):
            if outcome.value is None:
                return Traced(PLACEHOLDER, is_changed=True, has_left_out=True)
            return replace(await self.trace(outcome.value), has_left_out=_holds_none(outcome.value))
        if recipe is None:
            traced = Traced(PLACEHOLDER, is_changed=True)
        else:
            traced = await self._trace_recipe(recipe, outcome)
        return replace(traced, errors=(*traced.errors, outcome.error)) if outcome.error else traced

    async def _trace_recipe(self, recipe: Recipe, outcome: _Outcome) -> Traced:
        source = await self.trace(recipe.source)
        if recipe.returned is not None:
            made = await self.trace(recipe.returned)
            return _doubted(made) if source.has_left_out and not _is_repeatable(recipe, source) else made
        if outcome.is_known and not source.has_left_out:
            return await self.trace(outcome.value)

        made_again = await self._make_again(recipe, source, outcome) if _is_repeatable(recipe, source) else None
        if outcome.error and _left_out_explains(outcome.error, recipe, source, made_again):
            self._excused.append(outcome.error)
        if made_again:
            return made_again
        if outcome.is_known:
            return _doubted(await self.trace(outcome.value))
        return replace(source, value=PLACEHOLDER, is_changed=True, is_callbacks_text=False)

    async def _make_again(self, recipe: Recipe, source: Traced, outcome: _Outcome) -> Traced | None:
        """Repeats a recipe on the traced source. Returns None if that does not work on placeholders."""
        try:
            if recipe.builder:
                args, kwargs = source.value
                value = _BUILD[recipe.builder](*args, **kwargs)
            elif _name_module(recipe.make) == _HELPERS:
                value = _call_as_in_a_preview(recipe.make, source.value)
            elif isinstance(source.value, str):  # an index into it, or `json_loads`
                return None
            else:
                value = recipe.make(source.value)
        except Exception as error:
            if outcome.error and _name_module(type(error)) == _HELPERS:
                self._helpers_errors.append(error)
            return None
        made = await self.trace(value)
        joined = replace(_joined(made.value, [source, made]), is_changed=True)
        # Once it is encoded again, a callback's text is just one string among the others.
        return replace(joined, is_callbacks_text=False) if recipe.builder == "json_dumps" else joined


async def _outcome(output: pulumi.Output[Any]) -> _Outcome:
    try:
        return _Outcome(await output.future(), await output.is_known(), await output.is_secret())
    except Exception as error:
        return _Outcome(error=error)


def _left_out_explains(error: BaseException, recipe: Recipe, source: Traced, made_again: Traced | None) -> bool:
    if made_again and made_again.has_left_out and _name_module(type(error)) == _HELPERS:
        return True  # a helper checks its input early, so its error seems to come from further up
    # A builder that fails on placeholders too has another reason to fail.
    return source.has_left_out and error not in source.errors and bool(made_again or not recipe.builder)


def _joined(value: Any, parts: Iterable[Traced]) -> Traced:
    parts = list(parts)
    return Traced(
        value,
        is_changed=any(part.is_changed for part in parts),
        has_left_out=any(part.has_left_out for part in parts),
        is_callbacks_text=any(part.is_callbacks_text for part in parts),
        is_secret=any(part.is_secret for part in parts),
        errors=tuple({id(error): error for part in parts for error in part.errors}.values()),
    )


def _name_module(code: Any) -> str:
    return getattr(code, "__module__", None) or ""


def _comes_from_mocks(output: pulumi.Output[Any]) -> bool:
    """Whether it is a resource's output or a function's result, or a part of one that an SDK picked out."""
    recipe = recipe_of(output)
    if recipe is None:
        return True
    is_picked = _name_module(recipe.make).startswith(("pulumi.", "pulumi_")) and recipe.returned is None
    return is_picked and not recipe.builder and _comes_from_mocks(recipe.source)


def _holds_none(value: Any) -> bool:
    """Whether a field of it is `None`. A function's result is an object of its own class."""
    if isinstance(value, pulumi.Resource):
        return False
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return any(item is None for item in fields.values())


def _is_repeatable(recipe: Recipe, source: Traced) -> bool:
    """Whether making it again runs none of the program's own code."""
    if recipe.builder:
        return not recipe.makes_text or is_data(source.value)
    return _name_module(recipe.make) in ("pulumi.output", _HELPERS)


def _call_as_in_a_preview(helper: Callable[[Any], Any], value: Any) -> Any:
    """Calls a helper with the SDK set to a preview, since only then do the helpers accept placeholders."""
    was, SETTINGS.dry_run = SETTINGS.dry_run, True
    try:
        return helper(value)
    finally:
        SETTINGS.dry_run = was


def _doubted(made: Traced) -> Traced:
    """Marks what may be missing in a value that the program's own callback made from a left-out output."""
    value = made.value
    is_json = isinstance(value, str) and value.lstrip().startswith(("[", "{"))
    if not is_json:
        value = _with_nulls_marked(value) if isinstance(value, (list, tuple, dict)) or is_typed(value) else PLACEHOLDER
    return replace(made, value=value, is_changed=True, has_left_out=True, is_callbacks_text=is_json)


def _with_nulls_marked(value: Any) -> Any:
    if value is None or value == "":
        return CALLBACKS_NULL
    if isinstance(value, (list, tuple)):
        return list(map(_with_nulls_marked, value))
    if isinstance(value, dict):
        return {key: _with_nulls_marked(item) for key, item in value.items()}
    if is_typed(value):
        # An argument class keeps no `None`, so a variable's missing value is put back.
        fields = {"value": None, **vars(value)} if hasattr(type(value), "value") else vars(value)
        return with_fields(value, _with_nulls_marked(fields))
    return NULL_AS_TEXT.sub(PLACEHOLDER, value) if isinstance(value, str) else value
