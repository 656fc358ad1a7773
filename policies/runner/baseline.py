"""Adds to a config the exemptions that let today's faults pass."""

import copy
from collections.abc import Iterable
from datetime import date
from typing import Any

from ..model import Finding
from .config import policies_in
from .exemptions import place_of, today
from .result import Result


def with_exemptions(
    config: dict[str, Any], findings: Iterable[tuple[Result, Finding]], expires: date | None
) -> dict[str, Any]:
    """A copy of `config`, in which each finding has an exemption that covers no other."""
    config = copy.deepcopy(config)
    policies, added = policies_in(config), set()
    if policies is not config:
        config["policies"] = policies
    for result, finding in findings:
        resource = result.resource.portable_name
        name, (container, path) = result.rule.name, place_of(finding)
        if (name, resource, container, path) in added:
            continue
        added.add((name, resource, container, path))
        written = policies.get(name)
        entry = policies[name] = written if isinstance(written, dict) else {}
        entry.setdefault("enforcementLevel", result.setting.level)
        exemption = {
            "resource": resource,
            "container": container,
            "path": path,
            "reason": f"in the baseline of {today()}",
            "expires": expires and str(expires),
        }
        entry.setdefault("exempt", []).append({key: value for key, value in exemption.items() if value is not None})
    return config
