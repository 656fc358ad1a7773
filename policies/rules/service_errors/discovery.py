"""How a service is named and found: its name, Service Connect and Cloud Map."""

import re
from collections.abc import Iterator

from ...model import Finding, Resource, Stack, quoted
from ...rulekit.links import find_cloud_map_services, find_clusters
from .common import is_empty, is_sent, refused

_NAME = re.compile(r"[A-Za-z0-9_-]{1,255}")
# ECS's message allows `_`. It also asks for lower case, but no refusal of a capital is on record.
_DNS_NAME = re.compile(r"(?!-)[A-Za-z0-9_.-]{1,127}")


def check_name(service: Resource) -> Iterator[Finding]:
    """Flags an invalid name (pf-ecs-service-name). Pulumi may have made it from the resource's own name."""
    name = service["name"]
    if name.text and not _NAME.fullmatch(name.text):
        fix = "give the service a `name` of at most 255 letters, digits, `-` and `_`"
        yield refused(name, "`name` is not a valid name for a service", fix)


def check_client_aliases(service: Resource) -> Iterator[Finding]:
    """Flags a Service Connect service whose alias is missing or invalid."""
    connect = service["serviceConnectConfiguration"]
    for entry in connect["services"] if connect["enabled"].value is True else ():
        aliases = entry["clientAlias"]
        if is_empty(aliases):  # seen once, in the record of pf-ecs-svc-connect-port-name-missing
            yield refused(
                aliases, f"`{entry}` has no `clientAlias`", "add a `clientAlias` with the `port` that clients use"
            )
        for name in (alias["dnsName"] for alias in aliases):  # pf-ecs-svc-connect-client-alias-dns-name
            if name.text and not _DNS_NAME.fullmatch(name.text):
                fix = "write a `dnsName` of at most 127 letters, digits, `_`, `-` and `.` that does not start with `-`"
                yield refused(name, f"`{name}` is not a valid DNS name", fix)


def check_namespace(service: Resource, stack: Stack) -> Iterator[Finding]:
    """Flags Service Connect with no namespace of its own or of the cluster (pf-ecs-svc-connect-without-namespace)."""
    connect = service["serviceConnectConfiguration"]
    if connect["enabled"].value is not True or not is_empty(connect["namespace"]):
        return
    clusters = find_clusters(service, stack)
    if clusters and not any(map(_may_have_default_namespace, clusters)):
        problem = f'Service Connect has no `namespace`, and the cluster "{quoted(clusters[0].name)}" has no default'
        fix = f"set `{connect['namespace']}`, or the cluster's `serviceConnectDefaults`"
        yield refused(connect["namespace"], problem, fix)


def _may_have_default_namespace(cluster: Resource) -> bool:
    return not is_empty(cluster.stored("serviceConnectDefaults")) or cluster.ignores("serviceConnectDefaults")


def check_registry(service: Resource) -> Iterator[Finding]:
    """Flags a registry that gives its port in both ways."""
    registry = service["serviceRegistries"]
    if registry["port"].is_set and (registry["containerName"].is_set or registry["containerPort"].is_set):
        fix = "give either `port`, or `containerName` with `containerPort`"
        yield refused(registry["port"], f"`{registry}` has both a `port` and a container", fix)


def check_dns_records(service: Resource, stack: Stack) -> Iterator[Finding]:
    """Flags a `containerPort` that no DNS record can hold.

    The sources are pf-ecs-svc-registries-port-with-awsvpc and telia-oss/terraform-aws-ecs-fargate#36. Both have `A`
    records, so the refusal is inferred for other types.
    """
    port = service["serviceRegistries"]["containerPort"]
    registries = find_cloud_map_services(service, stack) if is_sent(port) else []
    if len(registries) != 1:
        return
    types = {record["type"].text for record in registries[0]["dnsConfig"]["dnsRecords"]}
    if types and types.isdisjoint({None, "SRV"}):
        problem = f'`{port}` is set, and the Cloud Map service "{quoted(registries[0].name)}" has no `SRV` record'
        fix = "remove `containerPort` and `containerName` from `serviceRegistries`, or add an `SRV` record"
        yield refused(port, problem, fix, inferred="A" not in types)
