"""No verdict is more confident than its evidence. The files are in tests/data/verdicts."""

import json

import pytest

from ..helpers import ROOT, env, web
from ..pulumi_files import export, preview, state, step, values

FOLDER = ROOT / "tests" / "data" / "verdicts"
FILES = {str(path.relative_to(FOLDER)): path.read_bytes() for path in FOLDER.rglob("*") if path.is_file()}
ZSTANDARD = b"\x28\xb5\x2f\xfd\x00\xff"
FILES |= {"backend/.pulumi/stacks/shop/dev.json.zst": ZSTANDARD, "logs/a.json.zst": ZSTANDARD, "empty.json": "[]"}
GATE = "--fail-on=perpetual"


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (f"explain preview-edits-like-times.json {GATE}", 0, "app: changes MAX_BYTES"),
        ("explain export-clock.json", 1, "`environment[STARTED].value` holds the time of the run (on every run"),
        ("check export-clock.json", 0, "(STARTED) holds the time"),
        ("check export-fixed-scale.json", 0, "no findings"),
        ("check shell-command.json", 1, "command is a string, but must be a list"),
        ("diff brackets-old.json brackets-new.json", 1, "`environment[FROM].value` changed"),
        ("check key-with-brackets.json", 1, "env-value-missing"),
        ("check formats/sst-diff.json", 2, "is the output of `sst diff --json`"),
        ("check empty.json", 2, "As a list of containers, ECS refuses it: add a container. As the output of `sst diff"),
        ("check only-a-placeholder.json.tpl", 2, "not checked: containerDefinitions holds nothing but placeholders"),
        ("check broken-template", 2, "a trailing comma, at line 1, column 61. Fix: remove the comma"),
        ("check export-dynamodb-only.json", 2, "found no ECS"),
        ("explain formats/refresh-preview-only.json", 1, "the program sends `environment[FLAG]`"),
        ("check formats/preview-aws-native.json", 2, "worker (aws-native:ecs:TaskDefinition): not checked"),
        ("explain formats/preview-aws-native.json", 2, "Not checked: worker"),
        ("check formats/export-unread-types.json --allow-empty", 2, "no findings; 3 not checked"),
        ("check formats/export-unread-types.json brackets-old.json", 0, "no findings; 3 not checked"),
        (
            "check backend",
            2,
            "dev.json.zst: not checked: it is compressed with Zstandard, which is not read. Run `zstd",
        ),
        ("check logs --allow-empty", 0, "Passed over 1 JSON file"),
        (f"explain preview-secret-unchanged.json {GATE}", 0, "nothing in ECS changes"),
        (f"explain preview-baselined.json {GATE}", 1, "env-value-missing"),
        (f"explain preview-baselined.json {GATE} --config=config-baselined.json", 0, "Exempted: known"),
        ("check formats/export-excepted.json --config=formats/config-v2-accepted.json", 0, "no findings; 1 exempted"),
        ("explain formats/export-excepted.json --config=formats/config-v2-accepted.json", 0, "Exempted: unset in dev"),
        ("explain pasted-unknown.txt", 2, "in NEW, containerDefinitions is not known until `pulumi up`. To explain"),
        ("check formats/sst-state.json", 1, "env-value-missing"),
        ("check formats/preview-output-json.json", 2, "`pulumi preview --output json`, which holds no inputs. Run"),
        (
            "diff secrets-reordered-old.json secrets-reordered-new.json --show-values --provider-version=6.18.0",
            1,
            "order",
        ),
    ],
)
def test_verdict(cli, command, code, words):
    run = cli(*command.split(), files=FILES)
    assert (run.code, words in run.out + run.err) == (code, True), run


@pytest.mark.parametrize(
    "token",
    [
        *("aws:ecs/taskSet:TaskSet", "aws:ecs/daemon:Daemon", "aws-native:ecs:Service"),
        *("awscc:index/ecsTaskDefinition:EcsTaskDefinition", "tfaws:index/ecsService:EcsService"),
    ],
)
def test_an_ecs_type_that_nothing_reads_is_listed(cli, token):
    unread, other = state({}, type_=token), state({}, type_="aws:ecs/tag:Tag")
    run = cli("check", "s", "--format=json", files={"s": export(unread, other, state(values(web())))})
    assert [gap["resource"] for gap in run.json["unchecked"]] == [unread["urn"]]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        *(({"command": [text]}, 1) for text in ("echo $HOME", "echo $(date)", "sort <input >output")),
        *(({"environment": env(("A", text))}, 1) for text in ("<noreply>", "Shop <no@example.com>", "<b>Hi</b>")),
        ({"dockerLabels": {"a": "<none>"}}, 1),
        ({"image": "other/${tag}"}, 1),
        *(({"environment": env(("A", text))}, 0) for text in ("<FROM>", "$FROM", "${from}", "{{ from }}")),
        *(({"image": text}, 0) for text in ("<image>", "ng${rest}")),
        ({"command": ["${command}"]}, 0),
    ],
)
def test_ordinary_text_is_no_placeholder(cli, fields, code):
    stored = web(command=["a"], environment=env(("A", "a")), dockerLabels={"a": "a"})
    assert cli("diff", "old", "new", files={"old": [stored], "new": [stored | fields]}).code == code
    assert cli("diff", "old", "new", "--no-placeholders").code == 1


def test_what_was_taken_for_a_placeholder_is_said_but_not_quoted(cli):
    files = {name: [web(environment=env(("A", value)))] for name, value in (("old", "pa1"), ("new", "pa$SWORD"))}
    compared, checked = cli("diff", "old", "new", files=files).out, cli("check", "new").out
    assert "`environment[A].value` is pending: `$NAME` was taken for a placeholder" in compared
    assert "new: taken for placeholders, and not checked: `$NAME` in environment[A].value" in checked
    assert [("SWORD" in said, "--no-placeholders" in said) for said in (compared, checked)] == [(False, True)] * 2
    [pending] = cli("check", "new", "--format=json").json["resources"][0]["pending"]
    assert pending == {"container": "web", "path": "environment[A].value", "placeholder": "$NAME"}


def test_a_key_with_a_placeholder_may_be_the_field_that_is_missing(cli):
    entry = {"name": "A", "${key}": "1"}
    files = {"old": [web(environment=env(("A", "1")))], "new": [{"name": "web", "<KEY>": 1, "environment": [entry]}]}
    assert [cli("check", "new", files=files).code, cli("diff", "old", "new", "--full").code] == [0, 0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[{"name": "a", "cpu": ${cpu}\n "image": "b"}]', "a missing comma or closing bracket, at line 2"),
        ('[{"name": "a", "command": ["date +{%F}"],\n}]', "a trailing comma, at line 1"),
        ("[${a},\n${b},\n]", "a trailing comma, at line 2"),
    ],
)
def test_a_broken_template_is_an_error_with_its_line(cli, text, words):
    run = cli("check", "in", files={"in": text})
    assert (run.code, words in run.err, "json.dumps" in run.err) == (2, True, False), run.err


def test_without_placeholders_a_template_is_not_json(cli):
    run = cli("check", "in", "--no-placeholders", files={"in": '[{"name": "a", "image": "b", "cpu": ${cpu}}]'})
    assert (run.code, "an unquoted template placeholder, at line 1" in run.err) == (2, True)


WHOLE = {"exempt": [{"resource": "api", "reason": "a hotfix"}]}
ENDED = {"exempt": [{"resource": "api", "reason": "a hotfix", "expires": "2020-01-01"}]}
BLOCKS = {"enforcementLevel": "mandatory"}


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ({"env-value-missing": WHOLE}, 0),
        ({"env-value-missing": ENDED}, 1),
        ({"env-value-missing": WHOLE, "read-back": BLOCKS}, 1),
        ({"env-value-missing": WHOLE, "read-back": BLOCKS | WHOLE}, 0),
        ({"read-back": WHOLE}, 1),
        ({"env-value-missing": "disabled", "read-back": WHOLE}, 0),
        ({"firelens-user": WHOLE}, 1),
    ],
)
def test_the_gate_lets_pass_what_the_pack_does(cli, config, code):
    deployed = state(values(web(environment=env(("A", None)))), values(web()))
    files = {"preview": preview(step("replace", deployed, deployed)), "export": export(deployed), "c": config}
    assert cli("explain", "preview", GATE, "--config=c", files=files).code == code
    assert cli("check", "export", "--config=c").code == code


def test_a_hidden_definition_is_reported_once(cli):
    run = cli("check", "s", files={"s": json.dumps(export(state({"containerDefinitions": "[secret]"})))})
    assert (run.code, run.out.count("--show-secrets")) == (2, 1)
    assert cli("check", "s", "--fail-on=advisory").code == 1
