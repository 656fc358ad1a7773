"""Respells a task definition's own fields, from ECS's API to Pulumi's inputs."""

from typing import Any

from ..compare.inputs import TASK_INPUTS

_NESTED_FIELDS = """
    name host sourcePath hostPath configureAtLaunch dockerVolumeConfiguration scope autoprovision driver driverOpts
    labels efsVolumeConfiguration fileSystemId rootDirectory transitEncryption transitEncryptionPort authorizationConfig
    accessPointId iam fsxWindowsFileServerVolumeConfiguration credentialsParameter domain sizeInGib cpuArchitecture
    operatingSystemFamily type expression containerName properties value deviceName deviceType
"""
_SPELLINGS = {name.lower(): name for name in (*TASK_INPUTS.replacing, *_NESTED_FIELDS.split())} | {
    "configuredatlaunch": "configureAtLaunch"
}
_MAPS = {"driverOpts", "labels", "properties"}


def to_inputs(task: dict[str, Any]) -> dict[str, Any]:
    spelt = {_SPELLINGS.get(key.lower(), key): value for key, value in task.items()}
    return {name: _respell(name, spelt[name]) for name in TASK_INPUTS.replacing if spelt.get(name) is not None}


def _respell(name: str, value: Any) -> Any:
    if isinstance(value, list):
        entries = [_respell("", entry) for entry in value]
        if name == "properties":
            return {str(entry.get("name")): entry.get("value") for entry in entries if isinstance(entry, dict)}
        return entries
    if not isinstance(value, dict) or name in _MAPS:
        return value
    spelt: dict[str, Any] = {_SPELLINGS.get(key.lower(), str(key)): item for key, item in value.items()}
    fields = {key: _respell(key, item) for key, item in spelt.items()}
    if isinstance(host := fields.pop("host", None), dict):
        fields["hostPath"] = host.get("sourcePath")
    return fields
