"""`--format github`."""

from ..helpers import env, web
from ..pulumi_files import export, state, values


def test_github_annotations(cli):
    files = {"a,%.json": [web(environment=env(("A\n::error::", None), ("B", "")))], "bad.json": "[1,]"}
    done = cli("check", "--format", "github", *files, files=files)
    *annotations, summary = done.out.splitlines()
    assert [line.split("::")[1] for line in annotations] == [
        "error file=a%2C%25.json,line=9,col=9,title=env-value-missing",
        "warning file=a%2C%25.json,line=13,col=9,title=env-value-empty",
        "error file=bad.json,title=unusable file",
    ]
    assert "%0A  Fix: leave the entry out" in annotations[0]
    assert (done.code, summary) == (2, "Checked 1 task definition: 1 mandatory, 1 advisory; 1 file could not be read.")


def test_github_annotations_of_an_export_name_the_resource_and_are_bounded(cli):
    many = web(environment=env(*((f"V{number}", None) for number in range(25))))
    stack = export(state(values(many)), state({"containerDefinitions": "[secret]"}, name="::hidden"))
    lines = cli("check", "--format=github", "s.json", files={"s.json": stack}).out.splitlines()
    assert lines[0].startswith("::error file=s.json,title=env-value-missing::api (aws:ecs/")
    assert lines[20].endswith("... and 5 more.")
    assert lines[-2].startswith("::warning title=not checked::s.json: stack shop/dev: ::hidden")
