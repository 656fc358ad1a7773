"""Sees each resource's inputs while they are still Outputs, and keeps a traced copy for the policies.

It uses private names of the SDK, and stands back with a warning if those change. It alters nothing that is registered.
"""

import functools
import inspect
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi.runtime import rpc, settings
from pulumi.runtime.proto import resource_pb2

from ..ecs.shapes import Address
from ..live.hook.recipes import BUILDERS, record
from ..model.addresses import as_the_sdk_respells, camel_case
from ..model.resource_types import about
from .tracing import Tracer

_PREPARE_TAKES = ["res", "ty", "custom", "remote", "props", "opts", "typ"]


@dataclass(frozen=True)
class TracedInputs:
    inputs: dict[str, Any] = field(default_factory=dict)  # as they would be sent, in place of the registered ones
    nulls_unchecked: bool = False  # the program's own callback built the containers' text from a left-out output
    secrets: frozenset[Address] = frozenset()  # tracing takes the values out of their Outputs, and so unmarks them


class Watch:
    """What was traced for one `PolicyMonitor`, which holds it as `_watch`."""

    def __init__(self) -> None:
        _install()
        self.tracer = Tracer()
        self._traced: dict[tuple[str, str, str], TracedInputs] = {}  # by parent, type and name
        self._failed: list[tuple[Any, Exception]] = []

    def take_inputs(self, request: Any) -> TracedInputs:
        return self._traced.pop((request.parent, request.type, request.name), TracedInputs())

    def take_failed(self) -> list[tuple[Any, Exception]]:
        """The requests that the monitor never got because an input raised, each with that error."""
        failed, self._failed = self._failed, []
        return failed

    async def prepare(self, preparing: Any, res: Any, ty: str, props: Any, opts: Any, typ: Any) -> Any:
        """Awaits the SDK's own preparation of a resource, and traces its inputs before it is registered."""
        try:
            prepared = await preparing
        except Exception as error:
            request = await _request_without_inputs(res, ty, opts)
            self._traced[request.parent, ty, res._name] = await self._trace(res, props, typ, every_input=True)
            self._failed.append((request, error))
            raise
        self._traced[prepared.parent_urn or "", ty, res._name] = await self._trace(res, props, typ, every_input=False)
        return prepared

    async def _trace(self, res: Any, props: Any, typ: Any, *, every_input: bool) -> TracedInputs:
        try:
            traced = {name: await self.tracer.trace(value) for name, value in props.items()}
            values = {name: each.value for name, each in traced.items() if every_input or each.is_changed}
            translate = res.translate_input_property if typ is None else None
            sent = await rpc.serialize_properties(values, {}, res, translate, typ)
        except Exception as error:  # such as an input that Pulumi cannot send either. The program must not notice
            warnings.warn(f"The inputs of `{res._name}` could not be traced: {type(error).__name__}.", stacklevel=1)
            return TracedInputs()
        texts = (each for name, each in traced.items() if camel_case(name) == "containerDefinitions")
        secrets = frozenset((camel_case(name),) for name in values if traced[name].is_secret)
        return TracedInputs(MessageToDict(sent), any(text.is_callbacks_text for text in texts), secrets)


async def _request_without_inputs(res: Any, ty: str, opts: pulumi.ResourceOptions) -> Any:
    return resource_pb2.RegisterResourceRequest(
        type=ty,
        name=res._name,
        parent=await _await_urn(opts.parent),
        provider=f"{await _await_urn(opts.provider)}::",
        version=opts.version or "",
        ignoreChanges=map(as_the_sdk_respells, opts.ignore_changes or ()),
    )


async def _await_urn(resource: pulumi.Resource | None) -> str:
    with suppress(Exception):  # that resource failed too
        return (await resource.urn.future() or "") if resource else ""
    return ""


def _current_watch() -> Watch | None:
    """Returns the watch of the current `PolicyMonitor`, or None while the mocks run under any other monitor."""
    watch = getattr(settings.SETTINGS.monitor, "_watch", None)
    return watch if isinstance(watch, Watch) else None


def _note_output(output: pulumi.Output[Any]) -> None:
    if watch := _current_watch():
        watch.tracer.outputs.append(output)


@functools.cache
def _install() -> None:
    resources: Any = import_module("pulumi.runtime.resource")
    prepare: Any = getattr(resources, "prepare_resource", lambda: None)
    takes = list(inspect.signature(prepare).parameters)
    if takes[: len(_PREPARE_TAKES)] != _PREPARE_TAKES or not all(hasattr(pulumi.Output, name) for name in BUILDERS):
        warnings.warn(
            "With this version of the Pulumi SDK, an output that the mocks leave out counts as a missing value.",
            stacklevel=1,
        )
        return

    def watched(
        res: Any, ty: str, custom: bool, remote: bool, props: Any, opts: Any, typ: Any = None, *rest: Any, **more: Any
    ) -> Any:
        preparing = prepare(res, ty, custom, remote, props, opts, typ, *rest, **more)
        watch = _current_watch() if "rules" in about(ty).read_by else None
        return watch.prepare(preparing, res, ty, props, opts, typ) if watch else preparing

    record(_note_output)
    resources.prepare_resource = watched
