"""Volumes and ephemeral storage. Each comment names the rule of badmintoncryer/cdk-preflight that saw the refusal."""

from collections.abc import Iterator

from ...model import Finding, Resource
from .common import differs_from, has_every_container, is_sent, refused

_ENCRYPT = "set `transitEncryption` to `ENABLED`"


def check_efs(task: Resource) -> Iterator[Finding]:
    """Flags the settings of an EFS volume that exclude or need each other."""
    for volume in task["volumes"]:
        efs = volume["efsVolumeConfiguration"]
        root, port, access = efs["rootDirectory"], efs["transitEncryptionPort"], efs["authorizationConfig"]
        is_unencrypted = differs_from(efs["transitEncryption"], "ENABLED")
        has_access_point = access.known and is_sent(access["accessPointId"])
        if has_access_point and root.text and root.text != "/":  # efs-access-point-with-root-directory
            fix = "remove `rootDirectory`, and set the path on the access point"
            yield refused(root, f"{root} must be `/` with an access point", fix)
        if is_unencrypted and access["iam"].text == "ENABLED":  # efs-iam-without-transit-encryption
            yield refused(access["iam"], f"{access['iam']} needs transit encryption", _ENCRYPT)
        if is_unencrypted and (port.number or 0) > 0:  # efs-transit-encryption-port-without-encryption
            yield refused(port, f"{port} needs transit encryption", f"{_ENCRYPT}, or remove `transitEncryptionPort`")


def check_ephemeral_storage(task: Resource) -> Iterator[Finding]:
    """Flags ephemeral storage on a task for EC2 alone. No evidence covers another list of launch types, or none."""
    storage = task["ephemeralStorage"]
    launch_types = {entry.text for entry in task["requiresCompatibilities"]}
    if is_sent(storage) and launch_types == {"EC2"}:  # fargate-ephemeral-storage-ec2
        yield refused(storage, f"EC2 does not support `{storage}`", f"remove `{storage}`, or run the task on Fargate")


def check_launch_volumes(task: Resource) -> Iterator[Finding]:
    """Flags a volume that is configured at launch and never mounted. Other volumes may stay unmounted."""
    for volume in task["volumes"]:
        name = volume["name"].text
        if name and volume["configureAtLaunch"].value is True and not _may_mount(task, name):  # volume-not-referenced
            fix = "add the volume to a container's `mountPoints`, or remove it"
            yield refused(volume, f"{volume} has `configureAtLaunch`, but no container mounts it", fix)


def _may_mount(task: Resource, volume_name: str) -> bool:
    if not (task.decoded.sent and has_every_container(task)):
        return True
    lists = [container["mountPoints"] for container in task.containers]
    if not all(mounts.known or mounts.absent for mounts in lists):
        return True
    return not all(differs_from(mount["sourceVolume"], volume_name) for mounts in lists for mount in mounts)
