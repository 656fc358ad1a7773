"""The option `exempt`."""

import random
from dataclasses import replace
from datetime import date

import pytest

from policies import testing
from policies.rules import RULES
from policies.runner import exemptions
from policies.runner.config import parse_config
from policies.runner.run import run_rules

from ..helpers import env, found, results, task, web

FAULTY = web(environment=env(("A", None)))
ALL = {"all": "advisory"}


def exempting(glob, policy="env-value-missing", **fields):
    return {policy: {"exempt": [{"resource": glob, "reason": "being retired", **fields}]}}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_every_policy_takes_exemptions(rule):
    assert results(*rule.example.before, config=ALL | exempting("api", rule.name)) == []
    assert results(*rule.example.before, config=ALL | exempting("other", rule.name))


@pytest.mark.parametrize(
    ("glob", "exempt"),
    [("a?i", True), ("urn:pulumi:dev::*", True), ("*::api", True), ("ap", False), ("API", False), ("[", False)],
)
def test_the_glob_is_matched_against_the_whole_name_and_urn(glob, exempt):
    assert bool(found(task(FAULTY), config=exempting(glob))) != exempt


def test_an_exempt_resource_is_not_remediated():
    mock, config = testing.task_definition([FAULTY], resource_name="api[0]"), {"all": "remediate"}
    assert "null" in testing.remediate(mock, config=config | exempting("api[0]"))["containerDefinitions"]
    assert "null" not in testing.remediate(mock, config=config | exempting("other"))["containerDefinitions"]


@pytest.mark.parametrize(
    ("day", "reported", "notice"),
    [(5, False, None), (6, False, "last day is 2030-01-20"), (20, False, "last day"), (21, True, "ended on")],
)
def test_expiry(monkeypatch, day, reported, notice):
    monkeypatch.setattr(exemptions, "today", lambda: date(2030, 1, day))
    warnings, settings = [], parse_config(exempting("api", expires="2030-01-20"))
    assert any(result.findings for result in run_rules([task(FAULTY)], settings, warnings.append)) == reported
    assert [notice in warning for warning in warnings] == [True] * bool(notice)


def test_the_longest_exemption_counts_and_an_ended_one_is_silent_on_a_mended_resource():
    config = exempting("api", expires="2001-01-01")
    assert found(task(web()), config=config) == []
    config["env-value-missing"]["exempt"].append({"resource": "*", "reason": "for good"})
    assert found(task(FAULTY), config=config) == []


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"resource": "a"}, "exempt[0]: 'reason' is a required property"),
        ({"resource": "a", "reason": " "}, "exempt[0].reason: is blank"),
        ({"resource": "a", "reason": "b", "expires": "2030-02-30"}, "2030-02-30 is not a day of the calendar"),
        ({"resource": "a", "reason": "b", "expires": "20300101"}, "is not a date as YYYY-MM-DD"),
        ({"resource": "a", "reason": "b", "expire": "2030-01-01"}, "did you mean `expires`?"),
        ("a", "is not of type 'object'"),
    ],
)
def test_check_refuses_a_bad_exemption(cli, entry, words):
    files = {"a.json": [web()], "c.json": {"read-back": {"exempt": [entry]}}}
    done = cli("check", "a.json", "--config", "c.json", files=files)
    assert done.code == 2
    assert words in done.err


def test_check_honours_exemptions_and_warns_once(cli):
    config = exempting("old/*", expires=str(exemptions.today()))
    done = cli(
        "check", "old", "--config=c.json", files={"old/a.json": [FAULTY], "old/b.json": [FAULTY], "c.json": config}
    )
    assert (done.code, done.err.count("its last day is")) == (0, 1)


@pytest.mark.parametrize("given", ["old/a.json", "./old/a.json", "{}/old/a.json", "old/../old", "."])
@pytest.mark.parametrize("glob", ["old/a.json", "./old/*", "{}/old/a.json", "a.json"])
def test_a_file_is_matched_however_its_path_is_spelt(cli, tmp_path, given, glob):
    files = {"old/a.json": [FAULTY], "c": exempting(glob.format(tmp_path / "cli"))}
    assert cli("check", given.format(tmp_path / "cli"), "--config=c", files=files).code == 0


@pytest.mark.parametrize(
    ("name", "glob", "exempt"),
    [
        ("api[0]", "*::api[0]", True),
        ("api[10]", "api[1?]", True),
        ("api0", "api[0]", False),
        ("api1", "api[0-9]", True),
    ],
)
def test_brackets_in_a_name(name, glob, exempt):
    assert bool(testing.check(testing.task_definition([FAULTY], resource_name=name), config=exempting(glob))) != exempt


def test_exempt_under_all_is_refused_as_pulumi_ignores_it():
    with pytest.raises(ValueError, match="Pulumi ignores `exempt` under `all`"):
        parse_config(exempting("api", "all"))


def test_the_index_of_globs_finds_what_trying_each_one_finds():
    generator = random.Random(1)

    def text(parts):
        return "".join(generator.choices(parts, k=generator.randint(1, 4)))

    words = ["a", "b", "-a-rather-long-name", "[a]", "[ab]", "]", "["]
    globs = [
        exemptions.Exemption("p", start + text([*words, "*", "?"]) + "*", "r", any_stack=any_stack)
        for start in ("", "urn:pulumi:prod::*")
        for any_stack in (False, True)
        for _ in range(50)
    ]
    indexed = exemptions.Exemptions(globs)
    for _ in range(100):
        name = text(words)
        resource = replace(task(FAULTY), name=name, urn=f"urn:pulumi:dev::shop::type::{name}")
        tried = [each for each in globs if any(each.pattern.match(each.as_compared(n)) for n in (name, resource.urn))]
        assert indexed.matching(resource) == tried
