"""A FireLens router, and the containers that log through it."""

from collections.abc import Iterator

from ...model import Finding, Node, Resource
from .common import is_whole, on_fargate, refused
from .references import s3_arn


def check(task: Resource) -> Iterator[Finding]:
    containers = list(task.containers)
    if not all(map(is_whole, containers)):
        return
    routers = [container for container in containers if not container["firelensConfiguration"].absent]
    drivers = [container["logConfiguration"]["logDriver"] for container in containers]
    if not (routers or task.fragment) and (
        driver := next((node for node in drivers if node.text == "awsfirelens"), None)
    ):
        yield refused(  # turnerlabs/fargate#60
            driver, f"{driver} is `awsfirelens`, but there is no router", "add a container with `firelensConfiguration`"
        )
    unused = all(driver.absent or (driver.known and driver.text != "awsfirelens") for driver in drivers)
    for router in routers:
        settings = router["firelensConfiguration"]
        if settings.known:
            if unused and not task.fragment:
                fix = "give a container the log driver `awsfirelens`, or remove the router"
                yield refused(settings, "no container logs through this FireLens router", fix)
            yield from _router(router, on_fargate(task))


def _router(router: Node, fargate: bool) -> Iterator[Finding]:
    user, options = router["user"], router["firelensConfiguration"]["options"]
    # cloudposse/terraform-aws-ecs-container-definition#97
    if user.text and user.text.partition(":")[0] != "0":
        yield refused(user, f"{user} of a FireLens router must be UID 0, as a number", 'write `"user": "0"`')
    source = options["config-file-type"]
    if source.text == "s3" and fargate:
        yield refused(source, "Fargate cannot read a FireLens config from S3", "put it in the image, with type `file`")
    elif source.text == "s3":  # aws/aws-sdk#311
        yield from s3_arn(options["config-file-value"])
