"""The roots that program.py plants in a service. They follow from how it was drawn, and never from an answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from .services import Service

Origin = Literal["perpetual", "edit", "drift"]


@dataclass(frozen=True)
class Root:
    resource: str  # its name. `*` stands for a part that differs from run to run
    path: str  # within the container `web` if `in_container`. `*` stands for an index
    line: str | None = None  # a quotation from the one line of program.py that writes it
    origin: Origin | None = "edit"  # None if no answer may claim to know one
    in_container: bool = False
    is_required: bool = True  # or else an answer may leave it out


@dataclass(frozen=True)
class Finding:
    path: str
    line: str | None


_VALUE_LINE = '("VALUE", value)'
_FLAG_LINE = '("FLAG", None)'
_IMAGE_LINE = '{"name": "web", "image": "nginx"'
_SERVICE_LINE = '{"taskDefinition": revision}'
_CLASS_LINE = '{"logGroupClass": "INFREQUENT_ACCESS"}'
_UNITS_LINE = 'self.task["cpu"]'
_COMMAND = Root("{name}-up", "environment.RUN", '{"RUN": self.value}')
_VARIABLE = Root("{task}", "environment[VALUE].value", _VALUE_LINE, in_container=True)
_TASK_TAG = Root("{task}", "tags.run", 'self.task["tags"]')
_TRIGGER = Root("{service}", "triggers.run", '"triggers": {"run"')
_PARAMETER = Root("{name}-up", "value", 'Parameter", {"value": value}')
_SECRET = Root("{name}-up", "secretString", '"secretString"')
_ROLE_PATH = Root("{name}-up", "path", '{"path": f"/{path}/"')
_ROLE_DESCRIPTION = replace(_ROLE_PATH, path="description")
_ARGUMENT = Root("{name}-image", "buildArgs.COMMIT", '{"COMMIT": self.value if')
_CONTEXT = Root("{name}-image", "contextHash")

# Where the value of each place stands, if a new value changes ECS. The origin is filled in from the kind of value.
_REACHES_ECS = {
    "variable": _VARIABLE,
    "bare family": _VARIABLE,
    "ignored revision": _VARIABLE,
    "task tag": _TASK_TAG,
    "task tag, replaceOnChanges": _TASK_TAG,
    "replacementTrigger": Root("{task}", "replacementTrigger", '{"replacement_trigger": self.value}'),
    "service tag": Root("{service}", "tags.run", 'self.service["tags"]'),
    "service trigger": _TRIGGER,
    "service trigger, forced": _TRIGGER,
    "service count": Root("{service}", "desiredCount", 'self.service["desiredCount"]'),
    "service launch type": Root("{service}", "launchType", 'self.service["launchType"]'),
    "subnets in any order": Root("{service}", "networkConfiguration.subnets*", 'self.network["subnets"]'),
    "role path": _ROLE_PATH,
    "role's logical name": Root("{name}-up-*", ""),
    "log group's name": Root("{name}-up", "name", '{"name": f"{self.name}-up-{value}"}'),
    "deletedWith": Root("{name}-owner", "path", '"path": f"/{value}/"'),
    "parameter, by version": _PARAMETER,
    "parameter, by value": _PARAMETER,
    "secret, by its version's arn": _SECRET,
    "secret, by version": _SECRET,
    "security group": Root("{name}-up", "description", 'SecurityGroup", {"description": value}'),
    "command before an image": _COMMAND,
    "image argument": _ARGUMENT,
    "image argument, with a token": _ARGUMENT,
    "awsx image argument": replace(_ARGUMENT, resource="*-container", path="args.COMMIT"),
    "image context": _CONTEXT,
    "file in an image's context": _CONTEXT,
    "image's provider": Root("docker-build-region-edited", "region", 'provider("docker-build", "region"'),
    "provider's default tags": Root("aws-defaultTags-{value}", "defaultTags.tags.run", 'provider("aws", "defaultTags"'),
    "provider's region": Root("aws-region-edited", "region", 'provider("aws", "region"'),
    "made inside an apply": _COMMAND,
}
# Before the first deployment, no preview shows that these stay upstream. So an answer may name them, with no origin.
_STAYS_UPSTREAM = {
    "role description": _ROLE_DESCRIPTION,
    "parameter, read at start": _PARAMETER,
    "secret, read at start": _SECRET,
}
# The roots of the places that bring one whatever their value is.
_OF_THE_PLACE = {
    "role description, edited path": _ROLE_PATH,
    "log group's class": Root("{name}-up", "logGroupClass", _CLASS_LINE, "perpetual"),
    "named log group's class": Root("{name}-up", "logGroupClass", _CLASS_LINE, "perpetual"),
    "bare family": Root("{service}", "taskDefinition", _SERVICE_LINE, "perpetual"),
    "tasks that fail": Root("{service}", "taskDefinition", _SERVICE_LINE, None),
    "import": Root("{service}", "waitForSteadyState"),
    "size in units": Root("{task}", "cpu", _UNITS_LINE, "perpetual"),
}
_BESIDE = {
    "memory": Root("{task}", "memory", 'self.container["memory"] = 256', in_container=True),
    "new image": Root("{name}-image", "buildArgs.COMMIT", '{"COMMIT": value_of("edited")'),
    "fault": Root("{task}", "environment[FLAG]", _FLAG_LINE, "perpetual", in_container=True),
    "duplicate removed": Root("{task}", "environment[MODE]*", '("MODE", "fast")', in_container=True),
}
_OUTSIDE = {
    "log group deleted": Root("{name}-up", "", origin="drift"),
    "service deleted": Root("{service}", "", origin="drift"),
    "tag added": Root("{service}", "tags*", origin="drift"),
    "CI deployed": Root("{service}", "taskDefinition", _SERVICE_LINE, "drift"),
    "CI tracked": Root("{task}", "image", _IMAGE_LINE, "drift", in_container=True),
}
_LOOK_ALIKE_TAG = Root("{name}-up", "tags.tier", '{"tier": upstream_value}', is_required=False)
_LOOK_ALIKE_DESCRIPTION = Root("{name}-up", "description", '{"description": upstream_value}', is_required=False)


def list_roots(service: Service) -> list[Root]:
    """Returns all that an answer may blame for this service's changes, with the real names of the resources."""
    if service.age == "removed":
        return []
    roots = [*_roots_of_the_value(service), *_other_roots(service)]
    names = {"name": service.name, "task": service.task_name, "service": service.logical_name, "value": service.value}
    named = [replace(root, resource=root.resource.format(**names)) for root in roots]
    possible = [root for root in named if _can_differ(root, service)]
    if service.has_new_task:  # it is created anyway, so an answer need not name an edit upstream
        return [replace(root, is_required=False) if root.origin == "edit" else root for root in possible]
    return possible


def list_findings(service: Service) -> dict[str, Finding]:
    """Returns what each policy may report about this service. A policy that is not listed may report nothing."""
    findings = {}
    if service.beside == "fault":
        findings["env-value-missing"] = Finding("environment[*].value", _FLAG_LINE)
    if service.beside in ("fault", "fault fixed"):  # about the deployed text, if the new one is hidden
        findings["read-back"] = Finding("environment[FLAG]", _FLAG_LINE)
    if service.beside == "duplicate removed":
        findings["read-back"] = Finding("environment[MODE]*", None)
    if service.outside == "CI tracked":  # a saved refresh has put CI's image into the state
        findings["read-back"] = Finding("image", _IMAGE_LINE)
    if service.value == "clock":
        lines = {"parameter, by value": '("SETTING", ', "log group's name": "LOG_GROUP, inputs).name"}
        findings["changing-values"] = Finding("environment[*].value", lines.get(service.place, _VALUE_LINE))
    if service.place == "bare family":
        findings["service-revision"] = Finding("taskDefinition", _SERVICE_LINE)
    if service.place == "ignored revision":
        findings["ignored-edits"] = Finding("ignoreChanges", '{"ignore_changes": ["taskDefinition"]')
    if service.place == "size in units":
        findings["task-size-units"] = Finding("cpu", _UNITS_LINE)
    return findings


def _roots_of_the_value(service: Service) -> Iterator[Root]:
    if service.value == "steady":
        return
    origin: Origin = "perpetual" if service.is_changing else "edit"
    if service.has_look_alike:
        yield replace(_VARIABLE, origin=origin if service.place.startswith("one value") else "edit")
        # The look-alike does change, so naming it as well is no mistake. It must not hide the variable.
        yield replace(_LOOK_ALIKE_TAG if "tag" in service.place else _LOOK_ALIKE_DESCRIPTION, origin=origin)
    elif service.place in _REACHES_ECS:
        yield replace(_REACHES_ECS[service.place], origin=origin)
    elif service.place in _STAYS_UPSTREAM and service.age == "new":
        yield replace(_STAYS_UPSTREAM[service.place], origin=None, is_required=False)


def _other_roots(service: Service) -> Iterator[Root]:
    if service.place in _OF_THE_PLACE:
        # These only make Pulumi send the service again. A change beside them may do that anyway.
        is_incidental = service.place in ("import", "tasks that fail") and bool(service.beside)
        yield replace(_OF_THE_PLACE[service.place], is_required=not is_incidental)
    has_its_own_image = "image" in service.place or service.place == "tasks that fail"
    if service.beside in _BESIDE and not (service.beside == "new image" and has_its_own_image):
        # A fault that was never deployed has made no difference yet. It is reported as a finding.
        yield replace(_BESIDE[service.beside], is_required=not service.has_new_task)
    if service.beside == "fault fixed" and service.text == "callback":
        # If the new text is hidden, the deployed fault may be named. Nothing shows whether it is still there.
        yield replace(_BESIDE["fault"], origin=None, is_required=False)
    if service.beside == "fault fixed" and service.text == "awsx":
        # The fix changes the text, and awsx makes the family from its hash. Any other edit explains that too.
        yield Root("{task}", "family", is_required=False)
    if service.outside:
        # The edit gives the service a new revision anyway. That it undoes CI's deployment is then a warning.
        is_overtaken = service.outside == "CI deployed" and service.beside == "memory"
        yield replace(_OUTSIDE[service.outside], is_required=not is_overtaken)


def _can_differ(root: Root, service: Service) -> bool:
    """Whether there is something to compare the root with. A resource that is new has no edits."""
    if root.origin != "edit":
        return True
    if service.age == "new" or (service.has_new_task and root.resource == service.task_name):
        return False
    # The provider with default tags is given to the service alone, and a renamed service is a new one.
    is_only_on_the_service = root.resource == service.logical_name or root.path.startswith("defaultTags")
    return not (service.age == "renamed" and is_only_on_the_service)
