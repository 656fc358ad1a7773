"""What Pulumi prints of a planted task definition, and a stand-in for its CLI that replays that.

The forms are those of tests/data/inputs/preview-*.json: a preview masks a secret input as a whole, while a plan and an
export with `--show-secrets` wrap it. No preview masks a config secret that the program read as plain text.
"""

import json

from policies.model import SERVICE
from policies.model.opaque import UNKNOWN_STRING

from ..pulumi_files import export, preview, secret, state, step

ARN = "arn:aws:ecs:r:1:task-definition/api:1"
CONFIG_KEY = "shop:partner"

_PULUMI = """#!/bin/sh
here=$(dirname "$0")
case "$1 $2" in
"preview "*)
    for option; do
        case $option in --save-plan=*) cat "$here/plan" > "${option#*=}" ;; esac
    done
    cat "$here/preview"
    exit "$(cat "$here/exit-code")" ;;
"stack export") cat "$here/export" ;;
"stack history") echo '[]' ;;
"config --json") cat "$here/config" ;;
*) echo "error: unknown command" >&2; exit 1 ;;
esac
"""


def marked(inputs, planted, secrecy, mark):
    """The inputs, with `mark` applied to the planted one if it is a secret input."""
    return inputs | {planted.input: mark(inputs[planted.input])} if secrecy == "input" else inputs


def as_sent(value):
    return secret(value=value)


def _as_shown(value):
    return secret(plaintext=json.dumps(value))


def _as_masked(_):
    return "[secret]"


def export_of(planted, secrecy, *, sent, stored):
    inputs, outputs = (marked(each, planted, secrecy, _as_shown) for each in (sent, stored))
    return export(state(inputs, outputs | {"arn": ARN}, planted.name))


def preview_of(planted, secrecy):
    old, new = (marked(each, planted, secrecy, _as_masked) for each in (planted.old, planted.new))
    task = step("replace", state(old, old | {"arn": ARN}, planted.name), state(new, name=planted.name), planted.input)
    if planted.input == "tags":
        paths = (f"tags[{json.dumps(key)}]" for key in planted.new["tags"])
        task |= {"op": "update", "detailedDiff": {path: {"kind": "update", "inputDiff": False} for path in paths}}
    link = {"name": planted.name, "type_": SERVICE, "propertyDependencies": {"taskDefinition": [task["urn"]]}}
    before, after = (state({"taskDefinition": arn}, **link) for arn in (ARN, UNKNOWN_STRING))
    config = {CONFIG_KEY: "[secret]"} if secrecy == "known" else {}
    return preview(task, step("update", before, after, "taskDefinition")) | {"config": config}


def install_pulumi(folder, planted, secrecy, error=None):
    """Writes the stand-in and its answers into `folder`. With `error`, the program fails with those words."""
    digest = preview_of(planted, secrecy)
    changes = {planted.input: marked(planted.new, planted, secrecy, _as_shown)[planted.input]}
    task = digest["steps"][0]
    if error:  # from 3.271, `--show-secrets` turns off the masking of this
        digest["diagnostics"] = [{"message": f"error: {error}\n", "severity": "error"}]
    answers = {
        "preview": digest,
        "plan": {"resourcePlans": {task["urn"]: {"goal": {"inputDiff": {"updates": changes}}, "steps": [task["op"]]}}},
        "export": export_of(planted, secrecy, sent=planted.old, stored=planted.old),
        "config": {CONFIG_KEY: {"value": planted.secret, "secret": True}} if secrecy == "known" else {},
        "exit-code": 255 if error else 0,
    }
    for name, answer in answers.items():
        (folder / name).write_text(json.dumps(answer, indent=2), encoding="utf-8")
    if not (folder / "pulumi").exists():
        (folder / "pulumi").write_text(_PULUMI, encoding="utf-8")
        (folder / "pulumi").chmod(0o700)
