"""Builds the resources of the rules' examples."""

import json
from dataclasses import replace
from typing import Any

from ..model import TASK_DEFINITION, Example, InProgram, Resource
from ..provider.versions import Version

LOAD_BALANCING = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"


def sample(type_: str, inputs: dict[str, Any], *ignore_changes: str) -> Resource:
    return Resource(type_, "api", f"urn:pulumi:dev::shop::{type_}::api", inputs, written=InProgram(ignore_changes))


def sample_task(fields: dict[str, Any], *others: dict[str, Any], **inputs: Any) -> Resource:
    """A task definition whose first container has `fields` beside the essentials."""
    containers = [{"name": "web", "image": "nginx", "memory": 128, **fields}, *others]
    return sample(TASK_DEFINITION, {"family": "api", **inputs, "containerDefinitions": json.dumps(containers)})


def example(before: Resource, after: Resource, provider: Version | None = None) -> Example:
    return Example((replace(before, provider_version=provider),), (replace(after, provider_version=provider),))
