"""The right verdict on each of the files in tests/data/inputs, and on their relatives."""

import gzip
import json
import os

import pytest

from ..helpers import EMPTY_VALUES, INPUTS, env, web
from ..pulumi_files import export, preview, secret, state, step, values

FILES = {str(path.relative_to(INPUTS)): path.read_bytes() for path in INPUTS.rglob("*") if path.is_file()}
FILES["checkpoint.json.gz"] = gzip.compress(FILES["checkpoint.json"])
FAULTY = web(environment=env(("A", None)))
HIDDEN = secret(ciphertext="x")


def policies(run):
    return [(found["policy"], found["level"]) for found in run.json["findings"]]


@pytest.mark.parametrize(
    "name",
    [
        *("preview-no-change", "one-container", "list-of-task-definitions", "partial-response", "empty-value-response"),
        *("codepipeline-taskdef", "quoted-placeholder", "unquoted-placeholder"),
    ],
)
def test_clean(cli, name):
    run = cli("check", f"{name}.json", "--format=json", "--fail-on=mandatory,advisory,unchecked", files=FILES)
    assert (run.code, run.err, policies(run)) == (0, "", [])


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("check preview-failed.json", 2, "preview-failed.json: not checked: the preview failed"),
        ("check preview-failed.json", 2, "no findings; 1 not checked."),
        ("check preview-failed.json folder", 1, "the preview failed"),
        ("check preview-failed.json --fail-on=unchecked", 1, "the preview failed"),
        ("explain preview-failed.json", 2, "the preview failed"),
        ("check add-only.json --fail-on=advisory", 1, "that is inferred"),
        ("check folder", 1, "worker.json.tpl:1:96: [mandatory] env-value-missing"),
        ("check folder", 1, "Checked 2 task definitions: 1 mandatory.\n"),
        ("check folder --exclude=*.tpl", 0, "Checked 1 task definition"),
        ("check one-container.json --config=config-bom.json", 0, "Pulumi aborts on it"),
        ("check checkpoint.json", 1, "env-value-missing"),
        ("explain checkpoint.json.gz", 1, "env-value-missing"),
        ("explain preview-perpetual.json", 1, "`environment[DD_SERVICE]` more than once; ECS kept the second"),
        ("explain preview-perpetual.json", 1, "(reason 2); reasons 3, 4 and 5"),
        ("explain preview-unknown.json", 1, "the new text cannot be seen. In the one that is deployed"),
        ("explain pasted-line.txt", 1, '1 difference forces replacement\n  - container "logs": `user`'),
        ("diff pasted-old.txt pasted-new.txt", 1, '1 difference forces replacement\n  - container "logs": `user`'),
        ("explain . --exclude=preview-*", 1, "not checked: it is a CloudFormation template"),
        ("check taskdef.yaml", 2, "is YAML"),
        ("check cloudformation.json --allow-empty", 2, "is a CloudFormation template"),
        ("explain preview-diff.txt", 2, "is the text of `pulumi preview`"),
        ("check folder/biome.json", 2, "a comment"),
    ],
)
def test_verdict(cli, command, code, words):
    run = cli(*command.split(), files=FILES)
    assert (run.code, words in run.out + run.err) == (code, True), run


@pytest.mark.parametrize("command", ["check", "explain"])
def test_a_hidden_input_is_not_checked_and_is_not_guessed_at(cli, command):
    run = cli(command, "export-secret-inputs.json", "--format=json", files=FILES)
    gaps = {
        entry["resource"].rpartition("::")[2]: entry["reason"]
        for entry in run.json["resources"]
        if not entry["checked"]
    }
    assert (run.code, list(gaps), "hostPort" in run.out) == (0, ["net", "size"], False)
    assert all("--show-secrets" in reason for reason in gaps.values())
    said = cli(command, "export-secret-inputs.json").out
    words = {"check": "export-secret-inputs.json: stack shop/dev: size (", "explain": "Not checked: size ("}
    assert words[command] in said


@pytest.mark.parametrize("command", ["check", "explain"])
@pytest.mark.parametrize("hidden", [{"containerDefinitions": HIDDEN}, {"volumes": [{"name": HIDDEN}]}])
def test_a_hidden_output_is_not_checked(cli, command, hidden):
    assert cli(command, "s.json", files={"s.json": export(state(values(web()), values(web()) | hidden))}).code == 2


@pytest.mark.parametrize("command", ["check", "explain"])
@pytest.mark.parametrize(
    "content", [export(), {"name": "a package"}, export(state({}, type_="aws:lb/listener:Listener"))]
)
def test_allow_empty(cli, command, content):
    assert [cli(command, "a.json", *flag, files={"a.json": content}).code for flag in ([], ["--allow-empty"])] == [2, 0]


def test_each_cause_is_reported_once(cli):
    assert "read-back" not in dict(policies(cli("check", "export-faulty.json", "--format=json", files=FILES)))
    entries = [{"name": "A", "valueFrom": "arn"}, {"key": "B", "value": "1"}]
    run = cli("check", "a.json", "--format=json", files={"a.json": [web(environment=entries)]})
    assert [policy for policy, _ in policies(run)] == ["container-schema", "env-value-missing"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, [("task-size-units", "advisory")]),
        ({"task-size-units": "disabled"}, [("read-back", "advisory")]),
        ({"read-back": "mandatory"}, [("task-size-units", "advisory"), ("read-back", "mandatory")]),
    ],
)
def test_a_confirmed_prediction_is_reported_once_unless_only_read_back_blocks(cli, config, expected):
    files = {"s.json": export(state(values(web(), cpu="1 vCPU"), values(web(), cpu="1024"))), "c.json": config}
    assert policies(cli("check", "s.json", "--config=c.json", "--format=json", files=files)) == expected


def test_a_refuted_advisory_is_dropped_and_a_refuted_block_says_so(cli):
    kept = state(values(web(environment=env(("A", ""), ("B", None)))))
    run = cli("check", "s.json", "--format=json", "--config=c", files={"s.json": export(kept), "c": EMPTY_VALUES})
    assert policies(run) == [("env-value-missing", "mandatory")]
    assert "does not bear that out" in run.json["findings"][0]["message"]
    newly_added = preview(step("replace", state(values(web())), kept))
    assert len(policies(cli("check", "p.json", "--format=json", "--config=c", files={"p.json": newly_added}))) == 2


@pytest.mark.parametrize(("new", "paths"), [({}, ["user"]), ({"image": "edited"}, ["user"]), ({"user": "1"}, [])])
def test_read_back_on_a_preview_uses_the_old_state(cli, new, paths):
    file = preview(step("replace", state(values(web()), values(web(user="1"))), state(values(web(**new)))))
    assert [
        each["path"] for each in cli("check", "p.json", "--format=json", files={"p.json": file}).json["findings"]
    ] == paths


def test_a_folder_that_cannot_be_read_is_an_error(cli, monkeypatch):
    real = os.scandir

    def scandir(path):
        if "locked" in str(path):  # permissions would not stop a test that runs as root
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    files = {"a/task.json": [web()], "a/locked/task.json": [FAULTY]}
    cli("--version", files=files)
    monkeypatch.setattr(os, "scandir", scandir)
    run = cli("check", "a")
    assert (run.code, run.err) == (2, "error: a/locked cannot be read: Permission denied.\n")


def test_in_a_folder_only_what_shows_signs_of_ecs_can_fail_the_run(cli, tmp_path):
    others = {
        "binary.json": b"\xff\xfe\x00\xd8{",
        "cut.json.gz": gzip.compress(b"{}" * 99)[:20],
        "deep.json": "[" * 100_000,
        "lint.json": {"diagnostics": [{"severity": "error"}]},
        "pods.json": [{"name": "web", "image": "nginx", "ports": [], "env": []}],
        "devcontainer.json": {"name": "dev", "image": "debian"},
        "user_data.tftpl": "#!/bin/sh\necho ${name}",
        "stack.json": {"version": 3, "deployment": {"resources": [1]}},
    }
    cli("--version", files={"task.json": [web()], **others})
    os.mkfifo(tmp_path / "cli" / "pipe.json")
    (tmp_path / "cli" / "dangling.json").symlink_to("nowhere")
    run = cli("check", ".")
    assert (run.code, run.err, f"Passed over {len(others)} " in run.out) == (0, "", True)
    for broken in ('{"containerDefinitions": [', json.dumps([FAULTY])[:-1], '{"portMappings": ["é"]}'.encode("cp1252")):
        assert cli("check", ".", files={"broken.json": broken}).code == 2
    run = cli("check", ".", files={"broken.json": "{}", "web.tftpl": "${jsonencode([{portMappings = []}])}"})
    assert (run.code, "web.tftpl: not checked" in run.out) == (0, True)


@pytest.mark.parametrize("folder", [".", ".pulumi", ".pulumi/stacks"])
def test_a_backends_stacks_are_read_but_not_its_history(cli, folder):
    names = ["stacks/shop/dev.json.gz", "stacks/shop/dev.json.bak", "history/shop/dev.json", "backups/shop/dev.json"]
    run = cli(
        "check", folder, "--format=json", files={f".pulumi/{name}": FILES["checkpoint.json.gz"] for name in names}
    )
    assert {entry["file"] for entry in run.json["resources"]} == {".pulumi/stacks/shop/dev.json.gz"}


@pytest.mark.parametrize("glob", ["old", "old/", "./a/old", "a/old/*", "old/**", "**/old/*.json", "*/old/task.json"])
def test_exclude(cli, glob):
    assert cli("check", "a", "--exclude", glob, files={"a/task.json": [web()], "a/old/task.json": [FAULTY]}).code == 0
