"""The helpers that fill unknown strings, in a preview only, so that the pack can check all the rest."""

import os
from typing import Any, TypeVar, overload

import pulumi

from ..filling import ANY_CONTAINERS, CONTAINER, TEXT, Filling, awsx_arguments

T = TypeVar("T")


@overload
def or_placeholder(text: str) -> str: ...
@overload
def or_placeholder(text: pulumi.Output[str]) -> pulumi.Output[str]: ...
@overload
def or_placeholder(text: pulumi.Input[str]) -> pulumi.Input[str]: ...
def or_placeholder(text: Any) -> Any:
    """`text`, or the placeholder while it is unknown. For a value that goes into an `apply` or a template."""
    return Filling().filled(text, TEXT) if _is_on() else text


def previewable(containers: T) -> T:
    """A container, or a list or a map of them, with the placeholder for each unknown string.

    The result has the same shape, for `Output.json_dumps` or for awsx. Only places that take free text are filled.
    """
    filled: T = Filling().filled(containers, ANY_CONTAINERS) if _is_on() else containers
    return filled


def preview_awsx_containers() -> None:
    """Applies `previewable` to every awsx ECS component that is made after this call."""
    if _is_on():
        # Not a `transform`: one that returns a component's props breaks awsx if they hold a secret and a target group.
        pulumi.runtime.register_stack_transformation(_fill_component)


def _fill_component(args: pulumi.ResourceTransformationArgs) -> pulumi.ResourceTransformationResult | None:
    if not args.type_.startswith("awsx:ecs:"):
        return None
    return pulumi.ResourceTransformationResult(Filling().filled(args.props, awsx_arguments(CONTAINER)), args.opts)


def _is_on() -> bool:
    """Whether to put placeholders in: only in a preview, and not in one that makes an update plan.

    A plan would hold the placeholder and refuse the real value. PULUMI_EXPERIMENTAL always makes one.
    """
    plans = os.environ.get("PULUMI_EXPERIMENTAL", "").lower() in ("1", "true")
    switched_off = os.environ.get("ECS_DIFF_GUARD_PLACEHOLDERS", "").lower() == "off"
    return pulumi.runtime.is_dry_run() and not (plans or switched_off)
