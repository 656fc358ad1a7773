"""The pulumi-aws versions at which the provider's behaviour changes.

The behaviour was measured on builds of terraform-provider-aws. The pulumi-aws numbers are inferred from its releases.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return "the newest pulumi-aws" if self == NEWEST else f"pulumi-aws {self.major}.{self.minor}.{self.patch}"


NEWEST = Version(10**6, 0, 0)
NEVER = Version(10**6, 0, 1)


@dataclass(frozen=True)
class Releases:
    """The versions from `first` up to, but not including, `end`. An unknown version counts as the newest."""

    first: Version
    end: Version = NEVER

    def __contains__(self, version: Version | None) -> bool:
        return self.first <= (version or NEWEST) < self.end


SORTS_SECRETS = Releases(Version(6, 23, 0))
SORTS_CONTAINERS = Releases(Version(6, 25, 0))
# The move to version 2 of AWS's Go SDK: 32-bit integers, and plain values in place of many pointers.
USES_SDK_V2 = Releases(Version(6, 46, 0))
FORGIVES_NESTED_EMPTIES = Releases(Version(6, 48, 0), Version(6, 50, 0))
DROPS_EMPTY_ENTRIES = Releases(Version(6, 50, 0))
FORGIVES_HEALTH_CHECK_DEFAULT = {
    "timeout": Releases(Version(6, 42, 1)),  # Pulumi's own patch, pulumi/pulumi-aws#4126
    "interval": Releases(Version(6, 50, 0)),
    "retries": Releases(Version(6, 50, 0)),
}
READS_BACK_NO_DISABLED_SERVICE_CONNECT = Releases(Version(7, 5, 0))
UPDATES_CAPACITY_STRATEGY_IN_PLACE = Releases(Version(7, 8, 0))
# Fields of the schema that other versions drop silently.
KNOWS_FIELD = {
    "credentialSpecs": Releases(Version(6, 0, 0)),
    "restartPolicy": Releases(Version(6, 51, 0)),
    "versionConsistency": Releases(Version(6, 61, 0)),
    "sharingStrategy": Releases(NEVER),  # the newest build that was measured, 6.46.0, drops it
}

_WRITTEN = re.compile(r"v?(\d{1,5})\.(\d{1,5})(?:\.(\d{1,5}))?(?:[-+].*)?", re.ASCII)
_DEFAULT_PROVIDER = re.compile(r"pulumi:providers:aws::default_(\d{1,5})_(\d{1,5})_(\d{1,5})", re.ASCII)


@lru_cache(maxsize=16)
def fields_too_new_for(version: Version | None) -> frozenset[str]:
    return frozenset(name for name, releases in KNOWS_FIELD.items() if version not in releases)


def parse_version(text: object) -> Version | None:
    return _version(_WRITTEN.fullmatch(text)) if isinstance(text, str) else None


def provider_version(stated: object, urn: str) -> Version | None:
    """Reads a provider's version from its `version` input, or else from the URN of a default provider."""
    return parse_version(stated) or _version(_DEFAULT_PROVIDER.search(urn))


def _version(match: re.Match[str] | None) -> Version | None:
    return Version(*(int(number or 0) for number in match.groups())) if match else None
