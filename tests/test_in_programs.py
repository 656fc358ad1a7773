"""`container_definitions`, `PolicyMonitor` and the rest of `testing`, as a user's own tests meet them."""

import asyncio
import json
import subprocess
import sys

import pulumi
import pulumi_aws as aws
import pytest

from policies import testing
from policies.program import DefinitionError, container_definitions

from .helpers import ROOT, env, found, task, web

FAULTY = json.dumps([web(environment=env(("A", None)))])


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs

    def call(self, args):
        return {}


@pytest.fixture
def monitor():
    """Starts a mocked preview on an event loop of its own."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)

    def start(**options):
        made = testing.PolicyMonitor(Mocks(), **options)
        pulumi.runtime.settings.set_root_resource(None)
        pulumi.runtime.set_mocks(made.mocks, monitor=made, preview=True)
        return made

    yield start
    loop.run_until_complete(asyncio.gather(*asyncio.all_tasks(loop), asyncio.sleep(0), return_exceptions=True))
    loop.close()


def wait(awaitable):
    return asyncio.get_event_loop().run_until_complete(awaitable)


def register(name, text, opts=None, **inputs):
    return aws.ecs.TaskDefinition(name, family=name, container_definitions=text, opts=opts, **inputs)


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
    assert found(task(text=text, networkMode="host")) == [("env-value-empty", "environment[1].value")]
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


def test_the_monitor_sees_options_secrets_unknowns_and_versions(monitor):
    watching = monitor(block=False)
    register("secret", pulumi.Output.secret(FAULTY))
    register("ignored", FAULTY, pulumi.ResourceOptions(ignore_changes=["container_definitions"]))
    register("unknown", aws.ecr.Repository("r").repository_url)
    old = aws.Provider("old", opts=pulumi.ResourceOptions(version="6.40.0"))
    register("old", json.dumps([web(healthCheck={"command": ["CMD"]})]), pulumi.ResourceOptions(provider=old))
    findings = watching.findings()
    assert [(finding.resource.rpartition("::")[2], finding.policy) for finding in findings] == [
        ("old", "health-check-defaults"),
        ("secret", "env-value-missing"),
        ("unknown", "definition-known"),
    ]
    assert "On pulumi-aws 6.40.0" in findings[0].message


def test_a_mandatory_finding_fails_an_existing_test(monitor):
    monitor()

    @pulumi.runtime.test
    def users_test():
        return register("api", FAULTY).family

    with pytest.raises(AssertionError, match="env-value-missing"):
        users_test()


def test_the_monitor_fails_loudly_on_awsx(monitor):
    watching = monitor(block=False)
    pulumi.ComponentResource("awsx:ecs:FargateService", "api", {}, None, True)
    with pytest.raises(AssertionError, match="mocks never create the children"):
        watching.findings()


def test_mock_inputs_are_as_the_engine_sends_them():
    mock = testing.task_definition([web()], ephemeral_storage={"size_in_gib": 21}, tags={"a_b": "c"}, cpu=None)
    inputs = testing.remediate(mock)
    assert repr((inputs["ephemeralStorage"], inputs["tags"])) == "({'sizeInGib': 21.0}, {'a_b': 'c'})"
    assert "cpu" not in inputs


def test_mistakes_in_a_test_are_errors():
    with pytest.raises(ValueError, match="there is no policy"):
        testing.check(testing.service(), config={"nope": "advisory"})
    with pytest.raises(ValueError, match="provider_version"):
        testing.service(provider_version="latest")


def test_the_examples_pass():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "."]
    done = subprocess.run(command, cwd=ROOT / "examples" / "unit-tests", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
