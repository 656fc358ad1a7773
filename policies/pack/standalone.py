"""The pack that the root of the repository starts."""

from pulumi_policy import PolicyPack

from ..rules import RULES
from .adapter import all_policies
from .gate import install_gate


def serve() -> None:
    install_gate({type_ for rule in RULES for type_ in rule.types})
    PolicyPack("ecs-diff-guard", all_policies())
