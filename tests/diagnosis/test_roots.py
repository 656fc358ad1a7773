"""Following a change upstream, in one preview and in two."""

import json
import time

import pytest

from policies.jsontext.placeholders import PLACEHOLDER
from policies.model import SERVICE, TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING

from ..cli.test_confidence import FILES
from ..helpers import env, web
from ..pulumi_files import preview, values
from .previews import COMMAND, PARAMETER, UNDER_AWSX, UNKNOWN_TEXT, ask, change, own_causes, task


def explain(first, second=None, planned=None):
    """For each resource, the names of its roots, and its own causes."""
    diagnosis = ask(first, second, planned=planned)
    return {
        each.resource.name: ([urn.rpartition("::")[2] for urn in each.roots], own_causes(each))
        for each in (*diagnosis.tasks, *diagnosis.related)
    }


def test_explain_names_a_rebuilt_image(cli):
    run = cli("explain", "preview-image-rebuilt.json", "--fail-on=perpetual", files=FILES)
    assert (run.code, 'image "image" is rebuilt' in run.out, "Fix" in run.out) == (0, True, False)


def test_a_long_chain_has_one_root():
    steps = [change("0", {"a": "1"}, {"a": "2"})]
    for number in range(1, 3000):
        steps.append(change(str(number), {"a": "x"}, {"a": UNKNOWN_STRING}, a=[steps[-1]]))
    found = explain([*steps, task(values(web()), UNKNOWN_TEXT, steps[-1])])
    assert (found["0"], found["1500"], found["api"]) == (([], [("a", "edit")]), (["0"], []), (["0"], []))


def test_a_cycle_in_a_damaged_file_ends():
    first, second = (change(name, {"a": "x"}, {"a": UNKNOWN_STRING}) for name in "12")
    for each, other in ((first, second), (second, first)):
        each["newState"]["propertyDependencies"] = {"a": [other["urn"]]}
    assert set(explain([first, second, task(values(web()), UNKNOWN_TEXT, first)])) == {"api"}


def test_a_packaged_component_stands_for_its_children():
    component = {"urn": "urn:pulumi:dev::shop::awsx:ecr:Image::built"}
    child = change("child", {"a": "1"}, {"a": "2"})
    child["newState"]["parent"] = component["urn"]
    assert explain([child, task(values(web()), UNKNOWN_TEXT, component)])["api"] == (["child"], [])


@pytest.mark.parametrize("planned", [None, {"value": "new", "arn": "arn:parameter", "version": UNKNOWN_STRING}])
def test_a_change_that_leaves_the_used_output_alone_is_no_root(planned):
    parameter = change(
        "parameter", {"value": "old"}, {"value": "new"}, PARAMETER, {"arn": "arn:parameter", "version": 3}
    )
    image = change("image", {"a": "1"}, {"a": "2"}, outputs={"stdout": "app@sha256:1\n"})
    deployed = values(web(image="app@sha256:1", secrets=[{"name": "A", "valueFrom": "arn:parameter"}]))
    steps = [parameter, image, task(deployed, UNKNOWN_TEXT, parameter, image)]
    assert explain(steps, planned={parameter["urn"]: planned})["api"] == (["image"], [])


def test_a_known_value_follows_only_if_it_can_be_traced():
    def steps(build, other):
        context = change("context", {"id": "build-0"}, {"id": build})
        old, new = (
            values(web(environment=env(("BUILD", f"at {a}"), ("OTHER", b))))
            for a, b in (("build-0", "0"), (build, other))
        )
        return [context, task(old, new, context)]

    assert explain(steps("build-1", "1"), steps("build-2", "1")) == {
        "api": (["context"], [("environment[OTHER].value", "edit")]),
        "context": ([], [("id", "perpetual")]),
    }
    assert explain(steps("build-1", "1"), steps("build-1", "2"))["api"] == (
        ["context"],
        [("environment[OTHER].value", "perpetual")],
    )


@pytest.mark.parametrize(
    ("first", "second", "paths"),
    [
        (f"{PLACEHOLDER}:a", f"{PLACEHOLDER}:a", []),
        (f"{PLACEHOLDER}:a", f"{PLACEHOLDER}:b", ["image"]),
        ("logs-1a2b3c4", "logs-5d6e7f8", []),
        ("a/LOGS-1A2B3C4b", "a/LOGS-5D6E7F8b", []),
        ("logs-1a2b3c4-1", "logs-5d6e7f8-2", ["image"]),
        ("app", "APP", ["image"]),
    ],
)
def test_what_differs_before_the_first_deployment(first, second, paths):
    def steps(name, image):
        logs = change("logs", None, {"name": name, "__defaults": ["name"]}, "aws:cloudwatch/logGroup:LogGroup")
        return [logs, task(None, values(web(image=image)), logs)]

    assert explain(steps("logs-1a2b3c4", first), steps("logs-5d6e7f8", second)) == {
        "api": ([], [(path, "perpetual") for path in paths])
    }


@pytest.mark.parametrize(("type_", "origin"), [(COMMAND, "perpetual"), ("aws:rds/instance:Instance", None)])
def test_whether_a_new_aws_resource_upstream_passes_a_change_on_is_not_known(type_, origin):
    def steps(value):
        upstream = change("up", None, {"snapshot": value}, type_)
        return [upstream, task(None, UNKNOWN_TEXT, upstream)]

    assert explain(steps("1"), steps("2")) == {"api": (["up"], []), "up": ([], [("snapshot", origin)])}


def test_another_order_is_no_cause_until_the_provider_says_so():
    def steps(old, subnets):
        return [change("svc", old, {"networkConfiguration": {"subnets": subnets}}, SERVICE)]

    assert explain(steps(None, ["a", "b"]), steps(None, ["b", "a"])) == {}


def test_under_awsx_an_order_that_keeps_changing_is_perpetual():
    def steps(order, family):
        old = values(web(environment=env(("A", "1"), ("B", "1"), ("C", "1"))), family="api-00000000")
        return [
            task(old, values(web(environment=env(*((name, "1") for name in order))), family=family), type_=UNDER_AWSX)
        ]

    assert explain(steps("BAC", "api-11111111"), steps("CAB", "api-22222222")) == {
        "api": ([], [("family", "perpetual")])
    }


def test_under_awsx_the_last_replacement_after_a_mend_is_an_edit(cli):
    mended = values(web(), family="api-11111111")
    last = task(values(web(environment=env(("FLAG", None))), family="api-00000000"), mended, type_=UNDER_AWSX)
    last["oldState"]["outputs"]["containerDefinitions"] = mended["containerDefinitions"]
    assert explain([last], [last]) == {"api": ([], [("family", "edit")])}
    assert "replaced one last time" in cli("explain", "p.json", files={"p.json": preview(last)}).out


def test_a_resource_whose_own_name_keeps_changing():
    first, second = ([change(name, None, values(web()), TASK_DEFINITION)] for name in ("api-1", "api-2"))
    assert explain(first, second) == {"api-1": ([], [("", "perpetual")])}


@pytest.mark.parametrize(
    ("created", "origin"), [("2026-01-15T09:30:04Z", "perpetual"), ("2026-01-15T12:00:00Z", "edit")]
)
def test_a_time_that_stands_still_is_a_clock_only_if_it_matches_both_runs(created, origin):
    old, new = (values(web(user=at)) for at in ("1768469400", str(int(time.time()))))
    steps = [task(old, new, created=created)]
    assert explain(steps, json.loads(json.dumps(steps))) == {"api": ([], [("user", origin)])}


def test_the_output_of_an_edited_chain_grows_with_its_length(cli):
    def size(length):
        steps = [change("0", {"a": "1"}, {"a": "2"})]
        for number in range(1, length):
            steps.append(change(str(number), {"a": "x", "b": "1"}, {"a": UNKNOWN_STRING, "b": "2"}, a=[steps[-1]]))
        files = {"p.json": preview(*steps, task(values(web()), UNKNOWN_TEXT, steps[-1]))}
        return sum(len(cli("explain", "p.json", f"--format={each}", files=files).out) for each in ("json", "text"))

    assert size(1000) < 11 * size(100)
