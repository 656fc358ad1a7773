"""Why a service, or a resource around it, changes."""

import pytest

from policies.model import SERVICE
from policies.model.opaque import UNKNOWN_STRING
from policies.model.resource_types import CLOUD_MAP_SERVICE

from ..helpers import INPUTS, web
from ..pulumi_files import preview, state, step, values

TASK = state(values(web()))
EDITED = step("replace", TASK, state(values(web(image="new"))))
USES_TASK = {"propertyDependencies": {"taskDefinition": [TASK["urn"]]}}


def service(inputs, outputs=None, **fields):
    return state(inputs, outputs, name="svc", type_=SERVICE, **fields)


@pytest.fixture
def explain(cli):
    return lambda content, *options: cli("explain", "in.json", *options, files={"in.json": content})


def related(run):
    return [
        (found["path"], found["origin"], found["policy"])
        for entry in run.json["related"]
        for found in entry["differences"]
    ]


def test_each_property_has_its_own_origin(explain):
    sent = {"desiredCount": 2, "iamRole": "a/b", "cluster": "c", "triggers": {"at": "1768469400"}, "launchType": "EC2"}
    stored = sent | {"iamRole": "b"}
    new = sent | {"cluster": "arn:cluster/c", "triggers": {"at": "1768561327"}, "taskDefinition": UNKNOWN_STRING}
    steps = [
        step("refresh", service(sent, stored, modified="2026-01-15T09:30:04Z"), service(sent, stored)),
        step(
            "replace",
            service(sent, stored | {"desiredCount": 5}),
            service(new, **USES_TASK),
            *sorted(new.keys() - {"launchType"}),
        ),
    ]
    assert related(explain(preview(EDITED, *steps), "--format=json")) == [
        ("cluster", "edit", None),
        ("desiredCount", "drift", None),
        ("iamRole", "perpetual", None),
        ("taskDefinition", "follows", None),
        ("triggers", "perpetual", "changing-values"),
    ]
    assert "only respelt" in explain(preview(*steps)).out


def test_a_policy_gives_the_fix_and_only_fail_on_fails(explain):
    cloud_map = state({"healthCheckCustomConfig": {}}, {"arn": "arn"}, type_=CLOUD_MAP_SERVICE)
    file = preview(step("replace", cloud_map, cloud_map, "healthCheckCustomConfig"))
    run = explain(file, "--format=json")
    assert (run.code, related(run)) == (0, [("healthCheckCustomConfig", "perpetual", "cloud-map-health-check")])
    assert [explain(file, "--fail-on", words).code for words in ("perpetual,drift", "edit", "sometimes")] == [1, 0, 2]


def test_a_service_that_only_follows_takes_one_row(explain):
    follower = step(
        "update",
        service({"taskDefinition": "api:1"}),
        service({"taskDefinition": UNKNOWN_STRING}, **USES_TASK),
        "taskDefinition",
    )
    row = explain(preview(follower, EDITED)).out.splitlines()[2]
    assert row == "  svc   redeployed   web: image from another repository"


def test_detailed_paths_are_used_and_no_value_is_printed(explain):
    update = step("update", service({"tags": {"a": "hunter1"}}), service({"tags": {"a": "hunter2"}}), "tags")
    run = explain(preview(update | {"detailedDiff": {"tags.a": {"kind": "update"}}}), "--format=json")
    assert (related(run), "hunter" in run.out) == ([("tags.a", "edit", None)], False)


def test_a_refresh_that_a_newer_cli_calls_an_update_is_no_change(explain):
    found = step("update", service({"desiredCount": 1}), service({"desiredCount": 5}, id="svc")) | {"detailedDiff": {}}
    assert related(explain(preview(step("refresh", TASK, TASK), found), "--format=json")) == []


def test_an_edit_that_the_service_ignores_will_not_be_deployed(explain):
    ignoring = service({"taskDefinition": "api:1"}, ignoreChanges=["taskDefinition"], **USES_TASK)
    assert "it does not get the new revision" in explain(preview(EDITED, step("same", ignoring, ignoring))).out
    assert "--show-sames" in explain(preview(EDITED) | {"changeSummary": {"same": 3}}).out
    assert "--show-sames" not in explain(preview(EDITED)).out


@pytest.mark.parametrize(
    ("name", "words", "code"),
    [
        ("edit", "perpetual", 0),
        ("perpetual", "perpetual", 1),
        ("edit", "edit", 1),
        ("unknown", "unchecked", 1),
        ("unknown", "drift", 0),
    ],
)
def test_fail_on(cli, name, words, code):
    assert cli("explain", "--fail-on", words, str(INPUTS / f"preview-{name}.json")).code == code
