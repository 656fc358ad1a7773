"""Reads the images that are deployed now, so that a program does not roll back what CI deployed."""

import json
from collections.abc import Mapping

import pulumi

from ..model import printable

# Measured on the real provider. Build 5.31.0 passes on what ECS says of a missing family.
_MISSING = "Unable to describe task definition"
# Build 6.46.0 says this of a missing family, but also of a lookup that was denied.
_MISSING_OR_DENIED = "couldn't find resource"


class LiveImageError(RuntimeError):
    """The live images could not be read. Going on with the fallbacks could roll a deployment back."""


def live_images(
    family: str,
    fallbacks: Mapping[str, pulumi.Input[str]],
    *,
    first_deployment: bool = False,
    opts: pulumi.InvokeOptions | None = None,
) -> dict[str, pulumi.Input[str]]:
    """For each container name in `fallbacks`, its image in the latest revision of `family`.

    A fallback is used only for a container that was never deployed. Newer providers cannot tell a missing family
    from a denied lookup, so for the run that creates the family, pass `first_deployment=True`.
    """
    if not isinstance(family, str):
        raise TypeError("family must be a plain string, because the lookup is made before any resource exists.")
    text = _latest_containers(family, first_deployment, opts)
    if text is None:
        return dict(fallbacks)
    if first_deployment:
        pulumi.log.warn(
            f"The family {printable(family)} exists, so its live images are used. Turn first_deployment off: "
            "while it is on, a denied lookup deploys the fallback images."
        )
    live = {container["name"]: container["image"] for container in json.loads(text)}
    return {name: live.get(name, fallback) for name, fallback in fallbacks.items()}


def _latest_containers(family: str, first_deployment: bool, opts: pulumi.InvokeOptions | None) -> str | None:
    """Looks up the containers of the family's latest revision. Returns None if the family does not exist."""
    from pulumi_aws import ecs  # late, because the other helpers do not need it

    failed = f"The live images of the family {printable(family)} could not be read"
    try:
        latest = ecs.get_task_definition(task_definition=family, opts=opts)
    except Exception as error:  # the SDK raises nothing more specific
        unclear = _MISSING_OR_DENIED in str(error)
        if _MISSING in str(error) or (unclear and first_deployment):
            return None
        advice = (
            "Either it does not exist, or `ecs:DescribeTaskDefinition` was denied; the provider does not say which. "
            "If this is the first deployment, pass first_deployment=True for this run."
        )
        raise LiveImageError(f"{failed}. {advice if unclear else error}") from error
    text: str | None = getattr(latest, "container_definitions", None)
    if not text:
        raise LiveImageError(f"{failed}: this pulumi-aws does not return container definitions. Upgrade it.")
    return text
