"""Templates, parts of a task definition, pasted text, and the kinds of file that are only named."""

import gzip
import json

import pytest

from policies.readers import files

from ..helpers import env, web

FAULTY = web(environment=env(("A", None)))
TEXT = json.dumps([FAULTY])


@pytest.fixture
def check(cli):
    return lambda content: cli("check", "--format=json", "in", files={"in": content})


def places(run):
    return [(found["policy"], found["line"], found["column"]) for found in run.json["findings"]]


@pytest.mark.parametrize(
    "placeholder",
    [
        *("${cpu}", "{{ cpu }}", "{{.Cpu}}", "<CPU>", "<cpu units>", "$CPU", "1${a}${b}0", '"${cpu}"', '"<CPU>"'),
        *('${jsonencode({ a = "b" })}', '"${var.sizes["web"]}"', '"{{ env "CPU" }}"'),
        *("{{ a |\n  default(1) }}", "{# a comment #} 1"),
    ],
)
def test_a_placeholder_is_unknown_and_moves_no_line_or_column(check, placeholder):
    text = f'[{{"name": "web", "image": "a", "cpu": {placeholder}, "environment": [{{"name": "A", "value": null}}]}}]'
    *earlier, last = text.splitlines()
    assert places(check(text)) == [("env-value-missing", len(earlier) + 1, last.index('"value"') + 1)]


@pytest.mark.parametrize(
    "text",
    [
        '{"family": "${name}", "cpu": ${cpu}, "memory": "<MEMORY>", "containerDefinitions": [{"name": "a", '
        '"image": "b"}]}',
        '[{"name": "${a}", "image": "$REGISTRY/a", "environment": ${variables}}, ${sidecar}]',
        '[{"name": "a", "image": "b", "environment": [{"name": "<A>", "value": "1"}, {"name": "<A>", "value": "2"}]}]',
        '[{"name": "a", "image": "b", ${key}: 1}]',
        json.dumps(web(dependsOn=[{"containerName": "db", "condition": "START"}], essential=False)),
        json.dumps({"containerDefinitions": [{"logConfiguration": {"logDriver": "awsfirelens"}}]}),
        json.dumps({"firelensConfiguration": {"type": "fluentbit"}}),
    ],
)
def test_nothing_is_guessed_of_a_placeholder_or_of_what_a_part_leaves_out(check, text):
    run = check(text)
    assert (run.code, places(run)) == (0, [])


@pytest.mark.parametrize(
    "content",
    [
        FAULTY,
        [{"family": "a", "containerDefinitions": [web()]}, {"taskDefinition": {"containerDefinitions": [FAULTY]}}],
        {"taskDefinitions": [{"family": "a", "revision": 1, "containerDefinitions": [FAULTY]}]},
        json.dumps(TEXT),
        json.dumps(TEXT)[1:-1],
        f"  + containerDefinitions: {json.dumps(TEXT)}\r\n",
        f'\x1b[33m~ containerDefinitions   : "[]" => {json.dumps(TEXT)}\x1b[0m',
        pytest.param(gzip.compress(TEXT.encode()), id="gzip"),  # the bytes hold the time, and an id must not
    ],
)
def test_the_fault_is_found_in_each_form(check, content):
    assert [policy for policy, *_ in places(check(content))] == ["env-value-missing"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("- name: web\n  image: nginx", "is YAML"),
        ("Resources:\n  T:\n    Type: AWS::ECS::TaskDefinition", "`cfn-lint`"),
        ({"format_version": "1.2", "terraform_version": "1.9", "resource_changes": []}, "a Terraform plan"),
        ({"version": 4, "terraform_version": "1.9", "resources": []}, "a Terraform state"),
        ('{"sequence":0,"timestamp":1,"preludeEvent":{}}\n{"sequence":1}', "an event log"),
        ('warning: A new version is available\n{"steps": []}', "before the JSON at line 2"),
        (f"[INFO] logged in\n{TEXT}", "before the JSON at line 2"),
        ('[%{ for a in b }{"name": "${a}"},%{ endfor }]', "Fill it in"),
        ('[{"name": "a"{% if b %}, "image": "b"{% endif %}}]', "Fill it in"),
        ('[{"name": "a", "image": "b" ${more}}]', "Fill it in"),
        ('${jsonencode([{name = "a"}])}', "Fill it in"),
    ],
)
def test_what_is_not_read_is_named(check, content, words):
    run = check(content)
    assert (run.code, words in run.err, "json.dumps" in run.err) == (2, True, False), run.err


def test_the_size_limit_holds_for_what_a_gzip_file_unpacks_to(check, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    assert "unpacks to more than" in check(gzip.compress(b" " * 2000)).err


@pytest.mark.parametrize(
    ("old", "new", "code"), [("a", "${a}", 0), ("echo ${A}", "echo ${A}", 0), ("echo ${A}", "rm ${A}", 1)]
)
def test_in_a_diff_the_same_placeholder_syntax_on_both_sides_is_text(cli, old, new, code):
    assert cli("diff", "a", "b", files={"a": [web(command=[old])], "b": [web(command=[new])]}).code == code
