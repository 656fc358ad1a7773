"""The place in the user's source, and the formats for many stacks."""

import json
import re

import pytest

from policies.cli.output.markdown import MAX_BYTES

from ..helpers import env, web
from ..pulumi_files import export, state, values

FAULTY = values(web(environment=env(("A", None))))
LIBRARY = "project:///node_modules/@pulumi/aws/ecs/taskDefinition.js#9,1"
COMPONENT = state({}, type_="awsx:ecs:FargateService", sourcePosition="project:///index.ts#7,1")


def frames(*positions):
    return [{"sourcePosition": position} if position else {} for position in positions]


@pytest.mark.parametrize(
    ("fields", "source"),
    [
        ({"sourcePosition": "project:///src/my%20app.ts#12,14"}, ("src/my app.ts", 12)),
        ({"sourcePosition": "project:///../common/ecs.py#3"}, ("../common/ecs.py", 3)),
        ({"sourcePosition": LIBRARY, "stackTrace": frames(LIBRARY, None, "project:///index.ts#4,1")}, ("index.ts", 4)),
        ({"sourcePosition": LIBRARY, "parent": COMPONENT["urn"]}, ("index.ts", 7)),
        ({"sourcePosition": LIBRARY}, None),
        ({"sourcePosition": "project:///../.venv/lib/python3.12/site-packages/pulumi/resource.py#1"}, None),
        ({"sourcePosition": "project:///../../go/pkg/mod/github.com/pulumi/task.go#1"}, None),
        ({"sourcePosition": "project:///../../snapshot/awsx/ecs/index.js#1,1"}, None),
        ({"stackTrace": frames("project:///../bin/pulumi-language-python-exec#188")}, None),
    ],
)
def test_source(cli, fields, source):
    files = {"s.json": export(COMPONENT, state(FAULTY, values(web()), **fields))}
    expected = source and {"file": source[0], "line": source[1]}
    assert cli("check", "s.json", "--format=json", files=files).json["findings"][0]["source"] == expected
    assert cli("explain", "s.json", "--format=json").json["resources"][0]["source"] == expected


@pytest.mark.parametrize("command", ["check", "explain"])
def test_an_annotation_is_placed_from_the_top_of_the_repository(cli, monkeypatch, tmp_path, command):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    files = {"s.json": export(state(FAULTY, values(web()), sourcePosition="project:///index.ts#12,14"))}
    assert cli(command, "s.json", "--format=github", files=files).out.startswith("::error file=cli/index.ts,line=12,")


def fleet(name="api"):
    def stack(number):
        variables = env(*((f"V{index}", None) for index in range(number % 9)))
        states = [state(values(web(environment=variables)), values(web()), f"{name}{index}") for index in range(3)]
        hidden = [state({"containerDefinitions": "[secret]"}, name="vault")] if number % 20 == 0 else []
        return json.dumps(export(*states, *hidden)).replace("dev::", f"stack-{number}::")

    return {f"stacks/{number}.json": stack(number) for number in range(200)}


def test_two_hundred_stacks_fit_on_two_screens(cli):
    run = cli("check", "stacks", "--format=summary", files=fleet())
    lines = run.out.splitlines()
    assert lines[0] == "Read 200 stacks: 177 affected, 177 of them blocked; 10 not checked, or not in full."
    assert (run.code, len(lines) <= 48, max(map(len, lines)) <= 120) == (1, True, True)
    assert re.search(r"(?m)^shop/stack-107 \(stacks/107.json\) +24 +0$", run.out)


@pytest.mark.parametrize("command", ["check", "explain"])
def test_markdown_fits_a_comment_and_names_stay_in_code(cli, command):
    said = cli(command, "stacks", "--format=markdown", files=fleet("``` <img> @team é|")).out
    outside_code = re.sub(r"(?ms)^(`{3,})text$.*?^\1$", "", said)
    outside_code = re.sub(r"```` .*? ````", "", outside_code)
    assert MAX_BYTES - 10_000 < len(said.encode()) < 65_536
    assert ("<img>" in said, "<img>" in outside_code, "Left out" in outside_code) == (True, False, True)


def test_a_fingerprint_survives_a_move_and_tells_findings_apart(cli):
    def fingerprints(variables, indent):
        files = {"a.json": json.dumps([web(environment=variables)], indent=indent)}
        results = cli("check", "a.json", "--format=sarif", files=files).json["runs"][0]["results"]
        return sorted(result["partialFingerprints"]["place/v1"] for result in results)

    variables = env(("A", None), ("B", None), *[("C", "1")] * 3)
    assert fingerprints(variables, 2) == fingerprints(variables[::-1], None)
    assert len(set(fingerprints(variables, 2))) == 4


def test_a_name_is_no_link_in_sarif(cli):
    files = {"a b.json": [web(environment=env(("[a](b){0}", None)))]}
    [result] = cli("check", "a b.json", "--format=sarif", files=files).json["runs"][0]["results"]
    assert "[a] (b){{0}}" in result["message"]["text"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.json"


def test_policy(cli):
    assert cli("policy", "firelens-user").out.startswith("## firelens-user\n")
    run = cli("policy", "firelens")
    assert (run.code, run.err) == (2, "error: there is no policy `firelens`; did you mean `firelens-user`?\n")


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_the_same_finding_from_the_same_line_is_one_entry(cli, format_):
    def made(name, line, *earlier):
        variables = env(*earlier, ("A", None), ("B", None))
        sent = values(web(name=name, environment=variables))
        return state(
            sent, values(web(name=name, environment=env(*earlier))), name, sourcePosition=f"project:///ecs.ts#{line}"
        )

    files = {"s.json": export(made("a", 7), made("b", 7, ("C", "1")), made("c", 9))}
    said = cli("check", "s.json", f"--format={format_}", files=files).out
    assert (
        said.count(") has no value."),
        said.count("2 resources (aws:ecs/taskDefinition:TaskDefinition) at ecs.ts:7"),
    ) == (4, 2)
    assert said.count('In: a (container "a"), b (container "b")') == 2
    assert len(cli("check", "s.json", "--format=json").json["findings"]) == 6
    assert len(cli("check", "s.json", "--format=sarif").json["runs"][0]["results"]) == 6


def test_a_resource_without_a_line_gets_its_nearest_parents(cli):
    cluster = state({}, type_="aws:ecs/cluster:Cluster", custom=True, sourcePosition="project:///index.ts#3,1")
    component = state({}, type_="awsx:ecs:FargateService", parent=cluster["urn"])
    files = {"s.json": export(cluster, component, state(FAULTY, values(web()), parent=component["urn"]))}
    assert "at index.ts:3: [mandatory]" in cli("check", "s.json", files=files).out
