"""The pack that the root of the repository starts."""

from pulumi_policy import PolicyPack

from ..rules import RULES
from .adapter import policies
from .gate import install_gate


def serve() -> None:
    gated = install_gate(RULES)
    PolicyPack("ecs-diff-guard", policies(gated=gated), display_name="ECS diff guard", provider="aws", tags=["ecs"])
