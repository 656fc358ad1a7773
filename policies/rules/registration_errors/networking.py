"""What a container may not set under awsvpc, where the whole task shares one network stack."""

from collections.abc import Iterator

from ...model import Finding, Resource
from .common import refused

# labd/ecs-deplojo#26, aws-observability/aws-otel-collector#1359, marqo-ai/marqo#230, badmintoncryer/cdk-preflight
_EXCLUDED = {
    "hostname": "remove it",
    "links": "remove it; the containers of a task reach each other on `localhost`",
    "extraHosts": "remove it",
    "dnsServers": "remove it",
    "disableNetworking": "remove it",
}


def check(task: Resource) -> Iterator[Finding]:
    if task["networkMode"].text == "awsvpc":
        for container in task.containers:
            for name, fix in _EXCLUDED.items():
                if (node := container[name]).is_set:
                    yield refused(node, f"{node} is not supported in `awsvpc` mode", fix)
