"""The pack that the root of the repository starts."""

from pulumi_policy import PolicyPack

from ..rules import TYPES
from .adapter import all_policies
from .gate import install_gate


def serve() -> None:
    install_gate(TYPES)
    PolicyPack("ecs-diff-guard", all_policies(), display_name="ECS diff guard", provider="aws", tags=["ecs"])
