"""The pack that the root of the repository starts."""

from pulumi_policy import PolicyPack

from ..policy_pages import table
from ..rules import RULES
from .adapter import make_policies, warn
from .gate import install_gate

_DESCRIPTION = "Names what makes Pulumi replace an ECS task definition on every run, and the fix."
_README = """\
# ecs-diff-guard

Names what makes Pulumi replace an ECS task definition, or redeploy its service, on every run, and the fix. Messages
hold names, paths and numbers, but no text values. Every policy takes the options `exempt` and `blockDuringUpdate`. For
a policy's evidence and an example, run `ecs-diff-guard policy NAME`.

"""
_NO_GATE = (
    "ecs-diff-guard cannot filter resources in this version of pulumi-policy. Every policy still runs, but large "
    "stacks are slower, and an empty StringAsset crashes the SDK."
)


def serve() -> None:
    """Starts the pack's server, behind the gate if the SDK allows that."""
    gated = install_gate(RULES)
    if not gated:
        warn(_NO_GATE)
    readme = _README + table(linked=False)
    PolicyPack(
        "ecs-diff-guard",
        make_policies(gated=gated),
        description=_DESCRIPTION,
        display_name="ECS diff guard",
        readme=readme,
        provider="aws",
        tags=["ecs"],
    )
