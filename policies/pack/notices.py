"""Warnings that are no policy's finding. Each is given once in a run."""

from collections.abc import Mapping
from typing import Any

import pulumi

from ..model import Rule
from ..runner.config import option_schemas, unknown_options
from ..runner.isolation import once

warn = once(pulumi.log.warn)
_checked: dict[str, Mapping[str, Any]] = {}  # by policy; the SDK hands over the same options with every resource


def warn_of_unknown_options(rule: Rule, options: Mapping[str, Any]) -> None:
    """Pulumi accepts them silently, and a config schema cannot forbid them."""
    if _checked.get(rule.name) == options:
        return
    _checked[rule.name] = options
    for problem in unknown_options(rule.name, option_schemas(rule), options):
        warn(f"In the config of ecs-diff-guard, {problem}. That key is ignored.")
