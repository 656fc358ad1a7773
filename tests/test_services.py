"""Services, `ignoreChanges` and awsx."""

from dataclasses import replace

import pytest

from policies.model import SCALING_TARGET, SERVICE
from policies.testing import UNKNOWN, resource, service

from .helpers import env, found, message, task, web
from .pulumi_files import export, state

ARN = "arn:aws:ecs:us-east-1:123456789012:"
BLUE_GREEN = {"deployment_controller": {"type": "CODE_DEPLOY"}, "load_balancers": [{"target_group_arn": "blue"}] * 2}
EXTERNAL = {"deployment_controller": {"type": "EXTERNAL"}}


def child(mock, *parents):
    return replace(mock, urn=mock.urn.replace(mock.type, "$".join([*parents, mock.type])))


def target(resource_id, namespace="ecs"):
    return resource(SCALING_TARGET, "scaling", service_namespace=namespace, resource_id=resource_id)


@pytest.mark.parametrize("reference", ["api", f"{ARN}task-definition/api", f"{ARN}task-definition/7"])
def test_a_task_definition_without_a_revision(reference):
    assert found(service(task_definition=reference)) == [("service-revision", "taskDefinition")]
    assert found(service(task_definition=reference, ignore_changes=["task_definition"])) == []


@pytest.mark.parametrize("reference", ["api:7", f"{ARN}task-definition/api:7", UNKNOWN, "[secret]", None, ""])
def test_a_revision_or_an_unknown_is_clean(reference):
    assert found(service(task_definition=reference, force_new_deployment=True)) == []


@pytest.mark.parametrize(
    "ignored",
    [
        ["taskDefinition", "loadBalancers"],
        ["task_definition", "load_balancers"],
        ["*"],
        ['["taskDefinition"]', "loadBalancers[*]"],
        ["taskDefinition", "loadBalancers[*].targetGroupArn"],
        ["taskDefinition", "loadBalancers[0].targetGroupArn", "loadBalancers[1]"],
    ],
)
def test_code_deploy_is_cured_however_it_is_spelt(ignored):
    assert found(service(**BLUE_GREEN, ignore_changes=ignored)) == []


@pytest.mark.parametrize(
    ("ignored", "option"),
    [
        ([], '["taskDefinition", "loadBalancers"]'),
        (["tags", "taskDefinition"], '["loadBalancers", "tags", "taskDefinition"]'),
        (["taskDefinition", "loadBalancers[0]"], '["loadBalancers", "taskDefinition", "loadBalancers[0]"]'),
    ],
)
def test_code_deploy_is_given_the_whole_option(ignored, option):
    assert f"`ignoreChanges: {option}`" in message(service(**BLUE_GREEN, ignore_changes=ignored))


def test_the_latest_platform_matters_only_under_code_deploy():
    cured = {**BLUE_GREEN, "ignore_changes": ["taskDefinition", "loadBalancers"]}
    assert found(service(**cured, platform_version="LATEST")) == [("service-external-deploys", "platformVersion")]
    assert found(service(**cured, platform_version="1.4.0"), service(platform_version="LATEST")) == []


def test_an_external_controller():
    assert found(service(**EXTERNAL, task_definition="api")) == [("service-external-deploys", "taskDefinition")]
    assert found(service(**EXTERNAL, load_balancers=[]), service(deployment_controller=UNKNOWN)) == []


@pytest.mark.parametrize(
    ("cluster", "scaled", "fires"),
    [
        ("shop", target("service/shop/api"), True),
        (f"{ARN}cluster/shop", target("service/shop/api"), True),
        (None, target("service/default/api"), True),
        ("shop", target("service/other/api"), False),
        ("shop", target("service/shop/api-2"), False),
        ("shop", target("service/shop/api", "lambda"), False),
        ("shop", target(UNKNOWN), False),
        (UNKNOWN, target("service/shop/api"), False),
    ],
)
def test_a_target_is_matched_by_its_id(cluster, scaled, fires):
    assert found(service(name="api", cluster=cluster), scaled) == [("service-autoscaling", "desiredCount")] * fires
    assert found(service(name="api", cluster=cluster, ignore_changes=["desired_count"]), scaled) == []


@pytest.mark.parametrize(("resource_id", "fires"), [(UNKNOWN, True), ("service/default/api-worker", False)])
def test_an_unknown_id_is_matched_by_what_it_is_built_from(resource_id, fires):
    api = service(name="api", desired_count=2)
    assert bool(found(api, replace(target(resource_id), dependencies={"resourceId": (api.urn,)}))) == fires


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("containerDefinitions[0].image", "does nothing"),
        ("container_definitions[0].image", "does nothing"),
        ("containerDefinitions[*].image", "The update fails"),
    ],
)
def test_a_path_into_the_text(path, words):
    assert words in message(task(web(), ignore=[path]))
    assert found(task(web(), ignore=["containerDefinitions", "volumes[0].name"])) == []


@pytest.mark.parametrize(
    ("component", "ignored", "cure"),
    [
        ("awsx:ecs:FargateService", "desiredCount", 'Service` child `ignoreChanges: ["desiredCount"]`'),
        ("awsx:ecs:EC2Service", "taskDefinitionArgs.container", 'TaskDefinition` child `ignoreChanges: ["containerD'),
        ("awsx:ecs:EC2TaskDefinition", "cpu", 'TaskDefinition` child `ignoreChanges: ["cpu"]`'),
        ("awsx:x:ecs:FargateService", "containerDefinitions", "TaskDefinition` child"),
        ("awsx:x:ecs:FargateTaskDefinition", "cpu", "TaskDefinition` child"),
    ],
)
def test_ignore_changes_on_a_component(component, ignored, cure):
    assert cure in message(resource(component, "api", ignore_changes=[ignored]))
    assert found(resource(component, "api")) == []


def test_a_classic_service_does_pass_the_option_to_its_service():
    assert found(resource("awsx:x:ecs:FargateService", "api", ignore_changes=["desiredCount"])) == []


def test_a_fix_is_given_in_terms_of_the_component():
    faulty = task(web(environment=env(("A", None)), restartPolicy={"enabled": True}), version="6.40.0")
    said = message(child(faulty, "my:App", "awsx:ecs:FargateService", "awsx:ecs:FargateTaskDefinition"))
    assert "Fix: in awsx's `taskDefinitionArgs`: leave the entry out" in said
    assert "upgrade awsx" in said
    assert "in awsx's arguments" in message(child(faulty, "awsx:ecs:EC2TaskDefinition"))
    assert "awsx" not in message(child(faulty, "awsx:ecs:FargateService", "my:App"))
    assert "`transforms`" in message(child(service(**BLUE_GREEN), "awsx:ecs:FargateService"))
    assert "give the awsx component the" in message(child(service(**BLUE_GREEN), "awsx:x:ecs:FargateService"))


def test_check_reads_services_from_an_export(cli):
    stack = export(
        state({"taskDefinition": "api"}, {"name": "api-1a2b", "cluster": f"{ARN}cluster/shop"}, type_=SERVICE),
        state({"serviceNamespace": "ecs", "resourceId": "service/shop/api-1a2b"}, type_=SCALING_TARGET),
        state({}, type_="awsx:ecs:FargateService", ignoreChanges=["desiredCount"]),
    )
    done = cli("check", "--format", "json", "s.json", files={"s.json": stack})
    policies = [finding["policy"] for finding in done.json["findings"]]
    assert (done.code, policies) == (0, ["service-revision", "service-autoscaling", "ignore-changes"])
