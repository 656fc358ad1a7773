"""`force-new-deployment`."""

from dataclasses import replace

import pytest

from policies.jsontext.placeholders import IN_TEMPLATES
from policies.model import SERVICE, Opaque
from policies.rulekit.samples import sample

from ..helpers import child, found, message, task, web

UNKNOWN = Opaque.UNKNOWN
LATEST = task(web(image="acme/web:latest"))
AWSX = "awsx:ecs:FargateService"
IN_AWSX = child(LATEST, AWSX, "awsx:ecs:FargateTaskDefinition")
RELEASE = web(image="acme/web:1.2")
DIGEST = f"sha256:{'a' * 64}"


def stack(definition=LATEST, ignore=(), **inputs):
    """As in a first preview, where only the dependency links the two."""
    service = sample(SERVICE, {"taskDefinition": UNKNOWN, "forceNewDeployment": True, **inputs}, *ignore)
    return service.with_program(dependencies={"taskDefinition": (definition.urn,)}), definition


def beside(image, **fields):
    return web(name="side", image=image, **fields)


def flagged(resources):
    return [path for policy, path in found(*resources) if policy == "force-new-deployment"]


FLAGGED = {
    "latest": stack(),
    "no tag": stack(task(web(image="acme/web"))),
    "a registry's port and no tag": stack(task(web(image="host:5000/web"))),
    "a registry's port and latest": stack(task(web(image="host:5000/web:latest"))),
    "a pinned sidecar": stack(task(beside("envoy:1.30"), web())),
    "empty inputs": stack(triggers={}, capacityProviderStrategies=[]),
    "the default controller": stack(deploymentController={"type": "ECS"}),
    "an ignored count": stack(ignore=["desiredCount"]),
    "awsx": (child(stack(IN_AWSX)[0], AWSX), IN_AWSX),
}
QUIET = {
    "no flag": stack(forceNewDeployment=False),
    "an unknown flag": stack(forceNewDeployment=UNKNOWN),
    "triggers": stack(triggers={"commit": "9fceb02"}),
    "unknown triggers": stack(triggers=UNKNOWN),
    "secret triggers": stack(triggers=Opaque.HIDDEN),
    "a strategy": stack(capacityProviderStrategies=[{"capacityProvider": "FARGATE", "weight": 1}]),
    "an ignored definition": stack(ignore=["taskDefinition"]),
    "ignored containers": stack(task(web(), ignore=["containerDefinitions"])),
    "a replacement trigger": stack(LATEST.with_program(replacement_trigger="9fceb02")),
    "CodeDeploy": stack(deploymentController={"type": "CODE_DEPLOY"}),
    "an unknown controller": stack(deploymentController=UNKNOWN),
    "a bare family": stack(taskDefinition="api"),
    "a definition elsewhere": stack()[:1],
    "an unknown definition": stack(task(text=UNKNOWN)),
    "a secret definition": stack(task(text=Opaque.HIDDEN)),
    "a release": stack(task(RELEASE)),
    "a tag that ends in latest": stack(task(web(image="acme/web:v2-latest"))),
    "a registry's port and a release": stack(task(web(image="host:5000/web:1.2"))),
    "latest with a digest": stack(task(web(image=f"acme/web:latest@{DIGEST}"))),
    "another container's digest": stack(task(web(), beside(f"acme/side@{DIGEST}"))),
    "another container's unknown image": stack(task(web(), beside("${IMAGE}")).with_placeholders(IN_TEMPLATES)),
    "an agent on latest": stack(task(RELEASE, beside("public.ecr.aws/datadog/agent:latest"))),
    "an inessential container on latest": stack(task(RELEASE, beside("busybox", essential=False))),
    "a log router on latest": stack(task(RELEASE, beside("acme/logs", firelensConfiguration={"type": "fluentbit"}))),
}


@pytest.mark.parametrize("case", FLAGGED)
def test_the_flag_alone_deploys_nothing(case):
    assert flagged(FLAGGED[case]) == ["triggers"]


@pytest.mark.parametrize("case", QUIET)
def test_it_is_quiet(case):
    assert flagged(QUIET[case]) == []


def test_a_secret_definition_that_was_read_shows_neither_its_image_nor_an_unusual_name():
    definition = task(web(name="Zq81xT4kPw97LmV2", image="acme/hush"))
    text = message(*stack(replace(definition, secrets=frozenset({("containerDefinitions",)}))))
    assert "`forceNewDeployment` has no `triggers`" in text
    assert [word for word in ("hush", "Zq81xT4kPw97LmV2") if word in text] == []
