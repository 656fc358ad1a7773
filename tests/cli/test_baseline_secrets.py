"""`baseline` writes no name that a secret input hides, and its file still lets today's findings pass."""

import json

import pytest

from ..helpers import env, web
from ..pulumi_files import export, secret, state, values

HIDDEN = "xK9fQ2zLp0Tulip"
FAULTY = web(environment=env((HIDDEN, None)))


def task(container, name="api", stored=None):
    sent, stored = (
        values() | {"containerDefinitions": secret(plaintext=json.dumps(json.dumps([each])))}
        for each in (container, stored or container)
    )
    return state(sent, stored, name)


def make(cli, content, *args):
    return cli("baseline", "s.json", *args, files={"s.json": content})


def check(cli, content, config, file="s.json"):
    return cli("check", file, "--config=b", files={file: content, "b": config})


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        (FAULTY, {"container": "web", "path": "environment"}),
        (FAULTY | {"name": HIDDEN}, {"path": "environment"}),
        (web(environment=env(("A", None))) | {"name": HIDDEN}, {"path": "environment[A].value"}),
        (web(environment=env(("A", None))), {"container": "web", "path": "environment[A].value", "exact": True}),
    ],
)
def test_it_exempts_the_nearest_open_place(cli, container, expected):
    content = export(task(container))
    run = make(cli, content)
    (exemption,) = json.loads(run.out)["env-value-missing"]["exempt"]
    assert ("secret name" in exemption.pop("reason")) == ("exact" not in expected)
    assert ("secret name" in run.err) == ("exact" not in expected)
    assert exemption == {"resource": task(container)["urn"], **expected}
    assert HIDDEN not in run.out + run.err
    assert check(cli, content, run.json).code == 0


@pytest.mark.parametrize("name", ["web", HIDDEN])
@pytest.mark.parametrize("fields", [{HIDDEN: 1}, {"dockerLabels": {HIDDEN: 1}}, {"dockerLabels": {HIDDEN: "a"}}])
def test_a_hidden_key_passes(cli, name, fields):
    content = export(task(web(**fields) | {"name": name}, stored=web() | {"name": name}))
    run = cli("baseline", "s.json", "--config=c", files={"s.json": content, "c": {"all": "mandatory"}})
    assert check(cli, content, {"all": "mandatory"}).code == 1
    assert HIDDEN not in run.out + run.err
    assert check(cli, content, run.json).code == 0


@pytest.mark.parametrize("options", [[], ["--all-stacks"]])
@pytest.mark.parametrize("name", ["api", "api*", "api?", "api[0]", "api[01]", "api[*]"])
def test_it_covers_no_other_resource(cli, name, options):
    config = make(cli, export(task(FAULTY, name)), *options).json
    names = ["api", "api0", "api*", "api?", "api[0]", "api[01]", "api[*]", "api[[]0]"]
    passing = [each for each in names if check(cli, export(task(FAULTY, each)), config).code == 0]
    assert passing == [name]
    in_another_stack = json.dumps(export(task(FAULTY, name))).replace("pulumi:dev::", "pulumi:qa::")
    assert check(cli, in_another_stack, config).code == (0 if options else 1)


def test_it_covers_no_file_of_the_same_name(cli):
    content = [web(dockerLabels={HIDDEN: secret(plaintext='"a"')})]
    config = make(cli, content).json
    assert check(cli, content, config).code == 0
    assert check(cli, content, config, "other/s.json").code == 1


def test_an_exemption_with_the_real_names_still_matches(cli):
    faulty = task(FAULTY | {"name": HIDDEN})
    exemption = {"resource": faulty["urn"], "container": HIDDEN, "path": f"environment[{HIDDEN}].value"}
    config = {"env-value-missing": {"exempt": [exemption | {"exact": True, "reason": "old"}]}}
    assert check(cli, export(faulty), {}).code == 1
    assert check(cli, export(faulty), config).code == 0
