"""What remediations write, and what they decline."""

import json

import pytest

from ..helpers import env, found, mended, raw, task, text_of, web

HEALTH = {"command": ["CMD", "true"]}


def capabilities(**lists):
    return web(linuxParameters={"capabilities": lists})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (web(environment=env(("A", None), ("B", "1"), ("C", None))), web(environment=env(("B", "1")))),
        (web(environment=env(("A", None), ("A", None))), web(environment=[])),
        (web(environment=env(("A", "1"), ("B", "2"), ("A", "1"))), web(environment=env(("A", "1"), ("B", "2")))),
        (
            web(healthCheck={**HEALTH, "Retries": None, "interval": 9}),
            web(healthCheck={**HEALTH, "Retries": 3, "interval": 9, "timeout": 5}),
        ),
        (web(firelensConfiguration={"type": "fluentbit"}), web(firelensConfiguration={"type": "fluentbit"}, user="0")),
        (capabilities(drop=["ALL"]), capabilities(drop=["ALL"], add=[])),
    ],
)
def test_remediations(before, after):
    assert json.loads(text_of(mended(task(before)))) == [after]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([web(environment=[{"name": "A", "valueFrom": "arn"}])]),
        json.dumps([web(environment=env(("A", "1"), ("A", "1"), ("A", "2")))]),
        json.dumps([web(environment=env(("A", "1"), ("A", "1"), ("A", None)))]),
        json.dumps([capabilities()]),
        json.dumps([capabilities(add=["SYS_PTRACE"])]),
        json.dumps([web(portMappings=[{"containerPort": 80, "protocol": "TCP"}])]),
        raw('"environment": [{"name": "B"}], "environment": [{"name": "A"}]'),
    ],
)
def test_no_remediation_where_what_ecs_stores_is_not_known(text):
    resource = task(text=text)
    assert mended(resource) is resource
    assert found(resource)


def test_remediation_keeps_every_other_byte():
    template = '[ {"NAME":"\\u00e9", "image":"i", "x":1e2,\r\n\t"Environment":[%s{"name":"B","value":"é"} ]} ]\n'
    assert text_of(mended(task(text=template % '{"name":"A"},\n '))) == template % ""
