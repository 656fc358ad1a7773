"""The provider's comparison."""

import copy
import random

import pytest

from policies.compare.resources import compare_resources, why_unreadable
from policies.compare.wording import stored_against_sent
from policies.model import Opaque
from policies.model.addresses import container_and_path

from ..generators import shaped
from ..helpers import BUILDS, env, found, rows, task, web


def differences(old, new):
    return [
        (*container_and_path(difference.address), difference.change)
        for difference in compare_resources(old, new).differences
    ]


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
        else:
            assert "container-schema" in dict(found(sent)), build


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
    assert sorted(container_and_path(noise.address)[1] for noise in compare_resources(old, new).forgiven) == [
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


@pytest.mark.parametrize(
    "name",
    [
        *("family", "cpu", "memory", "networkMode", "taskRoleArn", "executionRoleArn", "requiresCompatibilities"),
        *("ipcMode", "pidMode", "ephemeralStorage", "runtimePlatform", "placementConstraints", "proxyConfiguration"),
        *("inferenceAccelerators", "enableFaultInjection", "region"),
    ],
)
def test_each_replacing_input_counts_unless_it_is_ignored(name):
    stored = task(web(), **{name: "old"})
    assert differences(stored, task(web(), **{name: "new"})) == [(None, name, "changed")]
    assert differences(stored, task(web(), **{name: "new"}, ignore=[f"{name}.part"])) == []
    assert differences(task(web(), **{name: Opaque.HIDDEN}), stored) == []


def efs(**fields):
    return {"volumes": [{"name": "a", "efsVolumeConfiguration": {"fileSystemId": "fs-1", **fields}}]}


def docker(**fields):
    return {"volumes": [{"name": "a", "dockerVolumeConfiguration": {"autoprovision": True, **fields}}]}


@pytest.mark.parametrize(
    ("stored", "sent"),
    [
        (efs(rootDirectory="/"), efs()),
        (efs(transitEncryptionPort=0), efs()),
        (docker(driver="local", scope="task"), docker()),
        ({"volumes": [{"name": "a", "configureAtLaunch": True}]}, {"volumes": [{"name": "a"}]}),
        ({"enableFaultInjection": True}, {}),
        (
            {"proxyConfiguration": {"containerName": "a", "type": "APPMESH"}},
            {"proxyConfiguration": {"containerName": "a"}},
        ),
        (
            {"placementConstraints": [{"a": 1, "b": 2}, {"a": 2}]},
            {"placementConstraints": [{"a": 2}, {"b": 2, "a": 1}]},
        ),
        ({"inferenceAccelerators": [{"a": 1}, {"a": 2}]}, {"inferenceAccelerators": [{"a": 2}, {"a": 1}]}),
    ],
)
def test_what_the_provider_fills_in_or_sorts_is_no_difference(stored, sent):
    assert differences(task(web(), **stored), task(web(), **sent)) == []


@pytest.mark.parametrize(
    ("before", "first", "reorders"), [("6.24.9", "6.25.0", "containers"), ("6.22.9", "6.23.0", "secrets")]
)
def test_the_version_from_which_an_order_is_forgiven(before, first, reorders):
    def ordered(names, version):
        if reorders == "containers":
            return task(*(web(name=name) for name in names), version=version)
        return task(web(secrets=[{"name": name, "valueFrom": "arn"} for name in names]), version=version)

    assert len(differences(ordered("ab", before), ordered("ba", before))) == 1
    assert differences(ordered("ab", first), ordered("ba", first)) == []


def test_either_side_may_give_the_network_mode():
    stored, sent = (web(portMappings=[{"containerPort": 80, **port}]) for port in ({"hostPort": 80}, {}))
    assert differences(task(stored, networkMode="awsvpc"), task(sent)) == []
    assert differences(task(stored), task(sent, networkMode="awsvpc")) == [(None, "networkMode", "added")]


@pytest.mark.parametrize(
    ("stored", "sent", "words"),
    [
        ([web()], [web(), web(name="db")], ["the program sends this container; ECS did not store it"]),
        ([web(user="1")], [web(user="2")], ["`user` is not stored as the program sends it"]),
        (
            [web(environment=env(("A", "1")))],
            [web(environment=env(*[("A", "1")] * 3))],
            ["the program sends a repeat of `environment[A]`; ECS did not store it"] * 2,
        ),
    ],
)
def test_wording(stored, sent, words):
    differences = compare_resources(task(*stored), task(*sent)).differences
    assert [stored_against_sent(each, container_and_path(each.address)[1]) for each in differences] == words
