"""Character sets, and repeated container names."""

import re
from collections.abc import Iterator

from ...model import Finding, Resource
from .common import name_of, refused, repeats, written_text

# hashicorp/terraform-provider-aws#5950, aws/amazon-ecs-cli#37 and #277
_NAME = re.compile(r"[\w-]{1,255}", re.ASCII)
# For images and roles the whole set is not known, so this holds only what is left by a template or a stray space.
_NEVER_VALID = re.compile(r"[\s<>${}]")


def check(task: Resource) -> Iterator[Finding]:
    containers = list(task.containers)
    for name in (task["family"], *(entry["name"] for entry in (*task["volumes"], *containers))):
        if (text := written_text(name)) and not _NAME.fullmatch(text):
            yield refused(name, f"{name} is not a valid name", "use at most 255 letters, digits, `-` and `_`")
    for container in repeats(containers, name_of):
        yield refused(container["name"], "another container has the same name", "give each container its own")
    for node in (task["taskRoleArn"], task["executionRoleArn"], *(container["image"] for container in containers)):
        if (text := written_text(node)) and _NEVER_VALID.search(text):
            yield refused(node, f"{node} holds white space or a placeholder", "remove the space, or fill the value in")
    for volume in task["volumes"]:
        path = volume["hostPath"]
        if path.text and path.text.isspace():  # aws/amazon-ecs-cli#11
            yield refused(path, f"{path} is blank", "give a path, or leave it out")
