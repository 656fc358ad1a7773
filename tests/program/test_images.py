"""`live_images`."""

import json
from types import SimpleNamespace

import pulumi
import pytest
from pulumi_aws import ecs

from policies.program import LiveImageError, live_images

from ..helpers import web

FALLBACKS = {"web": "first", "sidecar": "new"}
# As builds 5.31.0 and 6.46.0 of the provider word them.
MISSING = "ClientException: Unable to describe task definition."
UNCLEAR = "reading ECS Task Definition (api): couldn't find resource"


@pytest.fixture
def lookup(monkeypatch):
    def answer(text=None, error=None):
        def get_task_definition(task_definition, opts):
            if error:
                raise Exception(error)
            return SimpleNamespace(container_definitions=text)

        monkeypatch.setattr(ecs, "get_task_definition", get_task_definition)

    return answer


@pytest.mark.parametrize("first", [False, True])
def test_a_live_image_wins_and_a_new_container_gets_its_fallback(lookup, monkeypatch, first):
    warnings = []
    monkeypatch.setattr(pulumi.log, "warn", warnings.append)
    lookup(json.dumps([web(name="gone"), web(image="live")]))
    assert live_images("api", FALLBACKS, first_deployment=first) == {"web": "live", "sidecar": "new"}
    assert len(warnings) == first


@pytest.mark.parametrize(("error", "first"), [(MISSING, False), (UNCLEAR, True)])
def test_the_first_deployment_gets_the_fallbacks(lookup, error, first):
    lookup(error=error)
    assert live_images("api", FALLBACKS, first_deployment=first) == FALLBACKS


@pytest.mark.parametrize(
    ("error", "first", "words"),
    [
        (UNCLEAR, False, "first_deployment=True"),
        ("AccessDeniedException", True, "AccessDeniedException"),
        ("connection reset", True, "connection reset"),
        (None, True, "does not return container definitions"),
    ],
)
def test_a_failed_lookup_never_does(lookup, error, first, words):
    lookup(error=error)
    with pytest.raises(LiveImageError, match=words):
        live_images("api", FALLBACKS, first_deployment=first)
