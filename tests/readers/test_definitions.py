"""Definition files, as people save them."""

import json

import pytest

from policies.readers import files

from ..helpers import env, web
from ..pulumi_files import export, state, values

FAULTY = web(environment=env(("A", "é"), ("FLAG", None)))
TASK = {"family": "api", "containerDefinitions": [FAULTY]}
TEXT = json.dumps(TASK, indent=2, ensure_ascii=False)


def summary(run):
    return [(finding["policy"], finding["level"], finding["path"]) for finding in run.json["findings"]]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        [FAULTY],
        {"taskDefinition": {**TASK, "revision": 3}, "tags": []},
        {"TaskDefinition": {"Family": "api", "ContainerDefinitions": [FAULTY]}},
        {**TASK, "cpu": None, "volumes": None, "containerDefinitions": [{**FAULTY, "user": None, "links": None}]},
        values(FAULTY),
        export(state(values(FAULTY))),
    ],
)
def test_files_as_people_save_them(cli, content):
    run = cli("check", "--format=json", "task.json", files={"task.json": content})
    assert summary(run) == [("env-value-missing", "mandatory", "environment[1].value")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("[\n// note\n]", "a comment, at line 2"),
        ('{\n"a": 1,\n}', "a trailing comma, at line 2"),
        ('{"cpu": ${cpu},\n"a": 1,}', "a trailing comma, at line 2"),
        ('[\n"é"]'.encode("cp1252"), "is not UTF-8 or UTF-16 text, at line 2"),
        pytest.param("[" * 100_000, "nested deeper than 64", id="deep"),
        ({"dependencies": {}}, "holds no task definition"),
        ({"version": 3, "deployment": {"resources": [1]}}, "is not in its format"),
    ],
)
def test_an_unusable_file_does_not_hide_the_others(cli, content, words):
    run = cli("check", "bad.json", "missing.json", "task.json", files={"bad.json": content, "task.json": TEXT})
    assert run.code == 2
    assert words in run.err
    assert "missing.json cannot be read" in run.err
    assert "env-value-missing" in run.out


def test_a_file_over_the_limit(cli, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    assert "is larger than 256 MiB" in cli("check", "task.json", files={"task.json": TEXT}).err
