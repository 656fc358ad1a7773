"""The provider's comparison, and `read-back`."""

import copy
import random

import pytest

from policies.model import Opaque
from policies.model.comparison import compare_tasks, locate, why_unreadable

from .generators import shaped
from .helpers import BUILDS, env, found, message, rows, task, web


def differences(old, new):
    return [(*locate(difference), difference.change) for difference in compare_tasks(old, new).differences]


@pytest.mark.parametrize("row", rows("provider-pairs"))
def test_agrees_with_every_measured_build(row):
    inputs = {"networkMode": row["networkMode"], **row.get("task", {})}
    for build, version in BUILDS.items():
        verdict = row["results"][build]
        if row["id"] == "healthCheck-timeout-added" and build in ("5.58.0", "5.62.0"):
            verdict = "clean"  # Pulumi patched this before upstream did
        sent = task(*row["sent"], version=version, **inputs)
        stored = task(*row["returned"], version=version, **inputs | row.get("returnedTask", {}))
        if verdict in ("clean", "diff"):
            assert not why_unreadable(sent), build
            assert ("diff" if differences(stored, sent) else "clean") == verdict, build


@pytest.mark.parametrize("version", ["6.18.0", "6.49.1", "7.31.0"])
def test_reflexive_symmetric_and_blind_to_the_order_of_the_environment(version):
    rng, opposite, unequal = random.Random(version), {"added": "removed", "removed": "added", "changed": "changed"}, 0
    for _ in range(100):
        options = {"version": version, "networkMode": rng.choice(["awsvpc", "host"])}
        first = shaped(rng, noise=0)
        for container in first:
            container["environment"] = env(*((f"V{n}", rng.choice("ab")) for n in range(rng.randrange(30))))
        second = copy.deepcopy(first)
        for container in second:
            rng.shuffle(container["environment"])
        one = task(*first, **options)
        assert differences(one, one) == differences(one, task(*second, **options)) == []

        second[0] |= {key: value for key, value in shaped(rng, noise=0)[0].items() if rng.random() < 0.3}
        other = task(*second, **options)
        forward = differences(one, other)
        backward = [(container, path, opposite[change]) for container, path, change in differences(other, one)]
        assert sorted(forward, key=str) == sorted(backward, key=str)
        unequal += bool(forward)
    assert unequal > 50


def test_one_removed_variable_is_one_difference():
    variables = env(*((f"V{number}", "x") for number in range(30)))
    old = task(web(name="proxy"), web(environment=variables, cpu=0, essential=True))
    new = task(web(environment=variables[:0:-1]), web(name="proxy"))
    assert differences(old, new) == [("web", "environment[V0]", "removed")]
    assert sorted(locate(noise)[1] for noise in compare_tasks(old, new).forgiven) == [
        "containerDefinitions",
        "cpu",
        "environment",
        "essential",
    ]


@pytest.mark.parametrize(
    ("old", "new", "path", "change"),
    [
        ({"essential": False}, {"essential": True}, "essential", "changed"),
        ({}, {"environment": env(("A", "1"))}, "environment[A]", "added"),
        ({"environment": env(("A", "1"))}, {"environment": env(("A", "2"))}, "environment[A].value", "changed"),
        ({"command": ["a", "b"]}, {"command": ["b"]}, "command", "changed"),
        ({"dockerLabels": {"a.b": "1"}}, {"dockerLabels": {}}, 'dockerLabels["a.b"]', "removed"),
        (
            {"portMappings": [{"containerPort": 80, "hostPort": 80}]},
            {"portMappings": [{}, {"containerPort": 81}]},
            "portMappings[0].containerPort",
            "changed",
        ),
    ],
)
def test_paths_and_changes(old, new, path, change):
    assert differences(*(task(web(**fields), networkMode="awsvpc") for fields in (old, new))) == [("web", path, change)]


def test_a_changed_container_port_does_not_excuse_a_host_port_that_stays():
    def mapped(port):
        return task(web(portMappings=[{"containerPort": port, "hostPort": 80}]), networkMode="awsvpc")

    assert differences(mapped(80), mapped(81)) == [("web", "portMappings[0].containerPort", "changed")]


@pytest.mark.parametrize(
    ("stored", "sent", "expected"),
    [
        ({"cpu": "256", "ipcMode": "", "volumes": [], "runtimePlatform": None}, {"cpu": 256.0}, []),
        ({"networkMode": "bridge", "region": "us-east-1", "tags": {"a": "b"}}, {}, []),
        ({"requiresCompatibilities": ["EC2", "FARGATE"]}, {"requiresCompatibilities": ["FARGATE", "EC2"]}, []),
        (
            {"volumes": [{"name": "a", "hostPath": ""}, {"name": "b", "dockerVolumeConfiguration": {"scope": "task"}}]},
            {"volumes": [{"name": "b", "dockerVolumeConfiguration": {}}, {"name": "a", "__defaults": ["x"]}]},
            [],
        ),
        ({"cpu": "1024"}, {"cpu": "1 vCPU"}, [(None, "cpu", "changed")]),
        ({"cpu": "1024"}, {"cpu": Opaque.HIDDEN}, []),
        ({"runtimePlatform": {"cpuArchitecture": "ARM64"}}, {}, [(None, "runtimePlatform", "removed")]),
        ({"volumes": [{"name": "a"}]}, {"volumes": [{"name": "b"}, {"name": "a"}]}, [(None, "volumes[b]", "added")]),
    ],
)
def test_the_tasks_own_inputs(stored, sent, expected):
    assert differences(task(web(), **stored), task(web(), **sent)) == expected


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
