"""Names the kinds of file that are not read, with what to run instead. None of them is parsed."""

import re
from itertools import islice
from typing import Any

from ..jsontext.placeholders import CONTROL_FLOW, STAND_IN
from ..jsontext.syntax import Lines, is_json, without_strings
from .document import Assumptions, Document, OtherFormatError, Source

_PREVIEW = "Run `pulumi preview --json | ecs-diff-guard explain -`"
_DESCRIBE = "run `aws ecs describe-task-definition --task-definition FAMILY | ecs-diff-guard check -`"
_CLOUDFORMATION = f"is a CloudFormation template, which is not read. Run `cfn-lint` on it, or {_DESCRIBE}"
_TERRAFORM = "is a Terraform {}, which is not read. Run `check` on the containers' JSON or template, or " + _DESCRIBE
_EVENT_LOG = f"is an event log, which is not read. {_PREVIEW}"
_TEMPLATE = "is a template whose structure depends on its values, as with a loop. Fill it in, and check the result"
_YAML = "is YAML, which is not read. Convert it first, as with `yq -o json FILE | ecs-diff-guard check -`"
_SUMMARY = f"is the output of `pulumi preview --output json`, which holds no inputs. {_PREVIEW}"
_SST_STATE = "run `sst state export | ecs-diff-guard check -`"
_SST_DIFF = f"is the output of `sst diff --json`, which is not read. For what is deployed, {_SST_STATE}"
_EMPTY_LIST = (
    "is an empty list, which can mean two things. As a list of containers, ECS refuses it: add a container. "
    f"As the output of `sst diff --json`, it says that nothing changes: to check what is deployed, {_SST_STATE}"
)

_PREVIEW_TEXT = re.compile(
    r"^(?:Previewing|Updating) .{0,200}:\r?$|\[urn=urn:pulumi:|pulumi:pulumi:Stack\W? ", re.MULTILINE
)
_FIRST_EVENT = re.compile(r'(?:\[\s*)?\{[^\n]{0,200}"(?:sequence|[a-zA-Z]+Event)"\s*:')
_TERRAFORM_TEXT = re.compile(r'^(?:Terraform|OpenTofu) (?:will|used) |^resource "aws_', re.MULTILINE)
_START_OF_JSON = re.compile(r"(?<=\n)[{\[]")
_YAML_START = re.compile(r"(?:[ \t]*(?:#.*|---.*)?\r?\n){0,100}[ \t]*(?:- +)?[\w.-]+:(?:\s|$)")
_ADVISED_BY_SYNTAX = ("//", "/*", "#", "```")


def recognises(source: Source) -> bool:
    return _problem(source) is not None


def read(source: Source, _: Assumptions) -> Document:
    raise OtherFormatError(source.name, _problem(source) or "")


def _problem(source: Source) -> str | None:
    """Says what kind of unread file this is, as the rest of a sentence about the file. None if it is no such kind."""
    if not source.error:
        return _TEMPLATE if source.value == STAND_IN else _other_json(source.value)
    text = source.text
    if _FIRST_EVENT.match(text.lstrip()):
        return _EVENT_LOG
    if line := _first_line_of_json(text):
        fix = "Remove it, and keep standard error out of the file: no `2>&1`"
        return f"has other text, such as a log line, before the JSON at line {line}. {fix}"
    if text.lstrip().startswith(("{", "[", "$", "%")):
        return _TEMPLATE if _structure_is_templated(source) else None
    if _PREVIEW_TEXT.search(text):
        return f"is the text of `pulumi preview` or `pulumi up`, which is not read. {_PREVIEW}"
    if "AWS::" in text:
        return _CLOUDFORMATION
    if _TERRAFORM_TEXT.search(text):
        return _TERRAFORM.format("plan or configuration")
    return _YAML if _YAML_START.match(text) or source.name.lower().endswith((".yaml", ".yml")) else None


def _other_json(value: Any) -> str | None:
    first = value[0] if isinstance(value, list) and value else value
    if isinstance(first, dict) and {"sequence", "timestamp"} <= first.keys():
        return _EVENT_LOG
    if isinstance(value, list) and isinstance(first, dict) and {"op", "urn"} <= first.keys():
        return _SST_DIFF
    if not isinstance(value, dict):
        return _EMPTY_LIST if value == [] else None
    if {"result", "summary"} <= value.keys() and "duration" in value:
        return _SUMMARY
    resources = value.get("Resources")
    declared = resources.values() if isinstance(resources, dict) else ()
    if "AWSTemplateFormatVersion" in value or any(isinstance(each, dict) and "Type" in each for each in declared):
        return _CLOUDFORMATION
    if "resource_changes" in value or "planned_values" in value:
        return _TERRAFORM.format("plan")
    return _TERRAFORM.format("state") if "terraform_version" in value else None


def _first_line_of_json(text: str) -> int | None:
    if text.lstrip().startswith(_ADVISED_BY_SYNTAX):
        return None
    for start in islice(_START_OF_JSON.finditer(text), 5):
        if is_json(text[start.start() :]) and not is_json(text[: start.start()]):
            return Lines(text).position(start.start()).line
    return None


def _structure_is_templated(source: Source) -> bool:
    """Whether a template has a loop, a condition, or a placeholder that stands for more than one value."""
    offset = source.error.offset if source.error else 0
    before, after = source.json_text[:offset].rstrip(), source.json_text[offset:]
    if CONTROL_FLOW.search(without_strings(source.text)):
        return True
    # Where a key or a comma belongs, a placeholder must bring one. As the value of a key, it need not.
    rest = before.removesuffix(f'"{STAND_IN}"')
    is_a_value = rest.rstrip().endswith(":") or after.startswith(",")
    return (rest != before and not is_a_value) or after.startswith(f'"{STAND_IN}')
