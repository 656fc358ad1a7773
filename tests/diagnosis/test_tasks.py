"""Why a task definition is replaced."""

import json

import pytest

from policies.jsontext.placeholders import PLACEHOLDER
from policies.model import TASK_DEFINITION
from policies.model.opaque import UNKNOWN_STRING

from ..helpers import env, web
from ..pulumi_files import export, preview, secret, state, step, values
from .previews import UNKNOWN_TEXT, ask, task

ROUTER = web(name="logs", firelensConfiguration={"type": "fluentbit"})
SENT = values(web(environment=env(("B", "hunter2"), ("A", "1"))), ROUTER)
STORED = values({**ROUTER, "user": "0"}, web(environment=env(("A", "1"), ("B", "hunter2")), cpu=0, mountPoints=[]))
DEPLOYED = state(SENT, STORED)


@pytest.fixture
def explain(cli):
    return lambda content, *options: cli("explain", "in.json", *options, files={"in.json": content})


def causes(run, *fields):
    return [
        tuple(found[field] for field in fields) for entry in run.json["resources"] for found in entry["differences"]
    ]


@pytest.mark.parametrize(
    ("sent", "stored", "expected"),
    [
        ({"environment": [None, {"name": "A"}]}, {}, ("environment[A]", "added", "env-value-missing")),
        (
            {"environment": env(("A", "1"), ("A", "1"))},
            {"environment": env(("A", "1"))},
            ("environment[A]", "added", "env-name-duplicate"),
        ),
        (
            {"portMappings": [{}, {"containerPort": 1, "protocol": "TCP"}]},
            {"portMappings": [{"containerPort": 1, "protocol": "tcp"}]},
            ("portMappings[0].protocol", "changed", "port-mappings"),
        ),
        (
            {"linuxParameters": {"capabilities": {}}},
            {"linuxParameters": {}},
            ("linuxParameters.capabilities", "added", "capabilities-lists"),
        ),
        (
            {"logConfiguration": {"logDriver": "AWSLOGS"}},
            {"logConfiguration": {"logDriver": "awslogs"}},
            ("logConfiguration.logDriver", "changed", "container-schema"),
        ),
        (
            {"healthCheck": {"command": ["a"]}},
            {"healthCheck": {"command": ["b"]}},
            ("healthCheck.command", "changed", None),
        ),
    ],
)
def test_a_policy_is_named_only_for_the_difference_that_it_predicts(explain, sent, stored, expected):
    run = explain(export(state(values(web(**sent)), values(web(**stored)))), "--format=json")
    assert causes(run, "path", "change", "policy") == [expected]


def test_the_tasks_own_inputs(explain):
    run = explain(
        export(state(values(web(), cpu="1 vCPU"), values(web(), cpu="1024"))), "--format=json", "--show-values"
    )
    assert causes(run, "container", "path", "policy", "old", "new") == [
        (None, "cpu", "task-size-units", "1024", "1 vCPU")
    ]


def test_values_are_printed_only_on_request(explain):
    changed = export(state(SENT, values(web(environment=env(("A", "1"), ("B", "hunter3"))), ROUTER)))
    for options in ([], ["--full"], ["--format=json"]):
        assert "hunter" not in explain(changed, *options).out
    assert '   old: "hunter3"\n   new: "hunter2"\n' in explain(changed, "--show-values").out


def test_full_marks_what_counts_and_what_is_forgiven(explain):
    lines = [" ".join(line.split()) for line in explain(export(DEPLOYED), "--full", "--show-values").out.splitlines()]
    assert {'- "user": "0"', '. "cpu": 0', '. "mountPoints": []', '"image": "nginx"', '"family": "api"'} <= set(lines)


def test_full_shows_numbers_and_enum_words_without_show_values(explain):
    shown = explain(export(state(SENT | {"cpu": "256", "networkMode": "host"})), "--full").out
    assert all(
        line in shown for line in ('"cpu": "256"', '"networkMode": "host"', '"type": "fluentbit"', '"image": "..."')
    )


def test_hidden_is_not_checked_and_shown_secrets_are(explain):
    hidden = {**SENT, "containerDefinitions": secret(ciphertext="x")}
    run = explain(export(state(hidden)))
    assert run.code == 2
    assert "pulumi stack export --show-secrets | ecs-diff-guard explain -" in run.out

    run = explain(export(state(hidden), state(values(web()), name="other")), "--format=json")
    assert (run.code, [entry["checked"] for entry in run.json["resources"]]) == (0, [False, True])

    sent, stored = (
        {"containerDefinitions": secret(plaintext=json.dumps(v["containerDefinitions"]))} for v in (SENT, STORED)
    )
    assert causes(explain(export(state(sent, stored)), "--format=json"), "path") == [("user",)]


def test_ignored_and_remediated_definitions_do_not_count(cli, explain):
    assert explain(export({**DEPLOYED, "ignoreChanges": ["containerDefinitions"]})).code == 0
    files = {"in.json": export(DEPLOYED), "c.json": {"firelens-user": "remediate"}}
    assert cli("explain", "in.json", "--config=c.json", files=files).code == 0


def test_a_preview_tells_an_edit_from_a_perpetual_diff_and_from_drift(explain):
    drifted = state(SENT, values(*json.loads(STORED["containerDefinitions"]), memory="512"))
    edited = state(values(web(image="new", environment=env(("B", "hunter2"), ("A", "1"))), ROUTER))
    steps = [step("refresh", DEPLOYED, DEPLOYED), step("replace", {**drifted, "delete": True}, edited)]
    run = explain(preview(*steps, step("delete-replaced", drifted, None)), "--format=json")
    assert causes(run, "path", "origin") == [("image", "edit"), ("user", "perpetual"), ("memory", "drift")]


def test_a_preview_does_not_blame_what_the_provider_ignored(explain):
    run = explain(
        preview(
            step("replace", DEPLOYED, state({**SENT, "cpu": "512"}, ignoreChanges=["containerDefinitions"]), "cpu")
        ),
        "--format=json",
    )
    assert causes(run, "path", "origin") == [("cpu", "edit")]


@pytest.mark.parametrize("text", [UNKNOWN_STRING, "[secret]"])
def test_when_the_new_text_is_unreadable_what_is_deployed_is_explained(explain, text):
    new = state({**SENT, "containerDefinitions": text})
    run = explain(preview(step("replace", DEPLOYED, new)), "--format=json")
    assert (run.code, run.json["resources"][0]["checked"]) == (1, False)
    assert causes(run, "path", "origin", "policy") == [("user", None, "firelens-user")]
    assert explain(preview(step("replace", DEPLOYED, new)), "--fail-on=perpetual").code == 0
    assert explain(preview(step("replace", state(SENT), new))).code == 2


def test_placeholders_are_pending_beside_causes_and_edits(explain):
    new = values(web(image=PLACEHOLDER, memory=256, environment=env(("B", PLACEHOLDER), ("A", "1"))), ROUTER)
    run = explain(preview(step("replace", DEPLOYED, state(new))), "--format=json")
    assert causes(run, "path", "origin") == [("memory", "edit"), ("user", "perpetual")]
    assert [each["path"] for each in run.json["resources"][0]["pending"]] == ["image", "environment[B].value"]


def test_a_family_that_awsx_hashed_from_a_placeholder_is_pending_too(explain):
    child = f"awsx:ecs:FargateTaskDefinition${TASK_DEFINITION}"
    old = state(values(web(), family="api-0123abcd"), type_=child)
    new = state(values(web(image=PLACEHOLDER), family="api-4567abcd"), type_=child)
    run = explain(preview(step("replace", old, new)), "--format=json")
    assert (run.code, [each["path"] for each in run.json["resources"][0]["pending"]]) == (0, ["image", "family"])


def test_a_role_that_is_not_known_yet(explain):
    new = state(values(web(), taskRoleArn=UNKNOWN_STRING))
    run = explain(preview(step("replace", state(values(web())), new, "taskRoleArn")), "--format=json", "--show-values")
    assert causes(run, "path", "new") == [("taskRoleArn", "[unknown]")]


def test_previews_without_a_replacement(explain):
    assert (explain(preview()).code, explain(preview()).out) == (0, "in.json: nothing in ECS changes.\n")
    run = explain(preview(step("create", None, state(values(web()))), step("delete", state(SENT, name="old"), None)))
    assert run.code == 0
    assert run.out.startswith("shop/dev: this run deletes 1 task definition and creates 1.")
    assert explain({"diagnostics": [{"severity": "error"}]}).code == 2


@pytest.mark.parametrize(("image", "words"), [("nginx", "only reordered"), ("other", "from another repository\n")])
def test_an_awsx_family_that_follows_the_text(explain, image, words):
    child = f"awsx:ecs:FargateTaskDefinition${TASK_DEFINITION}"
    old = state(values(web(environment=env(("A", "1"), ("B", "1"))), family="api-0123abcd"), type_=child)
    new = state(values(web(image=image, environment=env(("B", "1"), ("A", "1"))), family="api-4567abcd"), type_=child)
    assert words in explain(preview(step("replace", old, new))).out


def test_explain_points_a_plain_file_to_the_other_commands(explain):
    run = explain([web()])
    assert run.code == 2
    assert "use `check` or `diff`" in run.err


@pytest.mark.parametrize(
    ("old", "new", "origin"),
    [
        ("2026-01-15T09:30:00.120Z", "2026-01-16T11:02:07.004Z", "perpetual"),
        ("build-1768469400000", "build-1768561327004", "perpetual"),
        ("a 2026-01-15T09:30:00Z", "b 2026-01-16T11:02:07Z", "edit"),
        ("123456789012", "123456789013", "edit"),
    ],
)
def test_a_time_that_matches_the_last_run_is_a_clock_and_no_edit(explain, old, new, origin):
    before, after = (state(values(web(environment=env(("AT", value))))) for value in (old, new))
    before["created"] = "2026-01-15T09:30:04Z"
    assert causes(explain(preview(step("replace", before, after)), "--format=json"), "origin") == [(origin,)]
    assert ("the time of the run" in explain(preview(step("replace", before, after))).out) == (origin == "perpetual")


def test_with_track_latest_a_difference_may_be_cis_revision(explain):
    stored = values(*json.loads(STORED["containerDefinitions"].replace("nginx", "from-ci", 1)))
    deployed = export(state({**SENT, "trackLatest": True}, stored))
    assert causes(explain(deployed, "--format=json"), "path", "origin") == [("image", "drift"), ("user", "perpetual")]
    assert "may be CI's revision" in explain(deployed).out


@pytest.mark.parametrize(
    ("old", "new", "reasons", "word"),
    [
        ({"taint": True}, {}, ["id"], "tainted"),
        ({}, {"replaceWith": ["urn"]}, ["replaceWith"], "`replaceWith`"),
        ({"replacementTrigger": 1}, {"replacementTrigger": 2}, [], "`replacementTrigger`"),
    ],
)
def test_an_option_that_replaces_is_named(explain, old, new, reasons, word):
    replaced = step("replace", state(values(web()), **old), state(values(web()), **new)) | {"replaceReasons": reasons}
    said = explain(preview(replaced)).out
    assert (word in said, "--provider-version" in said) == (True, False)


def test_empty_blocks_are_differences(explain):
    def inputs(root, **more):
        return values(
            web(),
            volumes=[{"name": "a", "efsVolumeConfiguration": {"fileSystemId": "fs", "rootDirectory": root}}],
            **more,
        )

    deployed = state(inputs("", runtimePlatform={}), inputs("/"))
    expected = [
        (path, "perpetual", "empty-inputs")
        for path in ("runtimePlatform", "volumes[a].efsVolumeConfiguration.rootDirectory")
    ]
    for file in (export(deployed), preview(step("replace", deployed, deployed))):
        assert causes(explain(file, "--format=json"), "path", "origin", "policy") == expected


def test_full_shows_a_harmless_reordering_as_harmless(explain):
    lines = [" ".join(line.split()) for line in explain(export(DEPLOYED), "--full").out.splitlines()]
    assert {'. "containerDefinitions": [ in another order', '. "environment": [ in another order'} <= set(lines)


@pytest.mark.parametrize(
    ("hook", "advice"),
    [
        ("other language", "run this again after `pulumi up`"),
        ("switched off", "unset ECS_DIFF_GUARD_PLACEHOLDERS"),
        ("stood back", "use `previewable` in the program, or run this again after `pulumi up`"),
    ],
)
def test_previewable_is_advised_only_where_it_exists_and_is_on(hook, advice):
    [problem] = ask([task(None, UNKNOWN_TEXT)], hook=hook).problems_of_kind("gap")
    assert [gap.next_step for gap in problem.members] == [advice]
