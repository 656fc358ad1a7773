"""Runs the rules on mocked resources, with what the mocks cannot show made unknown."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from ...ecs.shapes import Address
from ...jsontext.placeholders import IN_PREVIEWS
from ...model import TASK_DEFINITION, Context, Finding, Resource
from ...model.resource_types import PACKAGED_AWSX
from ...rules import definition_known
from ..config import Setting
from ..isolation import Warn
from ..result import Result
from ..run import as_in_a_preview
from .awsx import predict_task
from .nulls import mask_nulls

_CURE = "return that output from the mocks"


class MockedStack:
    """The resources of a unit test, with a task definition for each awsx component that would make one.

    A placeholder stands for an output that the mocks left out, so it is unknown outside a preview too.
    `nulls_unchecked` holds the URNs whose containers the program's own callback built from such an output.
    """

    def __init__(self, registered: Iterable[Resource], nulls_unchecked: Collection[str], warn: Warn) -> None:
        self._warn = warn
        self.component_urns: dict[str, str] = {}  # by the URN of the component's task definition
        self._masked: dict[str, list[Address]] = {}
        self.resources: list[Resource] = []
        for each in registered:
            resource = each.with_placeholders(IN_PREVIEWS)
            if resource.type in PACKAGED_AWSX:
                self.resources.append(resource)
                if not (task := predict_task(resource, warn)):
                    continue
                self.component_urns[task.urn] = resource.urn
                resource = task
            if resource.type == TASK_DEFINITION:
                resource, places = mask_nulls(resource, everywhere=each.urn in nulls_unchecked)
                self._masked[resource.urn] = places
            self.resources.append(resource)

    def as_reported(self, resource: Resource) -> Resource:
        """Gives awsx's task definition the URN of its component, which is the one that a test can know."""
        return replace(resource, urn=self.component_urns.get(resource.urn, resource.urn))

    def check(self, settings: Sequence[Setting]) -> Iterator[Result]:
        """What a preview would report, and a `definition-known` finding for each null that was not checked."""
        with_nulls = [
            replace(each, rule=replace(each.rule, check=self._check_known))
            if each.rule is definition_known.RULE
            else each
            for each in settings
        ]
        for result in as_in_a_preview(self.resources, with_nulls, self._warn):
            yield replace(result, resource=self.as_reported(result.resource))

    def _check_known(self, task: Resource, context: Context) -> Iterator[Finding]:
        yield from definition_known.RULE.check(task, context)
        masked = self._masked.get(task.urn, [])
        for container in task.containers:
            if container.unknown and container.address not in masked:
                yield container.finding(
                    f"{container} is not known, and was not checked",
                    "It is made from an output that the mocks leave out",
                    _CURE,
                )
        for node in map(task.at, masked):
            yield node.finding(
                f"{node} has no value, and was not checked",
                "The program's own callback made it from an output that the mocks leave out, "
                "so it may well have a value in a deployment",
                _CURE,
            )
