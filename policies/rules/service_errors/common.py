"""What several subjects share.

A source such as `pf-ecs-service-name` is a folder of `rules/ecs` in badmintoncryer/cdk-preflight, which deployed a
failing template for each of its rules.
"""

from dataclasses import replace

from ...model import Finding, Node, Opaque


def refused(node: Node, problem: str, fix: str, *, inferred: bool = False) -> Finding:
    """Makes the finding for an input that ECS refuses."""
    consequence = f"ECS refuses the service{' (inferred)' if inferred else ''}, so `pulumi up` stops halfway"
    return replace(node.finding(problem, consequence, fix), inferred=inferred)


def is_sent(node: Node) -> bool:
    """Whether a single value is sent, even if it is unknown or secret. Not for a list, which may turn out empty."""
    return node.is_set or node.unknown or node.value is Opaque.HIDDEN


def is_empty(node: Node) -> bool:
    """Whether a value is certainly left out, empty, zero or false."""
    return node.absent or (node.known and not node.is_set)
