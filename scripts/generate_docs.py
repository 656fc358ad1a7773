"""Writes docs/policies.md from the rules. `make generate` runs it."""

from pathlib import Path

from policies.policy_pages import page, table
from policies.rules import RULES

TARGET = Path(__file__).resolve().parents[1] / "docs" / "policies.md"

INTRODUCTION = """\
# Policies

<!-- Generated from policies/rules by `make generate`. Edit the rules, not this file. -->

Each policy reports once for each resource, and lists at most 20 findings. Messages hold names, paths and numbers
such as a port, but no text values. A policy that predicts a diff is silent while `ignoreChanges` covers the input that
it reads. A finding that says "inferred" is advisory at every level.
Every policy takes the options [`exempt`](organization.md#exemptions) and
[`blockDuringUpdate`](organization.md#blockduringupdate). Examples show `containerDefinitions` decoded.
`ecs-diff-guard policy NAME` prints one of these pages."""


def render() -> str:
    return "\n\n".join([INTRODUCTION, table(linked=True), *map(page, RULES)]) + "\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8", newline="\n")
