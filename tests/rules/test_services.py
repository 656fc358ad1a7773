"""The policies on services."""

import pytest

from policies.model import SCALING_TARGET, SERVICE
from policies.testing import UNKNOWN, resource, service

from ..helpers import found, message
from ..pulumi_files import export, state

ARN = "arn:aws:ecs:us-east-1:123456789012:"
BLUE_GREEN = {"deployment_controller": {"type": "CODE_DEPLOY"}, "load_balancers": [{"target_group_arn": "blue"}] * 2}
EXTERNAL = {"deployment_controller": {"type": "EXTERNAL"}}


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
        ([], '`ignoreChanges: ["taskDefinition", "loadBalancers"]`'),
        (["tags", "taskDefinition"], 'add `"loadBalancers"` to the `ignoreChanges` of the service'),
        (["taskDefinition", "loadBalancers[0]"], 'add `"loadBalancers"` to'),
    ],
)
def test_code_deploy_is_told_what_is_missing(ignored, option):
    assert option in message(service(**BLUE_GREEN, ignore_changes=ignored))


def test_the_latest_platform_matters_only_under_code_deploy():
    cured = {**BLUE_GREEN, "ignore_changes": ["taskDefinition", "loadBalancers"]}
    assert found(service(**cured, platform_version="LATEST")) == [("service-external-deploys", "platformVersion")]
    assert found(service(**cured, platform_version="1.4.0"), service(platform_version="LATEST")) == []


def test_an_external_controller():
    assert found(service(**EXTERNAL, task_definition="api")) == [("service-errors", "taskDefinition")]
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
    assert bool(found(api, target(resource_id).with_program(dependencies={"resourceId": (api.urn,)}))) == fires


def test_check_reads_services_from_an_export(cli):
    stack = export(
        state({"taskDefinition": "api"}, {"name": "api-1a2b", "cluster": f"{ARN}cluster/shop"}, type_=SERVICE),
        state({"serviceNamespace": "ecs", "resourceId": "service/shop/api-1a2b"}, type_=SCALING_TARGET),
        state({}, type_="awsx:ecs:FargateService", ignoreChanges=["desiredCount"]),
    )
    done = cli("check", "--format", "json", "s.json", files={"s.json": stack})
    policies = [finding["policy"] for finding in done.json["findings"]]
    assert (done.code, policies) == (0, ["service-revision", "service-autoscaling", "ignore-changes"])
