"""Presents a preview's steps as the providers see them, and finds the steps that an input takes its value from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..model import Resource
from ..model.resource import name_in
from ..model.resource_types import IMAGE, IMAGES, STACK, about
from ..readers import Document, Step
from ..readers.states import type_in

_AWSX_IMAGE = "awsx:ecr:Image"
_HASHED_NAME = re.compile(r"[0-9a-f]{8}-container")


class Changes:
    """The steps of one preview, by URN. `all` holds each step, and `steps` those that create, update or replace."""

    def __init__(self, document: Document) -> None:
        self._parents = document.parents
        explained = (step for step in document.steps if "explain" in about(step.new.type).read_by)
        steps = [_without_ignored_inputs(step) for step in (*explained, *document.other_steps)]
        deleted = {self.identify(step): step for step in steps if step.operation == "delete"}
        self.all = {step.new.urn: self._join_image_steps(step, deleted.get(self.identify(step))) for step in steps}
        self.steps = {urn: step for urn, step in self.all.items() if step.changes}
        self._within: dict[str, list[Step]] = defaultdict(list)
        for urn, step in self.steps.items():
            for component in self.components_around(urn):
                self._within[component].append(step)

    def identify(self, step: Step) -> str:
        """Gives the URN by which a resource is recognised in another run.

        For an image of awsx that is the component's, since the child is named after its arguments.
        """
        parent = self._parents.get(step.new.urn, "")
        return parent if step.new.type in IMAGES and type_in(parent) == _AWSX_IMAGE else step.new.urn

    def components_around(self, urn: str) -> Iterator[str]:
        """Lists the URNs of the components that hold a resource, the innermost first."""
        seen = {urn}
        parent = self._parents.get(urn)
        while parent and parent not in seen and type_in(parent) != STACK:
            seen.add(parent)
            yield parent
            parent = self._parents.get(parent)

    def find_sources(self, step: Step, name: str) -> list[Step]:
        """Finds the changing resources that one input depends on. A packaged component stands for its children."""
        own = {step.new.urn, *self.components_around(step.new.urn)}
        found = {}
        for urn in step.new.program.dependencies.get(name, ()):
            if urn not in own:
                sources = [self.steps[urn]] if urn in self.steps else self._within.get(urn, [])
                found.update({source.new.urn: source for source in sources})
        return [found[urn] for urn in sorted(found)]

    def around_ecs(self) -> list[Step]:
        """Lists the ECS resources that change, and all that changes upstream of them."""
        found = {urn: step for urn, step in self.steps.items() if step.new.is_ecs}
        queue = list(found.values())
        for step in queue:
            for source in (each for name in step.new.program.dependencies for each in self.find_sources(step, name)):
                if source.new.urn not in found:
                    found[source.new.urn] = source
                    queue.append(source)
        return queue

    def _join_image_steps(self, step: Step, deleted: Step | None) -> Step:
        """Shows an awsx image as the user wrote it. A child that is created while another is deleted is an update."""
        component = self.identify(step)
        if component == step.new.urn:
            return step
        if step.operation == "create" and deleted:
            old = _with_awsx_arguments(deleted.old or deleted.new)
            step = replace(step, operation="update", new=_with_awsx_arguments(step.new), old=old, before_refresh=old)
            step = replace(step, deletes_old=True)
        elif step.operation == "create":
            step = replace(step, new=_with_awsx_arguments(step.new))
        return replace(step, new=replace(step.new, name=name_in(component)))


def _with_awsx_arguments(image: Resource) -> Resource:
    """Renames a child's inputs to the component's, and drops the tag and the cache, which only repeat its name."""
    inputs = {name: value for name, value in image.inputs.items() if name not in ("tags", "cacheFrom", "imageName")}
    secrets = image.secrets | {("args", *place[1:]) for place in image.secrets if place[0] == "buildArgs"}
    if image.type == IMAGE:
        inputs["args"] = inputs.pop("buildArgs", None)
    else:
        inputs["build"] = _without(inputs.get("build"), "cacheFrom")
    if not _HASHED_NAME.fullmatch(image.name):
        inputs["imageTag"] = image.name
    return replace(image, inputs=inputs, secrets=secrets)


def _without_ignored_inputs(step: Step) -> Step:
    """Drops the inputs that the `Diff` of both image providers ignores, such as ECR's token, which is always new."""
    if step.new.type not in IMAGES:
        return step
    ignored = step.new.inputs.get("ignoreSecretsInDiffCalculation")

    ignored_keys = {
        "registries": ["password"],
        "registry": ["username", "password"],
        "secrets": ignored if isinstance(ignored, list) else [],
    }

    def strip(image: Resource) -> Resource:
        inputs = {name: _without(value, *ignored_keys.get(name, ())) for name, value in image.inputs.items()}
        return replace(image, inputs=inputs)

    return replace(
        step,
        new=strip(step.new),
        old=step.old and strip(step.old),
        before_refresh=step.before_refresh and strip(step.before_refresh),
    )


def _without(value: Any, *keys: str) -> Any:
    """Drops some keys from an object, or from each object in a list."""
    if isinstance(value, list):
        return [_without(entry, *keys) for entry in value]
    return {key: item for key, item in value.items() if key not in keys} if isinstance(value, Mapping) else value
