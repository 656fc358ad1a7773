"""Log drivers, the options of `awslogs`, and FireLens routers."""

from collections.abc import Iterator

from ...ecs.shapes import shape_at
from ...jsontext.placeholders import Pending
from ...model import Finding, Node, Resource, listed
from ...model.text import closest
from .common import has_every_container, is_whole, names_in, on_fargate, refused
from .names import s3_arn

_FARGATE_DRIVERS = ("awslogs", "splunk", "awsfirelens")
# A driver that the schema does not know may be new, and `unknown-fields` reports it.
_OTHER_DRIVERS = set(shape_at((0, "logConfiguration", "logDriver")).words) - set(_FARGATE_DRIVERS)
# ECS has a closed set (aws-samples/amazon-ecs-firelens-examples#83). This one is wider, with Docker's options too.
_AWSLOGS_OPTIONS = {
    *("awslogs-group", "awslogs-region", "awslogs-stream-prefix", "awslogs-create-group", "awslogs-endpoint"),
    *("awslogs-datetime-format", "awslogs-multiline-pattern", "mode", "max-buffer-size"),
    *("awslogs-stream", "awslogs-create-stream", "awslogs-format", "awslogs-credentials-endpoint", "tag"),
    *("awslogs-force-flush-interval-seconds", "awslogs-max-buffered-events"),
}
_MAX_SUGGESTIONS = 20  # each takes a search


def check_log_drivers(task: Resource) -> Iterator[Finding]:
    fargate = on_fargate(task)
    for container in task.containers:
        logs = container["logConfiguration"]
        driver = logs["logDriver"]
        if driver.text == "awslogs":
            yield from _awslogs(logs, fargate)
        elif fargate and driver.text in _OTHER_DRIVERS:
            problem = f"Fargate does not support the log driver `{driver.text}`"
            yield refused(driver, problem, f"use {listed(_FARGATE_DRIVERS, 'or')}")


def _awslogs(logs: Node, fargate: bool) -> Iterator[Finding]:
    options, secret_names = logs["options"], names_in(logs["secretOptions"])
    if secret_names is None or not (options.absent or options.known):
        return
    keys = [key for key in options.value or () if not isinstance(key, Pending)]
    required = ["awslogs-group", "awslogs-region"]
    if fargate:
        required.append("awslogs-stream-prefix")  # aws/aws-cdk#1422
    missing = [name for name in required if options[name].absent and name not in secret_names]
    for index, key in enumerate(key for key in keys if key not in _AWSLOGS_OPTIONS):
        meant = closest(key, sorted(_AWSLOGS_OPTIONS - set(keys))) if index < _MAX_SUGGESTIONS else None
        if meant in missing:
            missing.remove(meant)  # one typo is one finding
        fix = f"did you mean `{meant}`?" if meant else "remove it"
        yield refused(options[key], f"{options[key]} is not an option of `awslogs`", fix)
    if missing:
        yield refused(options, f"the log driver `awslogs` needs {listed(missing)}", f"set that in {options}")


def check_firelens(task: Resource) -> Iterator[Finding]:
    containers = list(task.containers)
    if not all(map(is_whole, containers)):
        return
    routers = [container for container in containers if not container["firelensConfiguration"].absent]
    drivers = [container["logConfiguration"]["logDriver"] for container in containers]
    if (
        not routers
        and has_every_container(task)
        and (driver := next((node for node in drivers if node.text == "awsfirelens"), None))
    ):
        yield refused(  # turnerlabs/fargate#60
            driver, f"{driver} is `awsfirelens`, but there is no router", "add a container with `firelensConfiguration`"
        )
    unused = all(driver.absent or (driver.known and driver.text != "awsfirelens") for driver in drivers)
    for router in routers:
        settings = router["firelensConfiguration"]
        if settings.known:
            if unused and has_every_container(task):
                fix = "give a container the log driver `awsfirelens`, or remove the router"
                yield refused(settings, "no container logs through this FireLens router", fix)
            yield from _router(router, on_fargate(task))


def _router(router: Node, fargate: bool) -> Iterator[Finding]:
    user, options = router["user"], router["firelensConfiguration"]["options"]
    # Any number is accepted (aws/amazon-ecs-agent#4697).
    # A name is not (cloudposse/terraform-aws-ecs-container-definition#97).
    if user.text and not user.text.partition(":")[0].isdecimal():
        yield refused(user, f"{user} of a FireLens router must be a UID, as a number", 'write one, such as `"0"`')
    source = options["config-file-type"]
    if source.text == "s3" and fargate:
        yield refused(source, "Fargate cannot read a FireLens config from S3", "put it in the image, with type `file`")
    elif source.text == "s3":  # aws/aws-sdk#311
        yield from s3_arn(options["config-file-value"])
