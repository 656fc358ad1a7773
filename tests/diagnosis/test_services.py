"""Each service's fate and warnings, and the answer."""

import re
from typing import get_args

import pytest

from policies.cli.output.entries import make_entries
from policies.cli.output.headline import word_headline
from policies.cli.reports import DiagnosisReport
from policies.diagnosis.result import Headline, WarningKind, exit_code
from policies.model import SERVICE
from policies.model.opaque import UNKNOWN_STRING
from policies.model.resource_types import IMAGE, SECRET_VERSION
from policies.readers import InputError

from ..helpers import env, web
from ..pulumi_files import PROVIDER, preview, state, step, values
from .previews import PARAMETER, PLAIN, UNKNOWN_TEXT, arn, ask, change, refreshed, service, task, with_fields

SAME, EDITED = task(PLAIN, PLAIN), task(PLAIN, values(web(memory=256)))
SECRET = "arn:aws:secretsmanager:r:1:secret:db-AbCdEf"
FORCED, CODE_DEPLOY = {"forceNewDeployment": True}, {"deploymentController": {"type": "CODE_DEPLOY"}}
DELETED = step("delete", service(SAME)["oldState"], None)


def bare(definition):
    return service(definition, *[{"taskDefinition": "api"}] * 2, stored={"taskDefinition": "api:1"})


@pytest.mark.parametrize(
    ("steps", "fate", "every_run"),
    [
        ([SAME, service(SAME)], "unchanged", False),
        ([EDITED, service(EDITED)], "redeployed", False),
        ([EDITED, service(EDITED, CODE_DEPLOY, CODE_DEPLOY)], "updated", False),
        ([service(SAME, {}, {"platformVersion": "1.4.0"})], "redeployed", False),
        ([service(SAME, {}, {"desiredCount": 2})], "updated", False),
        ([service(SAME, FORCED, FORCED | {"desiredCount": 2})], "redeployed", False),
        ([service(SAME, FORCED, FORCED | {"tags": {"a": "1"}})], "updated", False),
        ([service(SAME, {"taskDefinition": "api:1"})], "updated", False),
        ([SAME, bare(SAME)], "updated", True),
        ([EDITED, bare(EDITED)], "redeployed", True),
        ([service(SAME, {}, {"launchType": "EC2"}, operation="replace")], "replaced", False),
        ([DELETED], "deleted", False),
        ([change("svc", None, {"taskDefinition": arn(1)}, SERVICE)], "created", False),
        ([new := task(PLAIN, values(web(environment=env(("A", None))))), service(new)], "redeployed", True),
        ([hidden := task(PLAIN, UNKNOWN_TEXT), service(hidden)], "redeployed", None),
    ],
)
def test_fate(steps, fate, every_run):
    [found] = ask(steps).services
    assert (found.fate, found.every_run) == (fate, every_run)


def new_secret(identifier=SECRET):
    inputs = ({"secretId": identifier, "secretString": each} for each in "ab")
    return change("db", *inputs, SECRET_VERSION, {"arn": SECRET}, "replace")


def reading(reference, upstream, **inputs):
    text = values(web(secrets=[{"name": "PASSWORD", "valueFrom": reference}]))
    return [upstream, same := task(text, text), service(same, inputs, inputs)]


def test_an_output_that_may_come_back_the_same_is_not_certain():
    last = values(web(secrets=[{"name": "A", "valueFrom": SECRET}]))
    [found] = ask([version := new_secret(), unknown := task(last, UNKNOWN_TEXT, version), service(unknown)]).services
    assert (found.fate, found.certain) == ("redeployed", False)


def naming(image, tag="shop/app"):
    text, inputs = values(web(image=image)), {"tags": [tag], "push": True}
    pushed = change("image", inputs | {"target": "a"}, inputs | {"target": "b"}, IMAGE)
    return [pushed, same := task(text, text), service(same)]


def replaced_image(**options):
    image = change("image", *[{"push": True}] * 2, IMAGE, {"digest": "sha256:a"})
    image = with_fields(image, options, {"provider": f"{PROVIDER}1::id"}, op="replace", replaceReasons=["provider"])
    return [image, unknown := task(values(web(image="app@sha256:a")), UNKNOWN_TEXT, image), service(unknown)]


def after_ci(definition, image="nginx"):
    """With `trackLatest`, so that the state shows CI's image."""
    inputs = [each["inputs"] | {"trackLatest": True} for each in (definition["oldState"], definition["newState"])]
    tracked = refreshed(task(*inputs) | {"op": "replace"}, arn=arn(2), **values(web(image=image)))
    return [*tracked, *refreshed(service(tracked[1]), taskDefinition=arn(2))]


def adopting_live_images(image):
    """The first run with `trackLatest`, whose state does not hold CI's revision yet."""
    adopted = task(values(web()), values(web(image=image), trackLatest=True, cpu="256"))
    return [adopted, *refreshed(service(adopted), taskDefinition=arn(2))]


def renamed():
    old, new = (state({"name": "api"}, name=name, type_=SERVICE) for name in ("old", "new"))
    return [step("delete", old, None), step("create", None, new)]


def scaled(old, new):
    return change("svc", {"desiredCount": old}, {"desiredCount": new}, SERVICE)


CODE_DEPLOY = {"deploymentController": {"type": "CODE_DEPLOY"}, "loadBalancers": [{"targetGroupArn": "a"}]}
SLOW = values(web(healthCheck={"command": ["CMD", "true"], "interval": 301}))
NEW_PARAMETER = change("conf", {"name": "/a/b", "value": "1"}, {"name": "/a/b", "value": "2"}, PARAMETER)
IGNORING = {"ignoreChanges": ["taskDefinition"]}
WARNINGS = [
    (reading(SECRET, new_secret()), "stale-secret"),
    (reading(f"{SECRET}:key::", new_secret("db")), "stale-secret"),
    (reading(f"{SECRET}:key:AWSCURRENT:", new_secret()), "stale-secret"),
    (reading(f"{SECRET}:::pinned", new_secret()), None),
    (reading(SECRET.replace("db-", "db-old-"), new_secret()), None),
    (reading(SECRET, new_secret(), desiredCount=0), None),
    (reading("/a/b", NEW_PARAMETER), "stale-secret"),
    (reading("arn:aws:ssm:r:1:parameter/a/b", NEW_PARAMETER), "stale-secret"),
    (reading("/a/b:3", NEW_PARAMETER), None),
    (reading("/a/bc", NEW_PARAMETER), None),
    (naming("shop/app:latest"), "stale-image"),
    (naming("shop/app:latest@sha256:a"), None),
    (naming("shop/app:1"), None),
    ([EDITED, with_fields(service(EDITED, {}, {"taskDefinition": arn(1)}), new=IGNORING)], "ignored-revision"),
    ([SAME, with_fields(service(SAME), new=IGNORING)], None),
    ([change("svc", *[{"taskDefinition": arn(8)}] * 2, SERVICE, {"taskDefinition": arn(7)})], "not-live"),
    ([SAME, *refreshed(service(SAME), taskDefinition=arn(3))], "rollback"),
    ([EDITED, *refreshed(service(EDITED), taskDefinition=arn(3))], "rollback"),
    (after_ci(EDITED, "from-ci"), "rollback"),
    (after_ci(EDITED), None),
    (adopting_live_images("from-ci"), None),
    (adopting_live_images("nginx"), "rollback"),
    (renamed(), "rename"),
    ([scaled(2, 0)], "scaled-to-zero"),
    ([with_fields(scaled(2, 0), new={"inputs": {}})], "scaled-to-zero"),
    ([scaled(2, 1)], None),
    ([scaled(0, 1)], None),
    ([with_fields(scaled(2, 0), new={"inputs": {"desiredCount": UNKNOWN_STRING}})], None),
    ([EDITED, service(EDITED, CODE_DEPLOY, CODE_DEPLOY)], "refused"),
    ([too_slow := task(PLAIN, SLOW), service(too_slow)], "refused"),
    ([accepted := task(SLOW, SLOW | {"cpu": "256"}), service(accepted)], None),
    (replaced_image(), "image-deleted"),
    (replaced_image(retainOnDelete=True), None),
    ([EDITED, service(EDITED)], None),
]


@pytest.mark.parametrize(("steps", "kind"), WARNINGS)
def test_warning(steps, kind):
    assert [each.kind for each in ask(steps).services[0].warnings] == ([kind] if kind else [])


@pytest.mark.parametrize("kind", get_args(WarningKind))
def test_a_warning_fails_only_on_request(kind):
    diagnosis = ask(next(steps for steps, each in WARNINGS if each == kind))
    words = ("perpetual", "mandatory", "stale", "rollback", "refused", "outage")
    selecting = [word for word in words if exit_code(diagnosis.found, [word])]
    expected = {"rollback": "rollback", "refused": "refused"}
    expected |= dict.fromkeys(("image-deleted", "rename", "scaled-to-zero"), "outage")
    assert selecting == [expected.get(kind, "stale")]


def test_a_resource_that_only_causes_a_warning_is_no_root():
    assert ask(reading(SECRET, new_secret())).related == []


def test_a_rename_without_an_alias_is_called_that_and_is_an_outage(cli):
    files = {
        "p": preview(SAME, DELETED, change("web", None, {"taskDefinition": arn(1)}, SERVICE, taskDefinition=[SAME]))
    }
    run = cli("explain", "p", "--fail-on=outage", files=files)
    assert (run.code, 'svc   deleted   renamed without an alias, to "web"' in run.out) == (1, True)


FAULTY = task(*[values(web(environment=env(("A", None))))] * 2, stored=PLAIN)
EXEMPT = {"env-value-missing": {"exempt": [{"resource": "api", "reason": "known"}]}}
HEADLINES = {
    "every run": ([FAULTY, service(FAULTY)], {}, "svc is redeployed on every run."),
    "failed": (
        [SAME],
        {"errors": [InputError("pulumi", "failed")]},
        "the preview failed, so there is no whole answer.",
    ),
    "no ECS": ([NEW_PARAMETER], {}, "the stack has no ECS in it."),
    "exempted": (
        [FAULTY, service(FAULTY)],
        {"config": EXEMPT},
        "only what is exempted changes on every run. This run redeploys 1 service.",
    ),
    "changes": (
        [DELETED | {"urn": DELETED["urn"] + "2"}, EDITED, service(EDITED)],
        {},
        "this run deletes 1 service and redeploys 1.",
    ),
    "warnings": (reading(SECRET, new_secret()), {}, "no service changes, but see the warnings."),
    "unchecked": (
        [task(*[UNKNOWN_TEXT | {"containerDefinitions": "[secret]"}] * 2)],
        {},
        "nothing that could be checked changes.",
    ),
    "quiet": ([SAME, service(SAME)], {}, "nothing in ECS changes."),
}


@pytest.mark.parametrize("headline", get_args(Headline))
def test_headline(headline):
    steps, evidence, words = HEADLINES[headline]
    assert word_headline(ask(steps, **evidence), str) == words


def test_a_quiet_stack_takes_two_lines(cli):
    assert cli("explain", "p", files={"p": preview(SAME, service(SAME))}).out.splitlines() == [
        "shop/dev: nothing in ECS changes.",
        "Checked 1 service and 1 task definition. "
        "Deployments made outside Pulumi were not looked for: preview with --refresh.",
    ]


def test_a_task_definition_that_no_service_runs_keeps_its_own_row(cli):
    said = cli("explain", "p", files={"p": preview(EDITED)}).out
    assert "  api (task definition)   replaced   web: `memory` 128 -> 256\n" in said


def test_an_advisory_that_the_provider_forgives_is_one_line():
    text = values(*(web(name=name, healthCheck={"command": ["CMD"]}) for name in "ab"))
    [entry] = make_entries(ask([task(None, text)]), DiagnosisReport())
    assert entry.text == "Advisory: health-check-defaults fires on 1 task definition, but your provider forgives that."


def test_a_name_stays_text_in_the_table(cli):
    named = state({"desiredCount": 1}, name="a|b`<i>@c", type_=SERVICE)
    said = cli("explain", "p", "--format=markdown", files={"p": preview(step("delete", named, None))}).out
    assert re.findall(r"(?m)^\|.*deleted.*", said) == [
        "| `` a\\|b`<i>@c `` | deleted | it is no longer in the program |"
    ]


@pytest.mark.parametrize(("fail_on", "said"), [(("perpetual", "mandatory"), []), (("advisory",), ["ignored-edits"])])
def test_ignored_edits_on_a_service_is_said_only_if_it_decides_the_exit_code(fail_on, said):
    same = task(PLAIN, PLAIN) | {"op": "same"}
    ignoring = with_fields(service(same), new=IGNORING, op="same")
    diagnosis = ask([same, ignoring], fail_on=fail_on)
    assert [each.policy for each in diagnosis.findings] == ["ignored-edits"]
    assert [each.members[0].policy for each in diagnosis.problems_of_kind("advisory")] == said
