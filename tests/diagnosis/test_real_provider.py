"""Previews in the forms that were recorded with the real bridge, trimmed to what matters."""

import pytest

from policies.diagnosis.diagnose import diagnose
from policies.diagnosis.request import Request
from policies.model import SERVICE
from policies.model.resource_types import SECRET_VERSION
from policies.readers import Assumptions
from policies.readers.preview import read_digest
from policies.runner.config import parse_config

from ..helpers import web
from ..pulumi_files import PROVIDER, preview, values
from .previews import PLAIN, UNKNOWN_TEXT, arn, ask, change, service, task, with_fields
from .test_judge import LOG_GROUP, roots

EAST, WEST = {"region": "us-east-1"}, {"region": "us-west-2"}
SECRET = "arn:aws:secretsmanager:r:1:secret:db-AbCdEf"


def moved_west():
    definition = task(PLAIN | EAST, PLAIN | WEST)
    logs = change("logs", EAST, WEST, LOG_GROUP, operation="replace")
    return [logs, definition, service(definition, EAST, WEST) | {"op": "replace"}]


def ask_with_region(region, steps):
    document = read_digest("p", preview(*steps) | {"config": {"aws:region": region}}, Assumptions())
    return diagnose(document, Request(parse_config({}), pytest.fail))


def warnings_in(diagnosis):
    return [warning for outcome in diagnosis.services for warning in outcome.warnings]


def test_the_configs_region_has_one_root():
    assert roots(ask_with_region("us-west-2", moved_west())) == [("default_7_1_0", "region", "edit")]


def test_a_listed_providers_region_has_one_root():
    provider = change("default_7_1_0", EAST, WEST, "pulumi:providers:aws")
    assert provider["urn"] == PROVIDER
    assert roots(ask([provider, *moved_west()])) == [("default_7_1_0", "region", "edit")]


@pytest.mark.parametrize(
    ("region", "beside"), [("us-east-1", []), ("us-west-2", [change("other", WEST, WEST, SERVICE)])]
)
def test_a_resources_own_region_is_its_own_edit(region, beside):
    found = roots(ask_with_region(region, [*moved_west(), *beside]))
    assert found == [("api", "region", "edit"), ("svc", "region", "edit")]


def after_a_saved_refresh(**more):
    """The state holds revision 2, which something else registered. The service still runs revision 1."""
    tracking = {"trackLatest": True}
    definition = task(values(web(image="ci")) | tracking, PLAIN | tracking | more, stored={"arn": arn(2)})
    definition["diffReasons"] = ["containerDefinitions"]
    return [definition, service(definition)]


def test_a_tracked_revision_that_a_refresh_saved_is_no_edit():
    steps = after_a_saved_refresh()
    diagnosis = ask(steps, rewritten={each["urn"] for each in steps})
    assert roots(diagnosis) == [("api", "image", None)]
    assert warnings_in(diagnosis) == []


def test_the_lost_defaults_show_a_saved_refresh_without_the_history():
    assert roots(ask(after_a_saved_refresh(__defaults=[]))) == [("api", "image", None)]


def test_without_a_saved_refresh_a_tracked_image_is_edited():
    assert roots(ask(after_a_saved_refresh())) == [("api", "image", "edit")]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [(SECRET, ["if it is not redeployed, it keeps"]), (f"{SECRET}:::version-1", [])],
)
def test_a_service_that_may_be_redeployed_may_keep_the_old_secret(reference, expected):
    old, new = ({"secretId": SECRET, "secretString": each} for each in "12")
    version = change("db", old, new, SECRET_VERSION, {"arn": SECRET, "versionId": "version-1"}, "replace")
    definition = task(values(web(secrets=[{"name": "DB", "valueFrom": reference}])), UNKNOWN_TEXT, version)
    found = warnings_in(ask([version, definition, service(definition)]))
    assert [each.brief.partition(" the old value")[0] for each in found] == expected


@pytest.mark.parametrize("marks", [{}, {"importID": "main/svc"}])
def test_an_imported_service_settles_by_itself(marks):
    definition = task(PLAIN, PLAIN)
    imported = with_fields(service(definition, {"taskDefinition": "api:1"}), marks)
    [cause] = ask([definition, imported]).related[0].causes
    assert (cause.verdict.name, cause.fix) == ("set for the first time", None)
