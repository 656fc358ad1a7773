"""A preview's steps as the providers see them, and which of them each input takes its value from."""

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
    def __init__(self, document: Document) -> None:
        self._parents = document.parents
        explained = (step for step in document.steps if "explain" in about(step.new.type).read_by)
        steps = [_without_ignored_inputs(step) for step in (*explained, *document.other_steps)]
        deleted = {self.identity(step): step for step in steps if step.operation == "delete"}
        self.all = {step.new.urn: self._as_one_image(step, deleted.get(self.identity(step))) for step in steps}
        self.steps = {urn: step for urn, step in self.all.items() if step.changes}
        self._within: dict[str, list[Step]] = defaultdict(list)
        for urn, step in self.steps.items():
            for component in self.components_around(urn):
                self._within[component].append(step)

    def identity(self, step: Step) -> str:
        """awsx names an image's child after its arguments, so the component stands for it."""
        parent = self._parents.get(step.new.urn, "")
        return parent if step.new.type in IMAGES and type_in(parent) == _AWSX_IMAGE else step.new.urn

    def components_around(self, urn: str) -> Iterator[str]:
        seen = {urn}
        while (urn := self._parents.get(urn, "")) and urn not in seen and type_in(urn) != STACK:
            seen.add(urn)
            yield urn

    def sources(self, step: Step, name: str) -> list[Step]:
        """Those that change, of all that the input depends on. A packaged component stands for its children."""
        found, own = {}, {step.new.urn, *self.components_around(step.new.urn)}
        for urn in step.new.program.dependencies.get(name, ()):
            for source in () if urn in own else [self.steps[urn]] if urn in self.steps else self._within.get(urn, ()):
                found[source.new.urn] = source
        return [found[urn] for urn in sorted(found)]

    def around_ecs(self) -> list[Step]:
        """The ECS resources that change, and all that changes upstream of them."""
        found = {urn: step for urn, step in self.steps.items() if step.new.is_ecs}
        queue = list(found.values())
        for step in queue:
            for source in (each for name in step.new.program.dependencies for each in self.sources(step, name)):
                if source.new.urn not in found:
                    found[source.new.urn] = source
                    queue.append(source)
        return queue

    def _as_one_image(self, step: Step, deleted: Step | None) -> Step:
        """A child that is created while another is deleted is one image, with the component's own arguments."""
        if (component := self.identity(step)) == step.new.urn:
            return step
        if step.operation == "create" and deleted:
            old = _with_awsx_arguments(deleted.old or deleted.new)
            step = replace(step, operation="update", new=_with_awsx_arguments(step.new), old=old, before_refresh=old)
            step = replace(step, deletes_old=True)
        elif step.operation == "create":
            step = replace(step, new=_with_awsx_arguments(step.new))
        return replace(step, new=replace(step.new, name=name_in(component)))


def _with_awsx_arguments(image: Resource) -> Resource:
    """Its tag and its cache hold the child's name."""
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
    """ECR's token is new in each run, and the `Diff` of both image providers passes over it."""
    if step.new.type not in IMAGES:
        return step
    ignored = step.new.inputs.get("ignoreSecretsInDiffCalculation")

    def compared(image: Resource) -> Resource:
        fields = {"registries": ["password"], "registry": ["username", "password"]}
        fields["secrets"] = ignored if isinstance(ignored, list) else []
        return replace(image, inputs={key: _without(item, *fields.get(key, ())) for key, item in image.inputs.items()})

    old, before_refresh = (side and compared(side) for side in (step.old, step.before_refresh))
    return replace(step, new=compared(step.new), old=old, before_refresh=before_refresh)


def _without(value: Any, *keys: str) -> Any:
    if isinstance(value, list):
        return [_without(entry, *keys) for entry in value]
    return {key: item for key, item in value.items() if key not in keys} if isinstance(value, Mapping) else value
