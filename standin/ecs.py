"""What ECS is reported to do to a task definition. The stand-in takes well-formed input, with keys in proper case."""

from typing import Any

Container = dict[str, Any]


def without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [without_nulls(item) for item in value if item is not None]
    return value


def stored_container(sent: Container, network_mode: str | None) -> Container:
    container: Container = {"cpu": 0, "essential": True, **without_nulls(sent)}
    for name in ("environment", "mountPoints", "volumesFrom", "portMappings", "systemControls"):
        container.setdefault(name, [])
    variables = {entry["name"]: entry["value"] for entry in container["environment"] if "value" in entry}
    container["environment"] = [{"name": name, "value": variables[name]} for name in sorted(variables)]
    for mapping in container["portMappings"]:
        mapping["protocol"] = "udp" if mapping.get("protocol", "").lower() == "udp" else "tcp"
        if not mapping.get("hostPort"):
            mapping["hostPort"] = mapping.get("containerPort", 0) if network_mode in ("awsvpc", "host") else 0
    if "healthCheck" in container:
        container["healthCheck"] = {"interval": 30, "timeout": 5, "retries": 3, **container["healthCheck"]}
    if "firelensConfiguration" in container:
        container.setdefault("user", "0")
    if "capabilities" in (linux := container.get("linuxParameters", {})):
        linux["capabilities"] = {"add": [], "drop": [], **linux["capabilities"]}
    return container


def stored_size(size: str) -> str:
    number = size.lower().removesuffix("vcpu").removesuffix("gb")
    return size if number == size.lower() else str(int(float(number) * 1024))
