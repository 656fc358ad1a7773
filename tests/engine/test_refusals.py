"""Each update that `why` warns of fails on the stand-in ECS, and its neighbour succeeds. They share one stack."""

import json

from standin.account import Account

from .programs import program

SOURCE = """
import os
def edit(old, new):
    return new if "EDITED" in os.environ else old

def port(name, protocol):
    return task(name, [web(portMappings=[dict(name="web", containerPort=80, appProtocol=protocol)])])

steady, released = port("steady", None), task("released", [web(image=edit("web:1", "web:2"))])
added, changed = port("added", edit(None, "http")), port("changed", edit("http", "grpc"))

def service(name, definition=steady, controller="ECS", ignore=(), **inputs):
    aws.ecs.Service(name, task_definition=definition and definition.arn, deployment_controller=dict(type=controller),
        opts=ResourceOptions(ignore_changes=list(ignore)), **inputs)

network = dict(network_configuration=dict(subnets=edit(["a"], ["a", "b"])))
balancer = dict(load_balancers=[dict(container_name="web", container_port=80, target_group_arn=edit("a", "b"))])
platform = dict(platform_version=edit("1.3.0", "1.4.0"))
count = dict(desired_count=edit(1, 2))
for name, inputs in dict(network=network, balancer=balancer, platform=platform, count=count).items():
    service(f"codedeploy-{name}", controller="CODE_DEPLOY", **inputs)
    service(f"external-{name}", None, "EXTERNAL", **inputs)
service("codedeploy-revision", released, "CODE_DEPLOY")
service("codedeploy-ignored", released, "CODE_DEPLOY", ["task_definition"], **count)
service("external-revision", edit(None, steady), "EXTERNAL")

forced = dict(controller="CODE_DEPLOY", force_new_deployment=True)
service("forced-count", **forced, **count)
service("forced-tags", **forced, tags=dict(team=edit("a", "b")), force_delete=edit(False, True))

published = dict(port_name="web", client_alias=[dict(port=80)])
publishes = dict(service_connect_configuration=dict(enabled=True, services=[published]))
service("protocol-added", added, **publishes)
service("protocol-changed", changed, **publishes)
service("protocol-unpublished", added, service_connect_configuration=dict(enabled=True))
service("protocol-without-connect", added)

lowered = dict(deployment_maximum_percent=edit(200, 100), deployment_minimum_healthy_percent=0)
service("rebalanced", **lowered)
service("rebalancing-off", **lowered, availability_zone_rebalancing=edit(None, "DISABLED"))
service("untouched")
"""
REFUSED = [
    *("codedeploy-network", "codedeploy-balancer", "codedeploy-platform", "codedeploy-revision", "forced-count"),
    *("external-network", "external-balancer", "external-platform", "external-revision"),
    *("protocol-added", "protocol-changed", "rebalanced"),
]
ACCEPTED = [
    *("codedeploy-count", "codedeploy-ignored", "forced-tags", "external-count"),
    *("protocol-unpublished", "protocol-without-connect", "rebalancing-off"),
]


def test_a_warned_update_fails_and_its_neighbour_succeeds(stack):
    account = Account(stack.folder)
    stack.write_program(program(SOURCE))
    first = stack.up(pack=None)
    assert first.exit_code == 0, first.display
    account.take_journal()

    stack.env["EDITED"] = "1"
    why = stack.guard("why", "--format=json", "--fail-on=refused")
    update = stack.up("--continue-on-error", pack=None)

    journal = account.take_journal()
    refused = [each["subject"] for each in journal if each["event"] == "refused update"]
    updated = [each["subject"] for each in journal if each["event"] == "updated service"]
    assert sorted(refused) == sorted(REFUSED), update.display
    assert sorted(updated) == sorted(ACCEPTED), update.display
    assert update.exit_code != 0

    assert why.returncode == 1, why.stderr
    warned = [
        service["resource"].rpartition("::")[2]
        for service in json.loads(why.stdout)["services"]
        if any(warning["kind"] == "refused" for warning in service["warnings"])
    ]
    assert sorted(warned) == sorted(REFUSED)
