"""What `why` learns and quotes, from a stand-in for the CLI.

It follows Pulumi's source: pkg/cmd/pulumi/config/config.go and pkg/cmd/esc/cli/env_open.go. No Pulumi Cloud is used.
"""

import json
import sys
import tempfile

import pytest

from policies.live import failures
from policies.live.process import Finished
from policies.live.stack import LiveStack
from policies.readers import Assumptions, InputError

STAND_IN = """
import json, os, sys, tempfile
words = " ".join(word for word in sys.argv[1:] if not word.startswith("-") and "=" not in word)
print(words, file=open("commands", "a"))
answers = json.load(open("answers.json"))
if words not in answers:
    sys.exit("error: no such thing")
answer = answers[words]
if words.startswith("env open"):
    if any(word.startswith("--stack") for word in sys.argv):
        sys.exit("error: unknown flag: --stack")
    for name, file in answer["value"].get("files", {}).get("value", {}).items():
        answer["value"]["environmentVariables"]["value"][name] = file | {"value": tempfile.mkstemp(prefix="esc-")[1]}
print(answer if isinstance(answer, str) else json.dumps(answer).replace("FRESH", os.urandom(8).hex()))
sys.exit(words == "preview" and "diagnostics" in answer)
"""
PASSES = {"changeSummary": {}}
FAILS = {"diagnostics": [{"severity": "error", "message": "\x1b[31mbad\x1b[0m tulip"}]}
IMPORTS = "environment: [shop/dev]"
SECURE = "config: {'shop:pw': {secure: abc}}"


def node(value, source="shop/dev"):
    """In the detailed format. A text is secret unless it is `open`."""
    inner = {key: node(each, source) for key, each in value.items()} if isinstance(value, dict) else value
    secret = {"secret": True} if isinstance(value, str) and value != "open" else {}
    return {"value": inner, **secret, "trace": {"def": {"environment": source}}}


@pytest.fixture
def live(tmp_path, monkeypatch):
    def make(config, answers, *arguments):
        (tmp_path / "pulumi").write_text(f"#!{sys.executable} -S\n{STAND_IN}", encoding="utf-8")
        (tmp_path / "pulumi").chmod(0o755)
        (tmp_path / "Pulumi.yaml").write_text("name: shop\nruntime: go\n", encoding="utf-8")
        if config is not None:
            (tmp_path / "Pulumi.dev.yaml").write_text(config, encoding="utf-8")
        answers = {"preview": PASSES, "stack": "acme/shop/dev"} | answers
        (tmp_path / "answers.json").write_text(json.dumps(answers), encoding="utf-8")
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        stack = LiveStack(tmp_path, "dev", arguments, Assumptions(), lambda _: None, replay=False)
        return stack.observe(pytest.fail)[1]

    return make


def found(observed, *texts):
    return [text for text in texts if observed.secrets.find(text)]


@pytest.mark.parametrize("preview", [PASSES, FAILS])
def test_without_secrets_or_an_environment_nothing_more_is_run(live, tmp_path, preview):
    assert not live("config: {'shop:a': b}", {"preview": preview}).secrets.are_missing()
    assert (tmp_path / "commands").read_text(encoding="utf-8") == "preview\n"


@pytest.mark.parametrize("config", [IMPORTS, "environment: {imports: [{shop/dev: {merge: false}}]}", None])
def test_an_environments_variables_and_files_are_known_and_no_file_is_left(live, tmp_path, config):
    environment = node({"environmentVariables": {"A": "tulip", "B": "open"}, "files": {"KEY": "daisy"}})
    observed = live(config, {"env open acme/shop/dev": environment, "config env ls": ["shop/dev"]})
    assert (tmp_path / "commands").read_text(encoding="utf-8") == "preview\n"
    assert found(observed, "tulip", "daisy", "open") == ["tulip", "daisy"]
    assert list(tmp_path.rglob("esc-*")) == []


@pytest.mark.parametrize("flag", [["--override-env", "shop/dev=shop/qa"], ["--override-env=shop/dev=shop/qa"]])
def test_the_replacement_of_an_environment_is_opened(live, flag):
    answers = {
        "preview": PASSES | {"config": {"shop:token": "[secret]"}},
        "config": {},
        "env open acme/shop/qa": node({"pulumiConfig": {"token": "tulip"}}, "shop/qa"),
    }
    assert found(live(IMPORTS, answers, *flag), "tulip") == ["tulip"]


@pytest.mark.parametrize(
    ("config", "answers", "arguments"),
    [
        (IMPORTS, {}, []),
        (IMPORTS, {"env open acme/shop/dev": node({"environmentVariables": {"A": "FRESH"}})}, []),
        (IMPORTS, {"env open acme/shop/dev": node({})}, ["--override-env=shop/base=shop/qa"]),
        (IMPORTS, {"env open acme/shop/qa": node({"a": "open"})}, ["--override-env=shop/dev=shop/qa"]),
        ("environment: {values: {environmentVariables: {A: {'fn::secret': x}}}}", {}, []),
        (None, {}, []),
    ],
    ids=["refused", "new each time", "deep override", "override that is deep too", "inline", "remote"],
)
def test_secrets_that_cannot_be_learned_are_missing(live, config, answers, arguments):
    assert live(config, answers, *arguments).secrets.are_missing()


def test_a_failed_preview_without_a_config_is_quoted_and_its_secrets_are_known(live):
    observed = live(SECURE, {"preview": FAILS, "config": {"shop:pw": {"value": "tulip", "secret": True}}})
    [error] = observed.errors
    assert error.quoted == ["bad tulip"]
    assert error.problem.endswith("in the job's log; `pulumi preview` prints it too")
    assert found(observed, "tulip") == ["tulip"]


def test_nothing_is_quoted_if_the_secrets_cannot_be_learned(live):
    [error] = live(SECURE, {"preview": FAILS}).errors
    assert not error.quoted
    assert error.problem.endswith("Run `pulumi preview` to see it")


def test_output_that_is_no_preview_is_not_published(live):
    with pytest.raises(InputError, match="printed something other") as raised:
        live(SECURE, {"preview": "tulip"})
    assert "tulip" not in raised.value.problem


@pytest.mark.parametrize("text", ["error: preview [secret]", "[secret]: [secret] failed", "preview [secret]ed"])
def test_a_blocked_preview_is_recognised_when_pulumi_masks_its_own_words(text):
    digest = {"diagnostics": [{"severity": "error", "message": text}]}
    assert "gave no reason" in failures.explain_failed_preview(Finished(255, b"", ""), digest).problem
