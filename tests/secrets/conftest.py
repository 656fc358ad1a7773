"""The ways in. Each takes a planted definition and its secrecy (`open`, `input` or `known`), and returns an Outcome."""

import io
import json
import os
from typing import NamedTuple

import pulumi
import pytest

from policies.cli.output import FORMATS

from ..pack.conftest import gated, serve  # noqa: F401
from ..pulumi_files import state
from .recorded import as_sent, export_of, install_pulumi, marked, preview_of

_OF_THE_VERDICT = ("policy", "level", "origin", "fate", "every_run", "certain")


class Outcome(NamedTuple):
    published: dict[str, str]  # by format
    errors: str  # standard error
    verdict: object

    @property
    def everything(self):
        return "\n".join([*self.published.values(), self.errors])


def _verdict_in(value):
    """The fields of a JSON report that say what was decided, at any depth."""
    if isinstance(value, list):
        return [each for item in value for each in _verdict_in(item)]
    if not isinstance(value, dict):
        return []
    return [*(f"{key}={value[key]}" for key in _OF_THE_VERDICT if key in value), *_verdict_in(list(value.values()))]


@pytest.fixture
def own_config():
    """The SDK's config is global, so a test that fills it starts and ends with an empty one."""
    pulumi.runtime.set_all_config({}, [])
    yield
    pulumi.runtime.set_all_config({}, [])


@pytest.fixture
def in_each_format(cli):
    def run(command, *arguments, files):
        formats = FORMATS[command]
        runs = {name: cli(command, *arguments, f"--format={name}", files=files) for name in formats}
        verdict = [each.code for each in runs.values()], sorted(_verdict_in(runs["json"].json))
        errors = "".join(each.err for each in runs.values())
        return Outcome({name: each.out for name, each in runs.items()}, errors, verdict)

    return run


@pytest.fixture
def why(cli, tmp_path, monkeypatch):
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def run(planted, secrecy, *options, error=None):
        install_pulumi(folder, planted, secrecy, error)
        outputs = [f"--output={name}=report.{name}" for name in FORMATS["why"]]
        files = {"Pulumi.yaml": "name: shop\nruntime: go\n", "Pulumi.dev.yaml": "config: {}\n"}
        ran = cli("why", "--stack=dev", *outputs, *options, files=files)
        reports = {name: (tmp_path / "cli" / f"report.{name}").read_text(encoding="utf-8") for name in FORMATS["why"]}
        verdict = ran.code, sorted(_verdict_in(json.loads(reports["json"])))
        return Outcome(reports | {"standard output": ran.out}, ran.err, verdict)

    return run


@pytest.fixture
def check(in_each_format):
    def run(planted, secrecy, *options):
        exported = export_of(planted, secrecy, sent=planted.new, stored=planted.old)
        return in_each_format("check", "stack.json", *options, files={"stack.json": exported})

    return run


@pytest.fixture
def explain(in_each_format):
    def run(planted, secrecy, *options):
        exported = export_of(planted, secrecy, sent=planted.new, stored=planted.old)
        return in_each_format("explain", "stack.json", *options, files={"stack.json": exported})

    return run


@pytest.fixture
def explain_preview(in_each_format):
    def run(planted, secrecy, *options):
        return in_each_format("explain", "saved.json", *options, files={"saved.json": preview_of(planted, secrecy)})

    return run


@pytest.fixture
def diff(in_each_format):
    def run(planted, secrecy, *options):
        assert secrecy == "open", "a definition file cannot be secret as a whole"
        files = {"old.json": planted.old, "new.json": planted.new}
        return in_each_format("diff", *files, *options, files=files)

    return run


@pytest.fixture
def baseline(cli):
    """Its verdict includes that of `check` under the config that it wrote."""

    def run(planted, secrecy):
        exported = export_of(planted, secrecy, sent=planted.new, stored=planted.new)
        written = cli("baseline", "stack.json", files={"stack.json": exported})
        checked = cli("check", "stack.json", "--config=ours.json", files={"ours.json": written.out})
        outputs = {"config": written.out, "check": checked.out}
        return Outcome(outputs, written.err + checked.err, (written.code, checked.code))

    return run


@pytest.fixture
def mocks(cli, monkeypatch):
    """The command behind TypeScript's `PolicyMocks`."""

    def run(planted, secrecy):
        resource = state(marked(planted.new, planted, secrecy, as_sent), name=planted.name)
        request = json.dumps({"resources": [{key: resource[key] for key in ("urn", "inputs")}]}).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(request), encoding="utf-8"))
        ran = cli("mocks")
        return Outcome({"json": ran.out}, ran.err, (ran.code, _verdict_in(ran.json)))

    return run
