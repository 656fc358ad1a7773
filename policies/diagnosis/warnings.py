"""What will not arrive at a service, and what the run undoes or destroys. Each needs this very run to show it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from ..model import Resource, listed, quoted
from ..model.quoting import quoted_name
from ..model.resource_types import IMAGE, IMAGES, PARAMETER, SECRET_VERSION
from ..readers import Step
from ..rulekit.advice import how_to_ignore
from .facts import Facts
from .graph import is_same_build
from .result import Outcome, Rollback, ServiceWarning
from .revisions import Revisions, revision_of
from .signs import Sign
from .task_facts import TEXT, hides_tracked_text

_VALUES = {
    SECRET_VERSION: {"secretString", "secretBinary", "secretStringWoVersion"},
    PARAMETER: {"value", "insecureValue", "valueWoVersion"},
}
# After a secret's ARN may come a key, a stage and a version. A secret's own ARN ends in six random characters.
_SECRET = re.compile(r"arn:[^:]+:secretsmanager:[^:]*:[^:]*:secret:([^:]+)(?::[^:]*(?::(?:AWSCURRENT)?:?)?)?")
_PARAMETER = re.compile(r"(?:arn:[^:]+:ssm:[^:]*:[^:]*:parameter/|/)?([^:]+)")
_RANDOM_ENDING = re.compile(r"-[A-Za-z0-9]{6}$")


class Warnings:
    def __init__(self, facts: Facts, is_sure: Callable[[Step], bool]) -> None:
        """`is_sure` tells whether a task definition's change rests on more than an output that may stay the same."""
        self._facts, self._is_sure = facts, is_sure
        self._new_values: dict[tuple[str, str], Resource] = {}
        self._pushed: dict[str, Resource] = {}  # by tag
        self._deleted: dict[str, list[Resource]] = defaultdict(list)  # by digest, and by URN
        for step in facts.changes.steps.values():
            if step.reasons & _VALUES.get(step.new.type, set()):
                self._new_values |= dict.fromkeys(_names_of(step.new), step.new)
            elif step.new.type in IMAGES and step.new["push"].value is not False and not step.new["skipPush"].is_set:
                self._note_image(step)

    def _note_image(self, step: Step) -> None:
        image, old = step.new, step.old
        if not is_same_build(step, self._facts.of(step)):
            tags = (each.text for each in (*image["tags"], image["imageName"]))
            self._pushed |= {_with_tag(tag): image for tag in tags if tag}
        elif (
            image.type == IMAGE
            and old
            and (step.operation == "replace" or step.deletes_old)
            and not old.program.retain_on_delete
        ):
            for key in filter(None, (old.output("digest").text, image.urn)):
                self._deleted[key].append(image)

    def of(self, step: Step, outcome: Outcome, revisions: Revisions) -> Iterator[ServiceWarning]:
        if outcome.fate in ("created", "deleted"):
            return
        service = step.new
        if outcome.fate in ("unchanged", "updated") and service["desiredCount"].number != 0:
            for task in revisions.tasks:
                yield from self._stale(task.new if task.new.decoded.sent else task.old or task.new)
        if service.ignores("taskDefinition"):
            for task in (each for each in revisions.tasks if each.operation in ("create", "replace")):
                yield from [_ignored_revision(service, task.new)] if self._is_sure(task) else ()
        elif revisions.runs_an_older_one:
            yield _not_live(service, revisions)
        elif outcome.fate in ("redeployed", "replaced") and self._undoes_a_deployment(step, revisions):
            yield _rollback(service, revisions)
        for task in revisions.tasks if self._deleted else ():
            yield from map(_image_deleted, self._deleted_images(task))

    def _stale(self, task: Resource) -> Iterator[ServiceWarning]:
        variables: dict[str, tuple[Resource, list[str]]] = {}
        images: dict[str, Resource] = {}
        for container in task.containers:
            for entry in (*container["secrets"], *container["logConfiguration"]["secretOptions"]):
                if holder := next(
                    filter(None, map(self._new_values.get, _read_by(entry["valueFrom"].text or ""))), None
                ):
                    variables.setdefault(holder.urn, (holder, []))[1].append(entry["name"].as_name or "")
            if image := self._pushed.get(_with_tag(container["image"].text or "")):
                images[image.urn] = image
        yield from (_stale_secret(holder, list(dict.fromkeys(names))) for holder, names in variables.values())
        yield from map(_stale_image, images.values())

    def _undoes_a_deployment(self, service: Step, revisions: Revisions) -> bool:
        has_new_task = any(each.operation in ("create", "replace") for each in revisions.tasks)
        if "taskDefinition" not in service.reasons or (revisions.stays and not has_new_task):
            return False
        tracking = [each for each in revisions.tasks if each.changes and revision_of(each.old) == revisions.running]
        facts = [fact for each in tracking for fact in self._facts.of(each) if fact.input == TEXT]
        if tracking and all(each.new.decoded.sent and not hides_tracked_text(each) for each in tracking):
            # The state holds the text that runs, so it shows whether the program keeps that image.
            return any(
                fact.difference.address[1:] == ("image",) and (revisions.runs_a_later_one or Sign.TRACKED in fact.signs)
                for fact in facts
            )
        return revisions.runs_a_later_one

    def _deleted_images(self, task: Step) -> list[Resource]:
        deployed = task.before_refresh or task.new
        digests = [(container["image"].text or "").partition("@")[2] for container in deployed.containers]
        keys = digests if deployed.decoded.sent else deployed.program.dependencies.get(TEXT, ())
        return list({image.urn: image for key in keys for image in self._deleted.get(key, ())}.values())


def rollback_of(step: Step, revisions: Revisions) -> Rollback | None:
    """A move to an older revision, whoever deployed the later one."""
    # Under `ignoreChanges` the new inputs hold the old revision too, but the provider does not count it.
    is_sent = not step.new.ignores("taskDefinition") and (not step.reasons or "taskDefinition" in step.reasons)
    if (
        step.operation in ("update", "replace")
        and is_sent
        and revisions.running
        and revisions.planned
        and revisions.moves_back
    ):
        return Rollback(step.new, revisions.running.number, revisions.planned.number, _keep_their_revision(step.new))
    return None


def _names_of(holder: Resource) -> list[tuple[str, str]]:
    if holder.type == PARAMETER:
        return [(PARAMETER, (holder["name"].text or "").removeprefix("/"))]
    return (
        _read_by(secret) if (secret := holder["secretId"].text or "").startswith("arn:") else [(SECRET_VERSION, secret)]
    )


def _read_by(reference: str) -> list[tuple[str, str]]:
    """Empty if the reference pins a version."""
    if match := _SECRET.fullmatch(reference):
        return [(SECRET_VERSION, name) for name in (match[1], _RANDOM_ENDING.sub("", match[1]))]
    return [(PARAMETER, match[1])] if (match := _PARAMETER.fullmatch(reference)) else []


def _with_tag(image: str) -> str:
    return image if re.search(r"[:@][^/]*$", image) else f"{image}:latest"


def _named(resource: Resource) -> str:
    return f'"{quoted(resource.name)}"'


def _stale_secret(holder: Resource, names: list[str]) -> ServiceWarning:
    noun = "parameter" if holder.type == PARAMETER else "secret"
    return ServiceWarning(
        "stale-secret",
        holder,
        f"it keeps the old value of {listed(map(quoted_name, names))}",
        f"the {noun} {_named(holder)} gets a new value, but no new tasks start to read it",
        "put the version in the definition, or in the service's `triggers` with `forceNewDeployment`",
    )


def _stale_image(image: Resource) -> ServiceWarning:
    return ServiceWarning(
        "stale-image",
        image,
        f"it keeps the old image {_named(image)}",
        f"the image {_named(image)} is pushed anew to the tag that the definition names, but no new tasks start",
        "pass the digest: docker-build's `ref`, docker's `repoDigest` or awsx's `imageUri`",
    )


def _ignored_revision(service: Resource, task: Resource) -> ServiceWarning:
    deployer = "CodeDeploy" if service["deploymentController"]["type"].text == "CODE_DEPLOY" else "something else"
    return ServiceWarning(
        "ignored-revision",
        task,
        "it does not get the new revision",
        f"the task definition {_named(task)} gets a new revision, but the service ignores `taskDefinition`",
        f"none, if {deployer} deploys the latest revision. Otherwise stop ignoring it, and keep CI's image with "
        "`liveImages` (Python: `live_images`)",
    )


def _not_live(service: Resource, revisions: Revisions) -> ServiceWarning:
    running, given = (f"{quoted(each.family)}:{each.number}" for each in (revisions.running, revisions.given) if each)
    which = "an older revision than" if service.holds_secret("taskDefinition") else f"{running}, and not {given}, which"
    return ServiceWarning(
        "not-live",
        service,
        "its last deployment is not live",
        f"it runs {which} Pulumi last gave it, as after the circuit breaker has rolled a deployment back",
        "find out why the new tasks failed, from the service's events and its stopped tasks",
    )


def _keep_their_revision(service: Resource) -> str:
    return (
        "if CI deploys the image, use `liveImages` (Python: `live_images`). "
        f"If something else owns the revisions, {how_to_ignore(service, 'taskDefinition')}"
    )


def _rollback(service: Resource, revisions: Revisions) -> ServiceWarning:
    number = revisions.running.number if revisions.running else "?"
    return ServiceWarning(
        "rollback",
        service,
        "it undoes a deployment that was made outside Pulumi",
        f"this run takes it off revision {number}, which something else deployed, and is not seen to keep that image",
        _keep_their_revision(service),
    )


def _image_deleted(image: Resource) -> ServiceWarning:
    return ServiceWarning(
        "image-deleted",
        image,
        f"its image {_named(image)} is deleted",
        f"the image {_named(image)} is replaced with the same build inputs. That deletes its digest from the "
        "registry, and if the new build has the same digest, no task can start",
        "give the image the option `retainOnDelete`, and use docker-build 0.0.13 or later",
    )
