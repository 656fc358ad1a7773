"""What the engine would do with mock resources in a preview."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..model import Resource
from ..runner import run
from ..runner.config import Setting, parse_config
from ..runner.result import ReportedFinding, Result


def check(*resources: Resource, config: Mapping[str, Any] | None = None) -> list[ReportedFinding]:
    """What a preview of these resources reports. `config` is what a `--policy-pack-config` file holds."""
    return reported(run.as_in_a_preview(resources, settings_of(config), warnings.warn))


def remediate(mock: Resource, *, config: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The inputs after remediation, in camelCase. Without a `config`, every remediation is on."""
    settings = settings_of({"all": "remediate"} if config is None else config)
    return dict(run.remediate(mock, settings, warnings.warn).inputs)


def settings_of(config: Mapping[str, Any] | None) -> Sequence[Setting]:
    return parse_config(dict(config or {}), warnings.warn)


def reported(results: Iterable[Result]) -> list[ReportedFinding]:
    return [result.reported(finding) for result in results for finding in result.findings]
