"""`container_definitions`."""

import json

import pulumi
import pulumi_aws as aws
import pytest

from policies.program import DefinitionError, container_definitions

from ..helpers import env, found, task, web
from ..mocked import wait


def test_the_helper_mends_what_it_can_and_keeps_secrets(monitor):
    monitor()
    secret = pulumi.Output.secret("hunter2")
    container = web(
        environment=env(("A", None), ("B", secret), ("B", secret), ("C", pulumi.Output.from_input(None)), ("A", "")),
        healthCheck={"command": ("CMD", "true")},
        linuxParameters={"capabilities": {}},
        portMappings=[{"containerPort": pulumi.Output.from_input(80), "protocol": "TCP"}],
    )
    result = container_definitions([container], network_mode="host")
    container["name"] = "changed later"
    text = wait(result.future())
    assert json.loads(text) == [
        web(
            environment=env(("B", "hunter2"), ("A", "")),
            healthCheck={"command": ["CMD", "true"], "interval": 30, "timeout": 5, "retries": 3},
            linuxParameters={},
            portMappings=[{"containerPort": 80, "protocol": "tcp", "hostPort": 80}],
        )
    ]
    assert found(task(text=text, networkMode="host")) == []
    assert wait(result.is_secret())


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"environment": env(("A", "hunter2"), ("A", "hunter3"))}, "repeats the name"),
        ({"environment": [{"name": "A", "valueFrom": "hunter2"}]}, "move the entry to `secrets`"),
        ({"environment": env(("A", 1))}, "must be a string"),
        ({"memory": 0.5}, "must be a whole number"),
        ({"user": b"hunter2"}, r"containers\[0\].user is a bytes"),
    ],
)
def test_the_helper_raises_while_the_image_is_unknown(monitor, fields, words):
    monitor()
    with pytest.raises(DefinitionError, match=words) as raised:
        container_definitions([web(image=aws.ecr.Repository("r").repository_url, **fields)])
    assert "hunter" not in str(raised.value)


def test_the_helper_looks_inside_known_outputs_while_the_image_is_unknown(monitor):
    monitor()
    image = aws.ecr.Repository("r").repository_url
    assert not wait(container_definitions([web(image=image)]).is_known())
    conflict = pulumi.Output.secret(env(("A", "1"), ("A", "2")))
    with pytest.raises(DefinitionError):
        wait(container_definitions([web(image=image, environment=conflict)]).future())
