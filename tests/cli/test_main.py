"""What all the commands share."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from policies import __version__

from ..helpers import INPUTS, ROOT, env, web
from ..pulumi_files import export, state, values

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


@pytest.mark.parametrize("module", ["policies.live", "policies.diagnosis.facts", "policies.cli.output.markdown"])
def test_check_does_not_import_what_it_does_not_need(module):
    program = "import sys; from policies.cli.main import main; main(['check', '-']); print(*sys.modules)"
    text = json.dumps([web()])
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, input=text, capture_output=True, text=True, check=True
    )
    assert "Checked 1 task definition" in done.stdout
    assert module not in done.stdout.split()


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full and ulimit")
@pytest.mark.parametrize(
    ("shell", "code", "said"),
    [
        ("{} >/dev/full", 2, "error: No space left on device.\n"),
        ("{} >&-", 2, "error: standard output is closed.\n"),
        ("{} - <&- >/dev/null", 2, "error: <stdin> cannot be read: it is closed, or was already read.\n"),
        ("{} missing >/dev/null 2>/dev/full", 2, ""),
        ("{} missing >/dev/null 2>&-", 2, ""),
        ("ulimit -v 150000; {} >/dev/null", 0, ""),
    ],
)
def test_no_traceback_from_the_operating_system(shell, code, said):
    command = shell.format(shlex.join([sys.executable, "-m", "policies", "check", str(INPUTS / "one-container.json")]))
    done = subprocess.run(["sh", "-c", command], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (code, said)


def failing_with(error, cli, monkeypatch):
    def fail(_):
        raise error

    monkeypatch.setattr("policies.readers.read_bytes", fail)
    return cli("check", "a.json", may_crash=True)


@pytest.mark.parametrize(("error", "code", "lines"), [(KeyboardInterrupt(), 130, 0), (MemoryError(), 2, 1)])
def test_no_other_failure_exits_1(cli, monkeypatch, error, code, lines):
    run = failing_with(error, cli, monkeypatch)
    assert (run.code, len(run.err.splitlines())) == (code, lines)


def test_a_crash_gives_the_version_and_the_frames_and_no_value(cli, monkeypatch):
    run = failing_with(KeyError("hunter2"), cli, monkeypatch)
    request, version, *frames = run.err.splitlines()
    assert (run.code, "include these lines" in request, __version__ in version) == (2, True, True)
    assert [re.sub(r":\d+", "", frame) for frame in frames[-2:]] == [
        "  readers/__init__.py in read",
        "  .../test_main.py in fail",
    ]
    assert ("hunter2" in run.err, str(ROOT) in run.err) == (False, False)


@pytest.mark.parametrize("command", ["check", "explain", "check --format=json"])
def test_no_name_becomes_a_github_command(cli, command):
    stack = export(state(values(FAULTY), values(web()), name="::error::##[error]"))
    said = cli(*command.split(), " ::a.json", files={" ::a.json": stack}).out
    assert [line for line in said.splitlines() if line.lstrip().startswith("::") or "##[" in line] == []


def test_a_long_name_does_not_multiply(cli):
    faulty = web(name="a" * 100_000, environment=env(*((f"V{number}", None) for number in range(100))))
    assert len(cli("check", "--format=json", "a.json", files={"a.json": [faulty]}).out) < 100_000
