"""Tells whether two resources refer to the same thing, by value or, while that is unknown, by their dependencies."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..ecs.task_fields import read_revision
from ..model import TASK_DEFINITION, Node, Resource, Stack
from ..model.resource_types import CLOUD_MAP_SERVICE, CLUSTER, TARGET_GROUPS


@dataclass(frozen=True)
class Link:
    """A reference to resources, by their names or ARNs and by their URNs."""

    values: frozenset[str]  # names or ARNs
    urns: frozenset[str]  # the resources that they come from
    complete: bool  # whether every value is known

    @staticmethod
    def to(nodes: Iterable[Node], urns: Iterable[str]) -> "Link":
        """Makes the link that these inputs hold. `urns` are the resources that they are built from."""
        present = [node for node in nodes if not node.absent]
        values = frozenset(node.text for node in present if node.text)
        return Link(values, frozenset(urns) if present else frozenset(), all(node.known for node in present))

    @staticmethod
    def identify(resource: Resource) -> "Link":
        """Makes the link that a reference to `resource` would hold."""
        arn = resource.stored("arn").text
        return Link(frozenset(filter(None, [arn])), frozenset({resource.urn}), bool(arn))

    def meets(self, other: "Link") -> bool:
        """Whether both refer to the same resource. The URNs decide only while a value is unknown."""
        if not self.values.isdisjoint(other.values):
            return True
        return not (self.complete and other.complete) and not self.urns.isdisjoint(other.urns)


def cluster_link(resource: Resource, name: str, stack: Stack) -> Link:
    """The cluster in the input `name`, by its name. An absent one is the cluster `default`."""
    cluster, urns = resource.stored(name), frozenset(resource.sources(name, CLUSTER))
    names = ["default" if cluster.absent else cluster.text]
    if not names[0]:
        names = [source.stored("name").text for source in stack.resources_of_type(CLUSTER) if source.urn in urns]
    values = frozenset(last_part(each) for each in names if each)
    return Link(values, urns, bool(values))


def tasks_of(service: Resource, stack: Stack) -> set[str]:
    """The URNs of this stack's task definitions that the service takes its revision from."""
    family = last_part(service["taskDefinition"].text or "").partition(":")[0]
    return service.sources("taskDefinition", TASK_DEFINITION) or _tasks_by_family(stack).get(family, set())


@lru_cache(maxsize=1)
def _tasks_by_family(stack: Stack) -> dict[str, set[str]]:
    by_family: dict[str, set[str]] = {}
    for task in stack.resources_of_type(TASK_DEFINITION):
        if family := task["family"].text:
            by_family.setdefault(family, set()).add(task.urn)
    return by_family


def task_run_by(service: Resource, stack: Stack) -> Resource | None:
    """The one task definition of this stack whose present inputs the service is going to run."""
    tasks = [_by_urn_and_arn(stack).get(urn) for urn in tasks_of(service, stack)]
    task, reference = tasks[0] if len(tasks) == 1 else None, service["taskDefinition"]
    if not task or not reference.given:
        return None
    if pinned := read_revision(reference.text):
        last_inputs = task.deployed.last_inputs if task.deployed else None
        is_edited = last_inputs is not None and last_inputs != task.inputs
        return task if pinned == read_revision(task.output("arn").text) and not is_edited else None
    return task


def find_target_groups(service: Resource, reference: Node, stack: Stack) -> list[Resource]:
    """The group with this ARN or, while that is unknown, each group that `loadBalancers` is built from."""
    return _find_referred(service, reference, stack, *TARGET_GROUPS)


def find_cloud_map_services(service: Resource, stack: Stack) -> list[Resource]:
    """The Cloud Map service that the service registers in or, while its ARN is unknown, each that it may be."""
    return _find_referred(service, service["serviceRegistries"]["registryArn"], stack, CLOUD_MAP_SERVICE)


def find_clusters(service: Resource, stack: Stack) -> list[Resource]:
    """The clusters of this stack that the service's input `cluster` may refer to, by ARN or by name."""
    reference = service["cluster"]
    name = "default" if reference.absent else reference.text
    named = [cluster for cluster in stack.resources_of_type(CLUSTER) if name and cluster["name"].text == name]
    return named or _find_referred(service, reference, stack, CLUSTER)


def _find_referred(service: Resource, reference: Node, stack: Stack, *types: str) -> list[Resource]:
    """The resource with this ARN or, while that is unknown, each of `types` that the input is built from."""
    keys = sorted(service.sources(str(reference.address[0]), *types)) if reference.unknown else [reference.text or ""]
    return [found for key in keys if (found := _by_urn_and_arn(stack).get(key)) and found.type in types]


@lru_cache(maxsize=1)
def _by_urn_and_arn(stack: Stack) -> dict[str, Resource]:
    resources = stack.resources_of_type(TASK_DEFINITION, CLUSTER, CLOUD_MAP_SERVICE, *TARGET_GROUPS)
    return {key: each for each in resources for key in (each.urn, each.output("arn").text) if key}


def last_part(name_or_arn: str) -> str:
    return name_or_arn.rpartition("/")[2]
