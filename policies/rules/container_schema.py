"""Flags container definitions that the provider or ECS cannot accept.

That is text that the provider cannot read, a wrong type (it never coerces one), a missing required field, an impossible
value such as port 70000 or a blank name, and a known enum word in the wrong letter case. Text over 1 MiB, nested deeper
than 64 levels or with more than 10,000 such mistakes gets one finding. Under `ignoreChanges` only unreadable text and
wrong types are reported, since those cannot have been deployed.
"""

from collections.abc import Iterator

from ..ecs.schema import Violation
from ..ecs.shapes import Address, shape_at
from ..model import Context, Finding, Opaque, Resource, Rule, listed, quoted
from ..model.quoting import quoted_name
from ..provider.decode import DroppedKey
from ..provider.definition import faulty_addresses, proper_case
from ..provider.versions import USES_SDK_V2
from ..rulekit.advice import API_REFERENCE, upgrade_to
from ..rulekit.samples import example, sample_task
from ..rulekit.stray_keys import misspelt_required_fields

_PROVIDER_REFUSES = "The provider cannot read this, so the deployment fails"
_UP_FAILS = "The task definition cannot be registered, so `pulumi up` fails"
_FOUND = {
    str: "a string",
    int: "a number",
    float: "a number with a decimal point or an exponent",
    bool: "a boolean",
    list: "a list",
    tuple: "an object",
    type(None): "null",
}
_EXPECTED = {
    "string": ("a string", "write it as a string, in quotes"),
    "integer": ("a whole number", "write a whole number, without quotes or a decimal point"),
    "boolean": ("a boolean", "write `true` or `false`, without quotes"),
    "array": ("a list", "write a list"),
    "object": ("an object", "write an object"),
    "map": ("an object", "write an object whose values are strings"),
}


def check(task: Resource, _: Context) -> Iterator[Finding]:
    text = task["containerDefinitions"]
    if isinstance(text.value, Opaque):
        return
    if text.text is None:
        problem = "is missing" if text.absent else "is not a string"
        yield text.finding(f"{text} {problem}", _PROVIDER_REFUSES, "pass the list of containers, encoded as JSON")
    elif error := task.decoded.unreadable:
        yield task.containers.finding(f"{text} {error.problem}", "It cannot be deployed as it is", error.fix)
    # Under `ignoreChanges` this may be the deployed text. It cannot be, if the provider is unable to decode it.
    may_be_deployed = task.ignores("containerDefinitions")
    misspelt = misspelt_required_fields(task)
    for violation in task.decoded.violations:
        if violation.keyword == "type":
            yield _wrong_type(task, violation)
        elif may_be_deployed or not faulty_addresses(violation):
            continue
        elif violation.keyword != "required":
            yield _impossible(task, violation)
        elif len(violation.address) > 1 or not task.is_fragment(task.at(violation.address)):
            yield _missing(task, violation, misspelt)


def _wrong_type(task: Resource, violation: Violation) -> Finding:
    node, shape, found = task.at(violation.address), shape_at(violation.address), violation.found.found
    expected, fix = _EXPECTED[shape.kind]
    if found is int and shape.kind == "integer":
        return node.finding(f"{node} is too large for the provider's integers", _PROVIDER_REFUSES, "correct the number")
    if found is type(None):
        upgrade = f", or {upgrade_to(USES_SDK_V2.first, task)}" if len(violation.address) > 1 else ""
        fix = f"leave the entry out{upgrade}"
    elif (item := shape.item or shape).fields:
        fix += f"{' of objects' if shape.item else ''} with fields such as {listed(list(item.fields)[:2])}"
    return node.finding(f"{node} is {_FOUND[found]}, but must be {expected}", _PROVIDER_REFUSES, fix)


def _missing(task: Resource, violation: Violation, misspelt: dict[Address, DroppedKey]) -> Finding:
    addresses = faulty_addresses(violation)
    names = [str(address[-1]) for address in addresses]
    problem = f"{task.at(violation.address)} has no {listed(names, 'or')}"
    fix = f"set {listed(names)}"
    if stray := [misspelt[address].key for address in addresses if address in misspelt]:
        keys = "another key" if task.decoded.is_secret else listed(map(quoted_name, stray))
        fix += f", in place of {keys}, which the provider drops"
    if stray == ["value"]:
        fix += ". A plain value belongs in `environment`"
    return task.at(addresses[0]).finding(problem, _UP_FAILS, fix)


def _impossible(task: Resource, violation: Violation) -> Finding:
    node = task.at(violation.address)
    if violation.keyword == "enum":
        word = proper_case(violation)
        problem = "is in the wrong letter case" if word else "is not a value that the provider accepts"
        fix = f"write {listed([word] if word else violation.expected, 'or')}"
    elif violation.keyword == "minItems":
        problem, fix = "is an empty list", "add a container"
    elif violation.keyword == "pattern":
        problem, fix = "is blank", "fill it in"
    else:
        bound = "at least" if violation.keyword == "minimum" else "at most"
        problem, fix = (
            f"is {quoted(violation.found)}, which is impossible",
            f"write a number of {bound} {violation.expected}",
        )
    return node.finding(f"{node} {problem}", _UP_FAILS, fix, explains=[node] if violation.keyword == "enum" else [])


RULE = Rule(
    name="container-schema",
    description="Container definitions must be valid for the AWS provider and for ECS.",
    title="Valid container definitions",
    level="mandatory",
    severity="high",
    tags=("task-definition", "validity"),
    why=__doc__,
    check=check,
    silent_when_ignored=False,
    fix="Correct the field that the finding names.",
    evidence=(
        "1Password/scim-examples#234",
        "cloudposse/terraform-aws-ecs-container-definition#100",
        "hashicorp/terraform#2888",
        API_REFERENCE + "API_ContainerDefinition.html",
    ),
    example=example(
        sample_task({"environment": [{"name": "PORT", "value": 8080}]}),
        sample_task({"environment": [{"name": "PORT", "value": "8080"}]}),
    ),
)
