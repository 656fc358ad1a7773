"""What all the commands share."""

import json
import subprocess
import sys

from policies import __version__

from ..helpers import ROOT, env, web

FAULTY = web(environment=env(("A", "é"), ("FLAG", None)))
TASK = {"family": "api", "containerDefinitions": [FAULTY]}
TEXT = json.dumps(TASK, indent=2, ensure_ascii=False)


def test_colour_only_on_a_terminal_without_no_color(cli, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" not in cli("check", "a.json", files={"a.json": TEXT}).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[31m[mandatory]" in cli("check", "a.json").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in cli("check", "a.json").out


def test_help_and_version(cli):
    assert "pulumi preview --json | ecs-diff-guard explain -" in cli("--help").out
    assert cli("--version").out == f"ecs-diff-guard {__version__}\n"
    assert cli().code == cli("check", "--provider-version=new", "a").code == 2


def test_standard_input_on_a_narrow_code_page_without_pulumi(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-X", "importtime", "-m", "policies", "check", "-"]
    text = json.dumps([web(name="é", cpu="1")])
    done = subprocess.run(command, cwd=ROOT, input=text.encode("utf-16"), capture_output=True, check=False)
    assert done.returncode == 1
    assert b'container "\\xe9"' in done.stdout
    assert b"policies.cli" in done.stderr
    assert b"pulumi" not in done.stderr
