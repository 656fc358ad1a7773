"""`--format github`."""

import io
import json
import re
import sys

from ..helpers import env, web
from ..pulumi_files import export, state, values


def test_github_annotations(cli):
    files = {"a,%.json": [web(environment=env(("A\n::error::", None), ("B", "")), cpus=1)], "bad.json": "[1,]"}
    done = cli("check", "--format", "github", *files, files=files)
    *annotations, summary = done.out.splitlines()
    assert [line.split("::")[1] for line in annotations] == [
        "error file=bad.json,title=unusable file",
        "error file=a%2C%25.json,line=9,col=9,title=env-value-missing",
        "warning file=a%2C%25.json,line=16,col=5,title=unknown-fields",
    ]
    assert "%0A  Fix: leave the entry out" in annotations[1]
    assert (done.code, summary) == (2, "Checked 1 task definition: 1 mandatory, 1 advisory; 1 file could not be read.")


def test_github_annotations_of_an_export_name_the_resource_and_are_bounded(cli):
    many = web(environment=env(*((f"V{number}", None) for number in range(25))))
    stack = export(state(values(many)), state({"containerDefinitions": "[secret]"}, name="::hidden"))
    lines = cli("check", "--format=github", "s.json", files={"s.json": stack}).out.splitlines()
    assert lines[0].startswith("::error file=s.json,title=env-value-missing::api (aws:ecs/")
    assert lines[9] == "::error title=ecs-diff-guard::12 more errors are only in the log: GitHub shows 10."
    assert lines[21].endswith("... and 5 more.")
    assert lines[-2].startswith("::warning title=not checked::s.json: stack shop/dev: ::hidden")


def test_the_most_important_annotations_come_first(cli):
    files = {"a.json": [web(cpus=1)], "b.json": {"family": "b", "cpu": "1 vCPU", "containerDefinitions": [web()]}}
    lines = cli("check", "--format=github", *files, files=files).out.splitlines()
    assert [line.split("::")[1].rpartition("=")[2] for line in lines[:-1]] == ["task-size-units", "unknown-fields"]


def test_sarif_has_githubs_fingerprint_and_never_names_standard_input(cli, monkeypatch):
    def result(content):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(content).encode()), encoding="utf-8"))
        return cli("check", "--format=sarif", "-").json["runs"][0]["results"][0]

    faulty = web(environment=env(("A", None)))
    in_stack, in_file = result(export(state(values(faulty)))), result([faulty])
    assert in_stack["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "Pulumi.yaml"}
    assert "physicalLocation" not in in_file["locations"][0]
    assert re.fullmatch(r"[0-9a-f]{16}:1", in_stack["partialFingerprints"]["primaryLocationLineHash"])
