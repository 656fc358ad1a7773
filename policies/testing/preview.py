"""What the engine would do with mock resources in a preview."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..model import Resource
from ..model.known_secrets import KnownSecrets
from ..model.quoting import NO_SECRETS, make_safe
from ..runner import run
from ..runner.config import Setting, parse_config
from ..runner.result import ReportedFinding, Result


def check(*resources: Resource, config: Mapping[str, Any] | None = None) -> list[ReportedFinding]:
    """What a preview of these resources reports. `config` is what a `--policy-pack-config` file holds."""
    return reported(run.as_in_a_preview(resources, read_settings(config), warn))


def remediate(mock: Resource, *, config: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The inputs after remediation, in camelCase. Without a `config`, every remediation is on."""
    settings = read_settings({"all": "remediate"} if config is None else config)
    return dict(run.remediate(mock, settings, warn).inputs)


def read_settings(config: Mapping[str, Any] | None) -> Sequence[Setting]:
    return parse_config(dict(config or {}), warn)


def reported(results: Iterable[Result], secrets: KnownSecrets = NO_SECRETS) -> list[ReportedFinding]:
    return [result.reported(finding, secrets) for result in results for finding in result.findings]


def warn(message: str, secrets: KnownSecrets = NO_SECRETS) -> None:
    warnings.warn(make_safe(message, secrets), stacklevel=2)
