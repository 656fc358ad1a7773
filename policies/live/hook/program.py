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
from typing import Any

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
    pass


def install(settings: str) -> None:
    """Changes nothing unless the SDK is as this expects it, and `why` can get the notes."""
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
    resources.prepare_resource = _filling(resources.prepare_resource, options["replay"], note, skipped)
    rpc.transfer_properties = _watching(rpc.transfer_properties, note)
    rpc.deserialize_property = _veiling(rpc.deserialize_property, rpc.UNKNOWN)
    pulumi.Resource.__new__ = _not_in_a_replay(_new_resource)  # type: ignore[method-assign]
    for name in filter(functools.partial(hasattr, pulumi.runtime), _CALLS):
        setattr(pulumi.runtime, name, _not_in_a_replay(_watch_arguments(getattr(pulumi.runtime, name), skipped)))


def _new_resource(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Guarding `__init__` would add a frame to those by which the SDK finds the program's line."""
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
            return notes.write(data := text.encode()) == len(data)
    except OSError:
        return False


def _filling(prepare: Any, replay: bool, note: Note, skipped: SkippedCallbacks) -> Any:
    """This comes after the program's own transformations, so none of them sees a placeholder."""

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
    async def best() -> Any:
        found: tuple[Any, Evaluation, bool] | None = None
        made = []
        for is_replay in (False, True) if replay else (False,):
            evaluation = Evaluation(replay=is_replay)
            try:
                made.append(await evaluation.value(output))
                value, is_whole = _usable(made[-1], shape, strict=is_replay)
            except (_UnfitError, ValueError, RecursionError):
                is_whole = False
            else:
                found = value, evaluation, is_replay
            if is_whole or not evaluation.met_users_code:
                break
        if evaluation.met_users_code and not (replay or is_whole):
            note("callback")
        elif not found:
            note("unfit")
        if not found:
            return pulumi.UNKNOWN
        value, evaluation, is_replay = found
        if is_replay and not note("replayed", places=list(_made_by_callbacks(made[0], made[-1], shape, place))):
            return pulumi.UNKNOWN  # or `why` would take what the replay made for certain
        return pulumi.Output.secret(value) if evaluation.is_secret else value

    return pulumi.Output.from_input(best())


def _made_by_callbacks(plain: Any, replayed: Any, shape: Shape, place: Address) -> Iterator[Address]:
    """Where the two differ. A map's keys may be secret, and these places go into a file, so none is entered."""
    if shape is CONTAINERS and isinstance(replayed, str):
        with suppress(ValueError):
            plain, replayed = json.loads(plain), json.loads(replayed)
    before, after = fields_of(plain), fields_of(replayed)
    if shape.kind == "object" and before is not None and after is not None:
        for key in after:
            if name := field_name(shape, key):
                yield from _made_by_callbacks(before.get(key), after[key], shape.fields[name], (*place, name))
    elif shape.kind == "array" and all(isinstance(each, (list, tuple)) for each in (plain, replayed)):
        for index, (first, second) in enumerate(zip_longest(plain, replayed)):
            yield from _made_by_callbacks(first, second, shape.child(0), (*place, index))
    elif plain != replayed:
        yield place


def _usable(made: Any, shape: Shape, *, strict: bool) -> tuple[Any, bool]:
    """The value, and whether no list of variables had to be stood in for. The whole of the containers is a text."""
    if shape is not CONTAINERS:
        return (fitted := _fitted(made, shape, strict)), fitted == made
    containers = json.loads(made) if isinstance(made, str) else None
    if not (containers and isinstance(containers, list) and all(isinstance(each, dict) for each in containers)):
        raise _UnfitError
    fitted = _fitted(containers, shape, strict)
    return made if fitted == containers else json.dumps(fitted), fitted == containers


def _fitted(value: Any, shape: Shape, strict: bool) -> Any:
    """Raises unless the provider can read each placeholder. After a callback, any wrong type may be their doing."""
    if isinstance(value, str) and HOOKS_PLACEHOLDER in value and not shape.takes_text:
        if value != HOOKS_PLACEHOLDER or (stand_in := _STAND_INS.stand_in(shape)) is pulumi.UNKNOWN:
            raise _UnfitError
        return stand_in
    if isinstance(value, (list, tuple)) and shape.kind == "array":
        return [_fitted(entry, shape.child(0), strict) for entry in value]
    if (fields := fields_of(value)) is not None and shape.kind in ("object", "map"):
        members = {key: member for key in fields if (member := member_of(shape, key))}
        if shape is _AWSX_CONTAINER and HOOKS_PLACEHOLDER in str(fields.get("name")):
            raise _UnfitError
        return with_fields(value, {key: _fitted(fields[key], member, strict) for key, member in members.items()})
    if strict and value is not None and not isinstance(value, _KINDS.get(shape.kind, ())):
        raise _UnfitError
    return value


def _watching(transfer: Any, note: Note) -> Any:
    """The SDK calls this while the program is still in the resource's constructor."""

    def watch(res: Any, *rest: Any, **more: Any) -> Any:
        frames = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe()))
        if own := [(path, line) for file, line in frames if (path := own_path(file))]:
            note(res, "made", frames=own)
        return transfer(res, *rest, **more)

    return watch


def _veiling(deserialize: Any, unknown: str) -> Any:
    """What comes back from the engine, as an output or to a transform, is unknown again."""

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


def _not_in_a_replay(call: Any) -> Any:
    @functools.wraps(call)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if is_replaying.get():
            raise RuntimeError("A callback that runs on placeholders may not make a resource or call a provider.")
        return call(*args, **kwargs)

    return guarded
