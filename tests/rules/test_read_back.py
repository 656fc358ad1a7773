"""`read-back`."""

import pytest

from policies.model import Opaque

from ..helpers import found, message, task, web


def test_read_back_names_the_container_and_field_without_the_value():
    resource = task(web(), outputs=task(web(user="hunter2", cpu=0)).inputs)
    assert found(resource, config={"all": "disabled", "read-back": "advisory"}) == [("read-back", "user")]
    assert message(resource).startswith('container "web": ECS stored `user`; the program does not send it.')
    assert "hunter2" not in message(resource)


@pytest.mark.parametrize(
    "resource",
    [
        task(web(), outputs=task(web(cpu=0, essential=True, mountPoints=[])).inputs),
        task(web(), outputs={"containerDefinitions": Opaque.UNKNOWN}),
        task(web(), outputs={}),
        task(web(), outputs=task(web(user="0")).inputs, ignore=["containerDefinitions"]),
    ],
)
def test_read_back_is_silent(resource):
    assert found(resource) == []
