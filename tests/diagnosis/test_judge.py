"""Each row of the table, and the kinds of preview that were once judged wrongly."""

import time

import pytest

from policies.diagnosis.diagnose import diagnose
from policies.diagnosis.evidence import Live
from policies.diagnosis.judge import TABLE
from policies.diagnosis.request import Request
from policies.diagnosis.result import exit_code
from policies.jsontext.placeholders import PLACEHOLDER
from policies.model import SERVICE
from policies.model.resource_types import IMAGE, SECRET_VERSION
from policies.readers import Assumptions, Document, Step
from policies.readers.preview import read_digest
from policies.runner.config import parse_config

from .. import helpers
from ..helpers import env, web
from ..pulumi_files import PROVIDER, preview, state, step, values
from .previews import (
    PARAMETER,
    PLAIN,
    ROLE,
    UNDER_AWSX,
    UNKNOWN_TEXT,
    arn,
    ask,
    change,
    own_causes,
    refreshed,
    service,
    task,
    with_fields,
)

LOG_GROUP = "aws:cloudwatch/logGroup:LogGroup"
SAME = task(PLAIN, PLAIN)
FAULTY = values(web(environment=env(("A", None))))
CLEAN = {"containerDefinitions": PLAIN["containerDefinitions"]}
THEN, TODAY = "2026-01-15T09:30:04Z", time.strftime("%Y-%m-%d", time.gmtime())
SAVED = {"rewritten": {service(SAME)["urn"]}}
REPLAYED = {"replayed": {SAME["urn"]: [(0, "user")]}}


def user(text, **inputs):
    return values(web(user=text), **inputs)


def behind(upstream, held="arn:held"):
    return [upstream, task(user(held), user(PLACEHOLDER), upstream)]


def secret_version(text):
    inputs = ({"secretId": "arn:held", "secretString": each} for each in ("old", text))
    return behind(change("db", *inputs, SECRET_VERSION, {"arn": "arn:held"}, "replace"))


def stored_otherwise(**outputs):
    inputs = {"class": "RARE", "name": "logs"}
    return change("logs", inputs, inputs, LOG_GROUP, {"class": "", **outputs}, "replace")


def rebuilt():
    image = change("image", {"push": True}, {"push": True}, IMAGE, {"ref": "arn:held", "contextHash": "1"})
    return behind(image | {"op": "update", "diffReasons": ["contextHash"]})


def under_awsx(order, family, old=None):
    sent = values(web(environment=env(*((name, "1") for name in order))), family=f"api-{family * 8}")
    last = old or values(web(environment=env(("A", "1"), ("B", "1"), ("C", "1"))))
    stored = values(web(environment=env(("A", "1"), ("B", "1"), ("C", "1"))), family="api-00000000")
    return [task(last | {"family": "api-00000000"}, sent, type_=UNDER_AWSX, stored=stored)]


def two_files():
    old, new = helpers.task(web()), helpers.task(web(user="a"))
    return diagnose(
        Document("", "change", [new], [Step("replace", new, old, None, ())]), Request(parse_config({}), print)
    )


def changing_context():
    plans = ({rebuilt()[0]["urn"]: {"contextHash": each}} for each in "23")
    first, second = (read_digest("p", preview(*rebuilt()), Assumptions(), plan) for plan in plans)
    return diagnose(first, Request(parse_config({}), print), Live(again=second))


EDITED = task(PLAIN, user("a"))
TRACKING = PLAIN | {"trackLatest": True}
ROWS = {
    "two files": (two_files, None),
    "follows": (lambda: ask([EDITED, service(EDITED)]), "follows"),
    "seen in a replay": (lambda: ask([task(PLAIN, user("a"))], [task(PLAIN, user("b"))], **REPLAYED), None),
    "only the old text": (lambda: ask([task(FAULTY, UNKNOWN_TEXT, stored=CLEAN)]), None),
    "may not reach ECS": (lambda: ask(secret_version("a"), secret_version("b")), None),
    "stored upstream, may not reach ECS": (lambda: ask(behind(stored_otherwise(arn="arn:logs"), "arn:logs")), None),
    "a changing name": (lambda: ask(*(behind(change(name, None, {}, ROLE)) for name in "ab")), "perpetual"),
    "a changing order": (lambda: ask(under_awsx("BAC", "1"), under_awsx("CAB", "2")), "perpetual"),
    "a changing context": (changing_context, "perpetual"),
    "a changing value": (lambda: ask([task(PLAIN, user("a"))], [task(PLAIN, user("b"))]), "perpetual"),
    "a clock": (lambda: ask([task(user("1768469400"), user("1768561327"), created=THEN)]), "perpetual"),
    "AWS respells it": (lambda: ask([task(PLAIN | {"cpu": "256"}, PLAIN | {"cpu": "0.25 vCPU"})]), "perpetual"),
    "deleted outside": (
        lambda: ask([step("refresh", *[state({}, type_=SERVICE)] * 2), change("api", None, {}, SERVICE)]),
        "drift",
    ),
    "not live": (
        lambda: ask([change("s", *[{"taskDefinition": arn(8)}] * 2, SERVICE, {"taskDefinition": arn(7)})]),
        None,
    ),
    "CI's revision": (lambda: ask(refreshed(task(TRACKING, TRACKING) | {"op": "replace"}, **user("ci"))), "drift"),
    "changed outside": (lambda: ask(refreshed(service(SAME), desiredCount=5)), "drift"),
    "perhaps CI's revision": (lambda: ask([task(TRACKING, TRACKING, stored=user("ci"))]), "drift"),
    "rebuilt": (lambda: ask(rebuilt()), None),
    "secret": (lambda: ask([service(SAME, {"triggers": "[secret]"}, {"triggers": "a"})]), None),
    "evidence lost": (
        lambda: ask([service(SAME, {"desiredCount": 5}, {"desiredCount": 1})], **SAVED),
        None,
    ),
    "new": (lambda: ask(behind(change("role", None, {}, ROLE))), "edit"),
    "set for the first time": (
        lambda: ask([service(SAME) | {"op": "update", "diffReasons": ["waitForSteadyState"]}]),
        "edit",
    ),
    "forced": (lambda: ask([with_fields(SAME, {"taint": True}, op="replace")]), "edit"),
    "the last replacement": (lambda: ask(under_awsx("ABC", "1", old=FAULTY)), "edit"),
    "reordered": (lambda: ask(under_awsx("BAC", "1")), "edit"),
    "respelt": (lambda: ask([service(SAME, {"cluster": "c"}, {"cluster": "arn:cluster/c"})]), "edit"),
    "a date": (lambda: ask([task(user("2026-01-15"), user(TODAY), created=THEN)]), "edit"),
    "edited": (lambda: ask([task(PLAIN, user("a"))]), "edit"),
    "stored otherwise": (lambda: ask(behind(stored_otherwise(arn="arn:held"))), "perpetual"),
    "unseen": (lambda: ask([SAME | {"op": "replace", "diffReasons": ["__meta"]}]), None),
    "the provider's own": (lambda: ask(behind(change("c", {"a": "1"}, {"a": "1"}, outputs={"a": "2"}))), None),
}


@pytest.mark.parametrize("row", TABLE, ids=lambda row: row.name)
def test_row(row):
    diagnosis, origin = ROWS[row.name][0](), ROWS[row.name][1]
    causes = [cause for each in (*diagnosis.tasks, *diagnosis.related) for cause in each.causes]
    chosen = [each for each in causes if each.is_root == (origin != "follows")]
    chosen = [each for each in chosen if each.fact.is_difference] or chosen
    assert {(each.verdict.name, each.origin) for each in chosen} == {(row.name, origin)}


def roots(diagnosis):
    return [
        (each.resource.name, *cause) for each in (*diagnosis.tasks, *diagnosis.related) for cause in own_causes(each)
    ]


def test_awsxs_renamed_image_child_is_one_image_and_ecrs_token_is_ignored():
    def steps(commit, token):
        def child(commit, token):
            name, parent = f"{commit * 8}-container", "urn:pulumi:dev::shop::awsx:ecr:Image::built"
            inputs = {"tags": [f"r:{name}"], "buildArgs": {"COMMIT": commit}, "registries": [{"password": token}]}
            return state(inputs, inputs | {"digest": "arn:held"}, name, f"awsx:ecr:Image${IMAGE}", parent=parent)

        return [step("delete", child("a", "0"), None), *behind(step("create", None, child(commit, token)))]

    assert roots(ask(steps("b", "1"), steps("b", "2"))) == [("built", "args.COMMIT", "edit")]
    assert roots(ask(steps("b", "1"), steps("c", "2"))) == [("built", "args.COMMIT", "perpetual")]


def test_a_changing_input_that_does_not_replace_is_left_out_beside_an_edit_that_does():
    def steps(description):
        old, new = {"path": "/", "description": "0"}, {"path": "/ecs/", "description": description}
        return behind(change("role", old, new, ROLE, {"arn": "arn:held"}, "replace") | {"replaceReasons": ["path"]})

    assert roots(ask(steps("1"), steps("2"))) == [("role", "path", "edit")]


def test_a_set_in_another_order_is_no_cause_beside_an_edit():
    def steps(*subnets):
        old, new = ({"networkConfiguration": {"subnets": list(each)}} for each in ("ab", subnets))
        return [service(SAME, old, new) | {"detailedDiff": {"networkConfiguration.subnets[2]": {}}}]

    assert roots(ask(steps(*"abc"), steps(*"cab"))) == [("svc", "networkConfiguration.subnets[2]", "edit")]


def test_removing_a_duplicate_is_an_edit():
    last, new = values(web(environment=env(("A", "1"), ("A", "2")))), values(web(environment=env(("A", "1"))))
    diagnosis = ask([task(last, new, stored=values(web(environment=env(("A", "2")))))])
    assert (roots(diagnosis), exit_code(diagnosis.found, ["perpetual", "mandatory"])) == (
        [("api", "environment[A].value", "edit")],
        0,
    )


def test_the_old_text_fails_no_run_whose_new_text_cannot_be_seen():
    diagnosis = ask([task(FAULTY, UNKNOWN_TEXT, stored=CLEAN)], config={"all": "mandatory"})
    assert [exit_code(diagnosis.found, [word]) for word in ("perpetual", "mandatory", "unexplained")] == [0, 0, 1]


def test_the_old_text_makes_no_redeployment_certain():
    version, held = secret_version("b")[0], {"user": "arn:held"}
    unseen = task(values(web(environment=env(("A", None)), **held)), UNKNOWN_TEXT, version, stored=values(web(**held)))
    [outcome] = ask([version, unseen, service(unseen)]).services
    assert (outcome.fate, outcome.certain) == ("redeployed", False)


@pytest.mark.parametrize(("defaults", "found"), [(["name"], []), ([], [("logs", "name", "perpetual")])])
def test_only_the_providers_word_makes_a_name_a_generated_one(defaults, found):
    def steps(name):
        logs = change("logs", None, {"name": name, "__defaults": defaults}, LOG_GROUP)
        return [logs, task(None, user(name), logs)]

    assert roots(ask(steps("logs-1a2b3c4"), steps("logs-5d6e7f8"))) == found


def test_a_changing_replacement_trigger():
    def steps(value):
        return [with_fields(SAME, {"replacementTrigger": "0"}, {"replacementTrigger": value}, op="replace")]

    assert roots(ask(steps("1"), steps("2"))) == [("api", "replacementTrigger", "perpetual")]


def test_with_another_provider_a_stored_difference_is_not_perpetual():
    upgraded = with_fields(stored_otherwise(arn="arn:held"), new={"provider": f"{PROVIDER}1::id"})
    assert roots(ask(behind(upgraded))) == [("logs", "class", None)]


def test_what_is_deleted_before_it_is_replaced_is_the_root_of_its_dependents():
    logs = with_fields(stored_otherwise(), {"pendingReplacement": True})
    dependent = with_fields(task(PLAIN, PLAIN, logs), {"pendingReplacement": True}, op="replace")
    diagnosis = ask([logs, dependent])
    assert (roots(diagnosis), diagnosis.tasks[0].roots) == ([("logs", "class", "perpetual")], [logs["urn"]])


def test_replace_on_changes_and_tags_all():
    old, new = (PLAIN | {"tags": {"a": each}, "tagsAll": {"a": each}} for each in "12")
    assert roots(ask([task(old, new) | {"replaceReasons": ["tags"]}])) == [("api", "tags", "edit")]


def default_tag(value):
    return [service(SAME, {"tagsAll": {"run": "0"}}, {"tagsAll": {"run": value}})]


def test_the_providers_default_tags_are_the_root():
    assert roots(ask(default_tag("1"), default_tag("2"))) == [("default_7_1_0", "defaultTags.tags.run", "perpetual")]


def test_an_exemption_of_the_tagged_resources_still_covers_a_default_tag():
    config = {"changing-values": {"exempt": [{"resource": "svc", "reason": "meant"}]}}
    assert exit_code(ask(default_tag("1"), default_tag("2"), config=config).found, ["perpetual"]) == 0


def test_a_replaced_provider_is_the_root():
    moved = with_fields(SAME, new={"provider": f"{PROVIDER}1::id"}, op="replace", replaceReasons=["provider"])
    assert roots(ask([moved])) == [("default_7_1_01", "version", "edit")]


def test_deleted_with_follows_its_owner():
    owner = change("owner", {"path": "/"}, {"path": "/a/"}, ROLE, operation="replace")
    tied = with_fields(SAME, new={"deletedWith": owner["urn"]}, op="replace", replaceReasons=["deletedWith"])
    assert roots(ask([owner, tied])) == [("owner", "path", "edit")]


def test_a_computed_output_is_no_cause():
    parameter = change("conf", {"value": "a"}, {"value": "b"}, PARAMETER, {"version": 1})
    assert roots(ask(behind(parameter | {"diffReasons": ["value", "version"]}, "1"))) == [("conf", "value", "edit")]


def test_a_replay_doubts_only_the_places_that_a_callback_made():
    text = values(web(user=PLACEHOLDER, environment=env(("A", None)), secrets=[{"name": "B"}]), executionRoleArn="arn")
    diagnosis = ask([task(None, text)], replayed={SAME["urn"]: [(0, "secrets")]})
    assert {each.policy: each.level for each in diagnosis.findings} == {
        "container-schema": "advisory",
        "env-value-missing": "mandatory",
    }


def test_track_latest_with_a_secret():
    hidden = TRACKING | {"containerDefinitions": "[secret]"}
    steps = refreshed(task(hidden, hidden) | {"op": "replace", "diffReasons": ["containerDefinitions"]}, arn=arn(2))
    steps[1]["diffReasons"].remove("arn")
    assert roots(ask(steps)) == [("api", "containerDefinitions", "drift")]


@pytest.mark.parametrize(("provider", "is_advised"), [(f"{PROVIDER}::id", False), ("", True)])
def test_the_providers_version_is_asked_for_only_if_it_is_not_known(cli, provider, is_advised):
    unseen = with_fields(SAME, *[{"provider": provider}] * 2, op="replace")
    assert ("--provider-version" in cli("explain", "p", files={"p": preview(unseen)}).out) == is_advised


def test_verbose_gives_the_evidence_and_no_value(cli):
    files = {"p": preview(task(user("hunter1"), user("hunter2")))}
    said = cli("explain", "p", "--verbose", files=files).out
    assert (
        "`user`: edited, so the origin is edit\n     - the program sends something else" in said,
        "hunter" in said,
    ) == (True, False)
