"""The hook in a Python program. It fills a task definition's text and awsx's containers, on their way to the engine."""

import atexit
import functools
import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import zip_longest
from typing import Any, NamedTuple

import pulumi

from ...ecs.shapes import CONTAINERS, Address, Shape
from ...filling import CONTAINER, Filling, awsx_arguments, field_name, fields_of, member_of, with_fields
from ...jsontext.placeholders import HOOKS_PLACEHOLDER
from .own_files import own_path
from .recipes import BUILDERS, Evaluation, is_replaying, record
from .skipped import SkippedCallbacks

_TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"  # importing `model` would slow the program down
_TEXT_INPUTS = {"containerDefinitions", "container_definitions"}
_TASK = Shape.of_fields({"containerDefinitions": CONTAINERS})
# awsx passes a container's name on to the service, where no placeholder may go.
_AWSX_CONTAINER = Shape.of_fields({name: shape for name, shape in CONTAINER.fields.items() if name != "name"})
_AWSX = awsx_arguments(_AWSX_CONTAINER)
_CALLS = ("invoke", "invoke_single", "invoke_async", "invoke_output", "invoke_output_single", "call", "call_single")
_KINDS: dict[str, Any] = {"string": str, "integer": (int, float), "boolean": bool, "array": (list, tuple)}
_STAND_INS = Filling(HOOKS_PLACEHOLDER)

Note = Callable[..., bool]


class _UnfitError(Exception):
    """The provider could not read a value with the placeholders in it."""


class _Usable(NamedTuple):
    value: Any
    is_whole: bool  # no list of variables needed a stand-in


class _Attempt(NamedTuple):
    """One try at making an unknown Output again."""

    evaluation: Evaluation
    made: Any
    usable: _Usable | None


def install(settings: str) -> None:
    """Wraps the SDK's functions. It changes nothing unless the SDK is as expected, and `why` can get the notes."""
    resources: Any = import_module("pulumi.runtime.resource")
    rpc: Any = import_module("pulumi.runtime.rpc")
    expected = {
        resources.prepare_resource: ["res", "ty", "custom", "remote", "props"],
        rpc.transfer_properties: ["res"],
        rpc.deserialize_property: ["value"],
        pulumi.Output.apply: ["self", "func", "run_with_unknowns"],
        **{getattr(pulumi.Output, name): [] for name in BUILDERS},
    }
    if any(list(inspect.signature(each).parameters)[: len(names)] != names for each, names in expected.items()):
        return
    options = json.loads(settings)
    if not _append(options["notes"], ""):
        return
    note = functools.partial(_note, options["notes"])
    skipped = SkippedCallbacks()
    record(skipped.see_output)
    atexit.register(_note_skipped, options["notes"], skipped)
    resources.prepare_resource = _wrap_prepare(resources.prepare_resource, options["replay"], note, skipped)
    rpc.transfer_properties = _wrap_transfer(rpc.transfer_properties, note)
    rpc.deserialize_property = _wrap_deserialize(rpc.deserialize_property, rpc.UNKNOWN)
    pulumi.Resource.__new__ = _forbid_in_replay(_new_resource)  # type: ignore[method-assign]
    for name in filter(functools.partial(hasattr, pulumi.runtime), _CALLS):
        setattr(pulumi.runtime, name, _forbid_in_replay(_watch_arguments(getattr(pulumi.runtime, name), skipped)))


def _new_resource(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Stands in for `Resource.__new__`, so that a replay can be kept from making a resource.

    Guarding `__init__` would add a frame to those by which the SDK finds the program's line.
    """
    following = super(pulumi.Resource, cls).__new__  # a mixin's, if there is one
    return following(cls) if following is object.__new__ else following(cls, *args, **kwargs)


def _note(file: str, resource: Any, event: str, **more: object) -> bool:
    """Tells `why` something about a resource, as one line of JSON. Returns whether that worked."""
    return _append(file, json.dumps({"event": event, "type": resource._type, "name": resource._name, **more}) + "\n")


def _note_skipped(file: str, skipped: SkippedCallbacks) -> None:
    with suppress(Exception):  # it looks at the program's objects, and must not add an error to the program's output
        _append(file, json.dumps({"event": "skipped", "lines": skipped.find_lines()}) + "\n")


def _append(file: str, text: str) -> bool:
    """Appends in one write, since other processes may append too. It never creates the file."""
    try:
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_APPEND), "wb", buffering=0) as notes:
            data = text.encode()
            return notes.write(data) == len(data)
    except OSError:
        return False


def _wrap_prepare(prepare: Any, replay: bool, note: Note, skipped: SkippedCallbacks) -> Any:
    """Fills the unknown values in a resource's inputs.

    This comes after the program's own transformations, so none of them sees a placeholder.
    """

    def fill(res: Any, ty: str, custom: bool, remote: bool, props: Any, *rest: Any, **more: Any) -> Any:
        skipped.see_inputs(props)
        look_inside = functools.partial(_look_inside, replay, functools.partial(note, res))
        if ty == "pulumi:pulumi:Stack":
            note(res, "ready")
        elif ty == _TASK_DEFINITION:
            texts = {name: props[name] for name in _TEXT_INPUTS if isinstance(props.get(name), pulumi.Output)}
            props = {**props, **Filling(HOOKS_PLACEHOLDER, look_inside).filled(texts, _TASK)}
        elif remote and ty.startswith("awsx:ecs:"):
            props = Filling(HOOKS_PLACEHOLDER, look_inside).filled(props, _AWSX)
        return prepare(res, ty, custom, remote, props, *rest, **more)

    return fill


def _look_inside(
    replay: bool, note: Note, output: pulumi.Output[Any], shape: Shape, place: Address
) -> pulumi.Output[Any]:
    """Gives an unknown Output's value with placeholders for its unknown parts, or leaves it unknown."""

    async def find_value() -> Any:
        plain = await _attempt(output, shape, replay=False)
        best = plain
        needs_callbacks = plain.evaluation.met_users_code and not (plain.usable and plain.usable.is_whole)
        if needs_callbacks and replay:
            replayed = await _attempt(output, shape, replay=True)
            if replayed.usable:
                places = list(_find_replayed_places(plain.made, replayed.made, shape, place))
                if not note("replayed", places=places):
                    return pulumi.UNKNOWN  # or `why` would take what the replay made for certain
                best = replayed
        if needs_callbacks and not replay:
            note("callback")
        elif not best.usable:
            note("unfit")
        if not best.usable:
            return pulumi.UNKNOWN
        return pulumi.Output.secret(best.usable.value) if best.evaluation.is_secret else best.usable.value

    return pulumi.Output.from_input(find_value())


async def _attempt(output: pulumi.Output[Any], shape: Shape, *, replay: bool) -> _Attempt:
    evaluation = Evaluation(replay=replay)
    made = None
    try:
        made = await evaluation.value(output)
        return _Attempt(evaluation, made, _make_usable(made, shape, strict=replay))
    except (_UnfitError, ValueError, RecursionError):
        return _Attempt(evaluation, made, None)


def _find_replayed_places(plain: Any, replayed: Any, shape: Shape, place: Address) -> Iterator[Address]:
    """Yields the places where a replay made something else than the evaluation without callbacks.

    A map's keys may be secret, and these places go into a file, so no map is entered.
    """
    if shape is CONTAINERS and isinstance(replayed, str):
        with suppress(ValueError):
            plain, replayed = json.loads(plain), json.loads(replayed)
    before, after = fields_of(plain), fields_of(replayed)
    if shape.kind == "object" and before is not None and after is not None:
        for key in after:
            if name := field_name(shape, key):
                yield from _find_replayed_places(before.get(key), after[key], shape.fields[name], (*place, name))
    elif shape.kind == "array" and all(isinstance(each, (list, tuple)) for each in (plain, replayed)):
        for index, (first, second) in enumerate(zip_longest(plain, replayed)):
            yield from _find_replayed_places(first, second, shape.child(0), (*place, index))
    elif plain != replayed:
        yield place


def _make_usable(made: Any, shape: Shape, *, strict: bool) -> _Usable:
    """Turns what an evaluation made into what the provider can read. The containers as a whole are a JSON text."""
    if shape is not CONTAINERS:
        fitted = _fit(made, shape, strict)
        return _Usable(fitted, is_whole=fitted == made)
    containers = json.loads(made) if isinstance(made, str) else None
    if not (containers and isinstance(containers, list) and all(isinstance(each, dict) for each in containers)):
        raise _UnfitError
    fitted = _fit(containers, shape, strict)
    if fitted == containers:
        return _Usable(made, is_whole=True)
    return _Usable(json.dumps(fitted), is_whole=False)


def _fit(value: Any, shape: Shape, strict: bool) -> Any:
    """Replaces each placeholder that stands where no text may with a stand-in, or raises `_UnfitError`.

    `strict` refuses every value of a wrong type, since a callback may have made it from a placeholder.
    """
    if isinstance(value, str) and HOOKS_PLACEHOLDER in value and not shape.takes_text:
        stand_in = _STAND_INS.stand_in(shape)
        if value != HOOKS_PLACEHOLDER or stand_in is pulumi.UNKNOWN:
            raise _UnfitError
        return stand_in
    if isinstance(value, (list, tuple)) and shape.kind == "array":
        return [_fit(entry, shape.child(0), strict) for entry in value]
    if (fields := fields_of(value)) is not None and shape.kind in ("object", "map"):
        members = {key: member for key in fields if (member := member_of(shape, key))}
        if shape is _AWSX_CONTAINER and HOOKS_PLACEHOLDER in str(fields.get("name")):
            raise _UnfitError
        return with_fields(value, {key: _fit(fields[key], member, strict) for key, member in members.items()})
    if strict and value is not None and not isinstance(value, _KINDS.get(shape.kind, ())):
        raise _UnfitError
    return value


def _wrap_transfer(transfer: Any, note: Note) -> Any:
    """Notes the lines that make a resource. The SDK calls this while the program is still in the constructor."""

    def watch(res: Any, *rest: Any, **more: Any) -> Any:
        frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe()))
        if own := [(path, line) for file, line in frames if (path := own_path(file))]:
            note(res, "made", frames=own)
        return transfer(res, *rest, **more)

    return watch


def _wrap_deserialize(deserialize: Any, unknown: str) -> Any:
    """Makes a placeholder unknown again when it comes back from the engine, as an output or to a transform."""

    def veil(value: Any, *rest: Any, **more: Any) -> Any:
        return deserialize(unknown if isinstance(value, str) and HOOKS_PLACEHOLDER in value else value, *rest, **more)

    return veil


def _watch_arguments(call: Any, skipped: SkippedCallbacks) -> Any:
    """Wraps a call to a provider, whose arguments count as inputs."""

    @functools.wraps(call)
    def watched(*args: Any, **kwargs: Any) -> Any:
        skipped.see_inputs((args, kwargs))
        return call(*args, **kwargs)

    return watched


def _forbid_in_replay(call: Any) -> Any:
    @functools.wraps(call)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if is_replaying.get():
            raise RuntimeError("A callback that runs on placeholders may not make a resource or call a provider.")
        return call(*args, **kwargs)

    return guarded
