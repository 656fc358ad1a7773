"""The internal command `mocks`, which the npm package calls."""

import io
import json

import pytest

from policies.cli.main import main
from policies.jsontext.placeholders import HOOKS_PLACEHOLDER, PLACEHOLDER
from policies.model import SERVICE, TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING

from ..helpers import env, web

FARGATE_TASK = "awsx:ecs:FargateTaskDefinition"
NO_VALUE = {"image": "nginx", "environment": [{"name": "A"}]}


def urn(type_):
    return f"urn:pulumi:stack::project::{type_}::api"


def state(type_, **inputs):
    return {"urn": urn(type_), "inputs": inputs}


def task(text):
    encoded = text if isinstance(text, str) else json.dumps([text])
    return state(TASK_DEFINITION, family="api", executionRoleArn=PLACEHOLDER, containerDefinitions=encoded)


@pytest.fixture
def ask(monkeypatch, capsys):
    def run(*resources, **more):
        request = json.dumps({"resources": resources, "preview": False, **more}).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(request), encoding="utf-8"))
        main(["mocks"])
        output, errors = capsys.readouterr()
        assert output, errors
        return json.loads(output) | {"stderr": errors}

    return run


def found(answer):
    return [(each["policy"], each["path"]) for each in answer["findings"]]


@pytest.mark.parametrize("launch", ["Fargate", "EC2"])
@pytest.mark.parametrize("kind", ["Service", "TaskDefinition"])
def test_a_fault_in_awsx_arguments_is_reported_under_the_component(ask, launch, kind):
    arguments = {"containers": {"web": {**NO_VALUE, "memory": 128.0}}}
    component = state(
        f"awsx:ecs:{launch}{kind}", **{"taskDefinitionArgs": arguments} if kind == "Service" else arguments
    )
    answer = ask(component)
    [finding] = answer["findings"]
    assert (finding["policy"], finding["resource"], finding["container"]) == (
        "env-value-missing",
        component["urn"],
        "web",
    )
    assert finding["fix"].startswith("in awsx's ")
    assert [each["resource"] for each in answer["resources"]] == [component["urn"]]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"image": UNKNOWN_STRING, "name": UNKNOWN_STRING, "memory": UNKNOWN_STRING, "environment": UNKNOWN_STRING},
        {"secrets": [{"name": "A", "valueFrom": HOOKS_PLACEHOLDER}], "memory": 4096},
        {"portMappings": [{"targetGroup": {"urn": "any"}}, {"containerPort": 81, "targetGroup": UNKNOWN_STRING}]},
        {"portMappings": [{"hostPort": 80}, UNKNOWN_STRING]},
    ],
)
def test_what_awsx_fills_in_is_no_fault(ask, fields):
    assert found(ask(state(FARGATE_TASK, container={"image": "nginx", **fields}))) == []


def test_awsx_fills_in_no_memory_on_ec2(ask):
    answer = ask(state("awsx:ecs:EC2TaskDefinition", container={"image": "nginx"}))
    assert found(answer) == [("registration-errors", "memory")]


@pytest.mark.parametrize("arguments", [UNKNOWN_STRING, {"container": PLACEHOLDER}, {"containers": {"a": PLACEHOLDER}}])
def test_an_unknown_container_is_not_called_clean(ask, arguments):
    answer = ask(state("awsx:ecs:FargateService", taskDefinitionArgs=arguments))
    assert found(answer) == [("definition-known", "containerDefinitions")]


def test_an_awsx_service_may_refer_to_a_task_definition(ask):
    answer = ask(state("awsx:ecs:FargateService", taskDefinition="api:1"))
    assert (answer["findings"], answer["unchecked"], answer["stderr"]) == ([], [], "")


def test_a_service_may_use_the_task_definition_of_a_component(ask):
    service = state(SERVICE, taskDefinition=PLACEHOLDER) | {
        "propertyDependencies": {"taskDefinition": [urn(FARGATE_TASK)]}
    }
    answer = ask(state(FARGATE_TASK, container={"image": "nginx"}), service)
    assert (answer["findings"], answer["unchecked"]) == ([], [])


def test_a_component_without_containers_is_warned_of(ask):
    assert "exactly one of `container` and `containers`" in ask(state(FARGATE_TASK))["stderr"]


def test_an_exemption_by_name_covers_a_component(ask):
    config = {"env-value-missing": {"exempt": [{"resource": "api", "reason": "accepted"}]}}
    assert found(ask(state(FARGATE_TASK, container=NO_VALUE), config=config)) == []


def test_a_placeholder_is_unknown_outside_a_preview(ask):
    answer = ask(task(web(environment=env(("A", PLACEHOLDER), ("B", None)))))
    assert found(answer) == [("env-value-missing", "environment[1].value")]


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"environment": env(("A", None))}, "environment[0].value"),
        ({"environment": env(("A", ""))}, "environment[0].value"),
        ({"environment": [{"name": "A"}]}, "environment[0].value"),
        ({"secrets": [{"name": "A"}]}, "secrets[0].valueFrom"),
        ({"image": None}, "image"),
        ({"portMappings": [{}]}, "portMappings[0].containerPort"),
        (
            {"logConfiguration": {"logDriver": "awslogs", "options": {"awslogs-region": "eu-west-1"}}},
            "logConfiguration.options.awslogs-group",
        ),
    ],
)
def test_a_null_from_a_callback_is_reported_as_not_checked(ask, fields, path):
    answer = ask(task(web(**fields)), nullsUnchecked=[urn(TASK_DEFINITION)], config={"all": "mandatory"})
    assert found(answer) == [("definition-known", path)]
    assert answer["findings"][0]["level"] == "advisory"
    assert answer["findings"][0]["fix"] == "return that output from the mocks"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (web(environmentFiles=[{"type": "s3", "value": "undefined/a.env"}], command=["echo None >/dev/null"]), []),
        (web(environment=env(("A", 1))), [("container-schema", "environment[0].value")]),
        (web(environment=[{"name": "A", "valueFrom": "a"}]), [("env-value-missing", "environment[0].value")]),
        ('[{"name": "web", "memory": undefined}]', [("definition-known", "containerDefinitions")]),
        ("[{", [("container-schema", "containerDefinitions")]),
    ],
)
def test_the_rest_of_a_callbacks_text_is_checked(ask, text, expected):
    assert found(ask(task(text), nullsUnchecked=[urn(TASK_DEFINITION)])) == expected


def test_nulls_may_be_unchecked_in_a_component(ask):
    answer = ask(state(FARGATE_TASK, container=NO_VALUE), nullsUnchecked=[urn(FARGATE_TASK)])
    assert found(answer) == [("definition-known", "environment[0].value")]
