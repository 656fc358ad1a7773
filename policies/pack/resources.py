"""Reads the SDK's arguments into the model."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import pulumi
from pulumi_policy import PolicyResource, ResourceValidationArgs
from pulumi_policy.proxy import UnknownValueError

from ..ecs.shapes import Address
from ..jsontext.placeholders import IN_PREVIEWS
from ..model import TASK_DEFINITION, InProgram, Opaque, Resource
from ..model.opaque import unmark
from ..provider.versions import provider_version
from .marks import get_marked_places

# Stands for the time of the run. The program starts just after the pack, but may register a resource much later.
_STARTED = time.time()


def to_resource(args: ResourceValidationArgs | PolicyResource) -> Resource:
    """Converts what the SDK passes to a policy into a `Resource`."""
    provider = args.provider
    sources = args.property_dependencies if isinstance(args, PolicyResource) else {}
    resource = Resource(
        type=args.resource_type,
        name=args.name,
        urn=args.urn,
        inputs=_unwrap(args.props),
        provider_version=provider_version(_read_member(provider.props, "version"), provider.urn) if provider else None,
        written=InProgram(
            ignore_changes=tuple(args.opts.ignore_changes),
            dependencies={name: tuple(source.urn for source in resources) for name, resources in sources.items()},
            ignore_tags=_read_member(provider.props, "ignoreTags") if provider else None,
            run_at=_STARTED,
        ),
        secrets=_find_secret_places(args),
    )
    return resource.with_placeholders(IN_PREVIEWS) if pulumi.runtime.is_dry_run() else resource


def _find_secret_places(args: ResourceValidationArgs | PolicyResource) -> frozenset[Address]:
    """The places that the engine marked as secret. Where the marks cannot be seen, all of a task definition may be."""
    if (marked := get_marked_places(args.urn)) is not None:
        return marked
    return frozenset((name,) for name in args.props if args.resource_type == TASK_DEFINITION)


def _unwrap(value: Any) -> Any:
    """Copies a value out of the SDK's proxies, with `Opaque` in place of what is not known."""
    if isinstance(value, str):
        return unmark(value)  # during remediation, an unknown arrives as a marker string
    if isinstance(value, Mapping):
        return {key: _read_member(value, key) for key in value}
    if isinstance(value, Sequence):
        return [_read_member(value, index) for index in range(len(value))]
    return value


def _read_member(proxy: Any, key: str | int) -> Any:
    """Reads one key or index of a proxy. Returns None if it is missing."""
    try:
        return _unwrap(proxy[key])
    except UnknownValueError:  # during validation, reading an unknown raises
        return Opaque.UNKNOWN
    except KeyError:
        return None
