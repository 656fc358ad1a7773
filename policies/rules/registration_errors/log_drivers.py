"""Log drivers, and the options of `awslogs`."""

from collections.abc import Iterator

from ...ecs.shapes import shape_at
from ...model import Finding, Node, Resource, listed
from ...model.text import closest
from .common import names_in, on_fargate, refused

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


def check(task: Resource) -> Iterator[Finding]:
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
    keys = list(options.value or ())
    required = ["awslogs-group", "awslogs-region"]
    if fargate:
        required.append("awslogs-stream-prefix")  # aws/aws-cdk#1422
    missing = [name for name in required if name not in keys and name not in secret_names]
    for index, key in enumerate(key for key in keys if key not in _AWSLOGS_OPTIONS):
        meant = closest(key, sorted(_AWSLOGS_OPTIONS - set(keys))) if index < _MAX_SUGGESTIONS else None
        if meant in missing:
            missing.remove(meant)  # one typo is one finding
        fix = f"did you mean `{meant}`?" if meant else "remove it"
        yield refused(options[key], f"{options[key]} is not an option of `awslogs`", fix)
    if missing:
        yield refused(options, f"the log driver `awslogs` needs {listed(missing)}", f"set that in {options}")
