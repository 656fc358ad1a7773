"""Small files in the formats of `pulumi stack export` and `pulumi preview --json`. The engine tests use real ones."""

import json

from policies.model import TASK_DEFINITION

PROVIDER = "urn:pulumi:dev::shop::pulumi:providers:aws::default_7_1_0"


def secret(**form):
    return {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", **form}


def values(*containers, **inputs):
    return {"family": "api", "containerDefinitions": json.dumps(containers), **inputs}


def state(inputs, outputs=None, name="api", type_=TASK_DEFINITION, **fields):
    urn = f"urn:pulumi:dev::shop::{type_}::{name}"
    return {"urn": urn, "provider": f"{PROVIDER}::id", "inputs": inputs, "outputs": outputs or inputs, **fields}


def export(*states):
    return {"version": 3, "deployment": {"resources": states}}


def step(op, old, new, *reasons):
    states = {key: value for key, value in {"oldState": old, "newState": new}.items() if value}
    return {"op": op, "urn": (old or new)["urn"], "diffReasons": reasons, **states}


def preview(*steps):
    return {"steps": steps, "changeSummary": {}}
