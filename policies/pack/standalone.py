"""The pack that the root of the repository starts."""

from pulumi_policy import PolicyPack

from ..rules import TYPES
from .adapter import policies
from .gate import install_gate


def serve() -> None:
    gated = install_gate(TYPES)
    PolicyPack("ecs-diff-guard", policies(gated=gated), display_name="ECS diff guard", provider="aws", tags=["ecs"])
