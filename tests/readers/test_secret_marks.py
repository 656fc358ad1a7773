"""The readers mark what is secret, so `check`, `explain` and `diff` hide it, with the same verdict."""

import json

import pytest

from ..helpers import env, web
from ..pulumi_files import PROVIDER, export, preview, secret, state, step, values

KEY, NAME, NUMBER = "tulip-key", "xK9fQ2zLp0Tulip", 6071
SENT = values(web(dockerLabels={KEY: "a"}, environment=env((NAME, None)), memory=NUMBER))
STORED = values(web(memory=NUMBER))
SERVICE = "aws:ecs/service:Service"
OPTIONS = [[], ["--format=json"], ["--full", "--show-values"]]


def marked(inputs, form="plaintext"):
    text = inputs["containerDefinitions"]
    return inputs | {"containerDefinitions": secret(**{form: json.dumps(text) if form == "plaintext" else text})}


def leaks(run):
    return [word for word in (KEY, NAME, str(NUMBER)) if word in run.out + run.err]


def checkpoint(each):
    return {"version": 3, "checkpoint": {"stack": "dev", "latest": {"resources": [each]}}}


def replacement(old, new):
    return preview(step("replace", old, new, "containerDefinitions"))


OPEN = state(SENT, STORED)
FILES = {
    "export": (export(OPEN), export(state(marked(SENT), marked(STORED)))),
    "only the input": (export(OPEN), export(state(marked(SENT, "value"), STORED))),
    "only the output": (export(OPEN), export(state(SENT, marked(STORED)))),
    "checkpoint": (checkpoint(OPEN), checkpoint(state(marked(SENT), marked(STORED)))),
    "only the old side": (replacement(OPEN, state(SENT)), replacement(state(marked(SENT), STORED), state(SENT))),
    "only the new side": (replacement(OPEN, state(SENT)), replacement(OPEN, state(marked(SENT)))),
    "only before the refresh": tuple(
        preview(step("refresh", before, OPEN), step("replace", OPEN, state(SENT), "containerDefinitions"))
        for before in (OPEN, state(marked(SENT), STORED))
    ),
}


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("command", [["check"], ["check", "--format=json"], *(["explain", *each] for each in OPTIONS)])
def test_a_secret_definition_is_hidden_and_has_the_same_verdict(cli, kind, command):
    plain, hidden = (cli(*command, "s.json", files={"s.json": each}) for each in FILES[kind])
    assert leaks(plain)
    assert not leaks(hidden), hidden.out
    assert hidden.code == plain.code


def retagged(name, tags, *others, **fields):
    old, new = (state({"name": "api", "tags": tags}, type_=SERVICE) for _ in range(2))
    change = step("update", old, new, name) | {"detailedDiff": {f'{name}["{KEY}"]': {"kind": "update"}}}
    return preview(*others, change) | fields


def provider(default_tags):
    return step("same", *[{"urn": PROVIDER, "inputs": {"defaultTags": default_tags}}] * 2)


@pytest.mark.parametrize(
    ("plain", "hidden"),
    [
        (retagged("tags", {}), retagged("tags", "[secret]")),
        (retagged("tagsAll", {}), retagged("tagsAll", "[secret]")),
        (retagged("tagsAll", {}, provider("{}")), retagged("tagsAll", {}, provider("[secret]"))),
        (retagged("tagsAll", {}), retagged("tagsAll", {}, config={"aws:defaultTags": '{"tags":"[secret]"}'})),
    ],
)
@pytest.mark.parametrize("options", OPTIONS[:2])
def test_the_key_of_a_secret_tag_is_hidden(cli, plain, hidden, options):
    plain, hidden = (cli("explain", "p.json", *options, files={"p.json": each}) for each in (plain, hidden))
    assert leaks(plain), plain.out
    assert not leaks(hidden), hidden.out
    assert hidden.code == plain.code


@pytest.mark.parametrize("files", [("a.json", "b.json"), ("b.json", "a.json")])
@pytest.mark.parametrize("options", OPTIONS)
def test_a_wrapper_in_either_file_of_a_diff_is_hidden(cli, files, options):
    wrapped = web(dockerLabels={KEY: "a"}, environment=[{"name": NAME, "value": secret(plaintext=f'"{KEY}"')}])
    run = cli("diff", *files, *options, files={"a.json": [wrapped], "b.json": [web()]})
    assert not leaks(run), run.out


def test_a_wrapper_in_a_definition_file_is_hidden(cli):
    run = cli("check", "a.json", files={"a.json": [web(dockerLabels={KEY: secret(plaintext='"a"')})]})
    assert "(secret)" in run.out
    assert not leaks(run)


def test_the_mocks_command_hides_a_secret_definition(cli, monkeypatch):
    request = json.dumps({"resources": [state(marked(SENT, "value"))]}).encode()
    monkeypatch.setattr("policies.cli.commands.mocks.read_bytes", lambda _: request)
    run = cli("mocks")
    assert "env-value-missing" in run.out
    assert not leaks(run)
