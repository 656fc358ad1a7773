"""Writes docs/policies.md from the rules. `make generate` runs it."""

from pathlib import Path

from policies.policy_pages import entry, table
from policies.rules import RULES

TARGET = Path(__file__).resolve().parents[1] / "docs" / "policies.md"

INTRODUCTION = """\
# Policies

<!-- Generated from policies/rules by `make generate`. Edit the rules, not this file. -->

This page lists every policy, with the public reports that it rests on. To see a policy's whole example and its
message, run `ecs-diff-guard policy NAME`.
[Concepts](concepts.md#the-words-in-the-output) explains the levels.

Each policy reports once for each resource, with at most 20 findings. A policy that predicts a diff is silent while
`ignoreChanges` covers its input. A finding that says "inferred" is advisory at every level. Every policy takes the
options [`exempt`](organization.md#exempt-a-finding) and
[`blockDuringUpdate`](organization.md#what-happens-in-an-update)."""


def render() -> str:
    return "\n\n".join([INTRODUCTION, table(linked=True), *map(entry, RULES)]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
