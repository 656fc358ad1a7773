"""Finds what will not arrive at a service, and what the run undoes or destroys. Only this very run can show each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..model import Resource, listed, quoted
from ..model.quoting import quoted_name
from ..model.resource_types import IMAGE, IMAGES, PARAMETER, SECRET_VERSION
from ..readers import Step
from ..rulekit.advice import how_to_ignore
from .facts import Facts
from .fates import PlannedFate, registers_a_revision
from .graph import is_same_build
from .refusals import find_refused_updates, warn_of_finding
from .result import Located, MoveBack, ServiceWarning
from .revisions import Revisions, read_own_revision
from .signs import Fact, Sign
from .task_facts import TEXT, hides_tracked_text

# The inputs that hold the value, for each type that a container can read a secret from.
_VALUE_INPUTS = {
    SECRET_VERSION: {"secretString", "secretBinary", "secretStringWoVersion"},
    PARAMETER: {"value", "insecureValue", "valueWoVersion"},
}
# After a secret's ARN may come a key, a stage and a version. A secret's own ARN ends in six random characters.
_SECRET = re.compile(r"arn:[^:]+:secretsmanager:[^:]*:[^:]*:secret:([^:]+)(?::[^:]*(?::(?:AWSCURRENT)?:?)?)?")
_PARAMETER = re.compile(r"(?:arn:[^:]+:ssm:[^:]*:[^:]*:parameter/|/)?([^:]+)")
_RANDOM_ENDING = re.compile(r"-[A-Za-z0-9]{6}$")

_StoredName = tuple[str, str]  # the type of a secret or a parameter, and its name


class Warnings:
    def __init__(self, facts: Facts, is_sure: Callable[[Step], bool], refusals: Iterable[Located]) -> None:
        """`is_sure` tells whether a task definition's change rests on more than an output that may stay the same.

        `refusals` are the findings that this run brings in, and that say that ECS refuses a resource.
        """
        self._refusals: dict[str, list[Located]] = defaultdict(list)
        for found in refusals:
            self._refusals[found.resource.urn].append(found)
        self._facts = facts
        self._is_sure = is_sure
        self._new_values: dict[_StoredName, Resource] = {}
        self._pushed_images: dict[str, Resource] = {}  # by tag
        self._deleted_images: dict[str, list[Resource]] = defaultdict(list)  # by digest, and by URN
        for step in facts.changes.steps.values():
            if step.reasons & _VALUE_INPUTS.get(step.new.type, set()):
                self._new_values |= dict.fromkeys(_stored_names(step.new), step.new)
            elif step.new.type in IMAGES and step.new["push"].value is not False and not step.new["skipPush"].is_set:
                self._note_image(step)

    def find(self, step: Step, planned: PlannedFate) -> Iterator[ServiceWarning]:
        """The warnings for one service."""
        service = step.new
        if planned.fate == "deleted" and planned.renamed:
            yield _rename(service, planned.renamed)
        if planned.fate == "deleted":
            return
        for urn in (service.urn, *planned.tasks):
            yield from (warn_of_finding(service, found) for found in self._refusals.get(urn, ()))
        if planned.fate == "created":
            return
        revisions = self._facts.find_revisions(step)
        yield from find_refused_updates(step, planned.surely_changed, revisions.tasks)
        if _is_scaled_to_zero(step, planned):
            yield _scaled_to_zero(service)
        if service["desiredCount"].number != 0:
            yield from self._find_stale_values(planned, revisions)
        yield from self._find_revision_warnings(step, planned, revisions)
        for task in revisions.tasks if self._deleted_images else ():
            yield from (_image_deleted(service, image) for image in self._find_deleted_images(task))

    def _note_image(self, step: Step) -> None:
        """Remembers the tags that an image is pushed to anew, or else the digest that its replacement deletes."""
        image, old = step.new, step.old
        if not is_same_build(step, self._facts.find(step)):
            tags = (each.text for each in (*image["tags"], image["imageName"]))
            self._pushed_images |= {_with_tag(tag): image for tag in tags if tag}
            return
        deletes_the_old = step.operation == "replace" or step.deletes_old
        if image.type == IMAGE and old and deletes_the_old and not old.program.retain_on_delete:
            for key in filter(None, (old.output("digest").text, image.urn)):
                self._deleted_images[key].append(image)

    def _find_stale_values(self, planned: PlannedFate, revisions: Revisions) -> Iterator[ServiceWarning]:
        """Warns of the new secrets and images that the service misses, or may miss, since no new tasks start."""
        service = planned.resource
        for task in revisions.tasks:
            if planned.fate in ("unchanged", "updated"):
                running = task.new if task.new.decoded.sent else task.old or task.new
                yield from self._find_stale_secrets(service, running, is_certain=True)
                yield from self._find_stale_images(service, running)
            elif planned.fate == "redeployed" and not planned.certain and task.old:
                yield from self._find_stale_secrets(service, task.old, is_certain=False)

    def _find_stale_secrets(self, service: Resource, task: Resource, *, is_certain: bool) -> Iterator[ServiceWarning]:
        """One warning for each secret or parameter that the task reads, and that gets a new value."""
        holders: dict[str, Resource] = {}
        variables = defaultdict(list)
        for container in task.containers:
            for entry in (*container["secrets"], *container["logConfiguration"]["secretOptions"]):
                names = _names_read_by(entry["valueFrom"].text or "")
                if holder := next(filter(None, map(self._new_values.get, names)), None):
                    holders[holder.urn] = holder
                    variables[holder.urn].append(entry["name"].as_name or "")
        for urn, holder in holders.items():
            yield _stale_secret(service, holder, list(dict.fromkeys(variables[urn])), is_certain=is_certain)

    def _find_stale_images(self, service: Resource, task: Resource) -> Iterator[ServiceWarning]:
        tags = (_with_tag(container["image"].text or "") for container in task.containers)
        images = {image.urn: image for image in filter(None, map(self._pushed_images.get, tags))}
        return (_stale_image(service, image) for image in images.values())

    def _find_deleted_images(self, task: Step) -> list[Resource]:
        """The images that the deployed revision names by a digest which this run deletes."""
        deployed = task.before_refresh or task.new
        digests = [(container["image"].text or "").partition("@")[2] for container in deployed.containers]
        keys = digests if deployed.decoded.sent else deployed.program.dependencies.get(TEXT, ())
        return list({image.urn: image for key in keys for image in self._deleted_images.get(key, ())}.values())

    def _find_revision_warnings(
        self, step: Step, planned: PlannedFate, revisions: Revisions
    ) -> Iterator[ServiceWarning]:
        """Warns if the service ends up on another revision than its owner expects."""
        service = step.new
        if service.ignores("taskDefinition"):
            left_behind = (task for task in revisions.tasks if registers_a_revision(task) and self._is_sure(task))
            yield from (_ignored_revision(service, task.new) for task in left_behind)
            return
        moves_back = _find_move_back(step, revisions)
        if revisions.runs_an_older_one:
            yield _not_live(service, revisions)
        elif planned.fate in ("redeployed", "replaced") and self._undoes_a_deployment(step, revisions):
            yield replace(_undone_deployment(service, revisions), moves_back=moves_back)
            return
        if moves_back:
            yield _older_revision(service, moves_back)

    def _undoes_a_deployment(self, service: Step, revisions: Revisions) -> bool:
        """Whether the run takes the service off an image that something else deployed."""
        has_new_revision = any(map(registers_a_revision, revisions.tasks))
        if "taskDefinition" not in service.reasons or (revisions.stays and not has_new_revision):
            return False
        tracking = [
            each for each in revisions.tasks if each.changes and read_own_revision(each.old) == revisions.running
        ]
        if tracking and all(each.new.decoded.sent and not hides_tracked_text(each) for each in tracking):
            # The state holds the text that runs, so it shows whether the program keeps that image.
            changed = [fact for task in tracking for fact in self._changed_images(task)]
            return any(revisions.runs_a_later_one or Sign.TRACKED in fact.signs for fact in changed)
        return revisions.runs_a_later_one and not any(map(self._adopts_the_live_image, revisions.tasks))

    def _adopts_the_live_image(self, task: Step) -> bool:
        """Whether this is the run that turns `trackLatest` on and sends another image, as `liveImages` first does.

        The state does not hold the other deployer's revision yet, so its image cannot be compared.
        """
        was_tracking = task.before_refresh is None or task.before_refresh["trackLatest"].value is True
        is_tracking = task.new["trackLatest"].value is True
        return (
            is_tracking and not was_tracking and any(Sign.EDITED in each.signs for each in self._changed_images(task))
        )

    def _changed_images(self, task: Step) -> list[Fact]:
        in_the_text = (fact for fact in self._facts.find(task) if fact.input == TEXT)
        return [fact for fact in in_the_text if fact.difference.address[1:] == ("image",)]


def _is_scaled_to_zero(service: Step, planned: PlannedFate) -> bool:
    """Whether `desiredCount` goes from more than 0 to 0. Leaving it out means 0, and a daemon has no count."""
    count = service.new["desiredCount"]
    is_sent = planned.fate == "replaced" or "desiredCount" in planned.surely_changed
    if not (is_sent and service.old) or service.new["schedulingStrategy"].text == "DAEMON":
        return False
    return (count.absent or count.number == 0) and (service.old.output("desiredCount").number or 0) > 0


def _find_move_back(service: Step, revisions: Revisions) -> MoveBack | None:
    """The two revisions, if the run moves the service to an older one, whoever deployed the later."""
    sends_a_revision = service.operation in ("update", "replace") and (
        not service.reasons or "taskDefinition" in service.reasons
    )
    if sends_a_revision and revisions.running and revisions.planned and revisions.moves_back:
        return MoveBack(revisions.running.number, revisions.planned.number)
    return None


def _stored_names(holder: Resource) -> list[_StoredName]:
    """The names by which a container can refer to a parameter or to a secret's version."""
    if holder.type == PARAMETER:
        return [(PARAMETER, (holder["name"].text or "").removeprefix("/"))]
    secret = holder["secretId"].text or ""
    return _names_read_by(secret) if secret.startswith("arn:") else [(SECRET_VERSION, secret)]


def _names_read_by(reference: str) -> list[_StoredName]:
    """What a `valueFrom` may refer to. Nothing if it pins a version, since that value never changes."""
    if match := _SECRET.fullmatch(reference):
        return [(SECRET_VERSION, name) for name in (match[1], _RANDOM_ENDING.sub("", match[1]))]
    match = _PARAMETER.fullmatch(reference)
    return [(PARAMETER, match[1])] if match else []


def _with_tag(image: str) -> str:
    return image if re.search(r"[:@][^/]*$", image) else f"{image}:latest"


def _named(resource: Resource) -> str:
    return f'"{quoted(resource.name)}"'


def _stale_secret(service: Resource, holder: Resource, names: list[str], *, is_certain: bool) -> ServiceWarning:
    noun = "parameter" if holder.type == PARAMETER else "secret"
    keeps = "it keeps" if is_certain else "if it is not redeployed, it keeps"
    no_tasks = "no new tasks start to read it" if is_certain else "new tasks read it only if the definition changes"
    return ServiceWarning(
        "stale-secret",
        service,
        holder,
        f"{keeps} the old value of {listed(map(quoted_name, names))}",
        f"the {noun} {_named(holder)} gets a new value, but {no_tasks}",
        "put the version in the definition, or in the service's `triggers` with `forceNewDeployment`",
    )


def _stale_image(service: Resource, image: Resource) -> ServiceWarning:
    return ServiceWarning(
        "stale-image",
        service,
        image,
        f"it keeps the old image {_named(image)}",
        f"the image {_named(image)} is pushed anew to the tag that the definition names, but no new tasks start",
        "pass the digest: docker-build's `ref`, docker's `repoDigest` or awsx's `imageUri`",
    )


def _ignored_revision(service: Resource, task: Resource) -> ServiceWarning:
    deployer = "CodeDeploy" if service["deploymentController"]["type"].text == "CODE_DEPLOY" else "something else"
    return ServiceWarning(
        "ignored-revision",
        service,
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


def _undone_deployment(service: Resource, revisions: Revisions) -> ServiceWarning:
    number = revisions.running.number if revisions.running else "?"
    return ServiceWarning(
        "rollback",
        service,
        service,
        "it undoes a deployment that was made outside Pulumi",
        f"this run takes it off revision {number}, which something else deployed, and is not seen to keep that image",
        _keep_their_revision(service),
    )


def _older_revision(service: Resource, move: MoveBack) -> ServiceWarning:
    return ServiceWarning(
        "rollback",
        service,
        service,
        "it moves back to an older revision",
        f"it moves back to an older revision, from {move.running} to {move.planned}",
        _keep_their_revision(service),
        move,
    )


def _image_deleted(service: Resource, image: Resource) -> ServiceWarning:
    return ServiceWarning(
        "image-deleted",
        service,
        image,
        f"its image {_named(image)} is deleted",
        f"the image {_named(image)} is replaced with the same build inputs. That deletes its digest from the "
        "registry, and if the new build has the same digest, no task can start",
        "give the image the option `retainOnDelete`, and use docker-build 0.0.13 or later",
    )


def _scaled_to_zero(service: Resource) -> ServiceWarning:
    becomes = "is left out, which means 0" if service["desiredCount"].absent else "becomes 0"
    return ServiceWarning(
        "scaled-to-zero",
        service,
        service,
        "it is scaled to zero",
        f"`desiredCount` {becomes}, so all of its tasks stop",
        f"none, if you mean to stop it. If something else scales it, {how_to_ignore(service, 'desiredCount')}",
    )


def _rename(service: Resource, new: Resource) -> ServiceWarning:
    return ServiceWarning(
        "rename",
        service,
        new,
        f"renamed without an alias, to {quoted(new.name)}",
        f"it is renamed to {quoted(new.name)} without an alias, so it is deleted",
        "give it the option `aliases`, with the old name",
    )
