"""Each way in which `why` cannot finish gets its cause and the next step."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from policies.live import process
from standin.account import Account
from standin.loopback import serve

from ..helpers import ROOT
from .programs import program
from .test_why import causes

SECRET_AND_FAULT = """
task("vault", [web(user=Output.secret("hunter2"))])
api = task("api", [web(environment=NO_VALUE)])
"""


def outcome(done, words):
    return done.returncode, words in done.stdout + done.stderr


def test_without_a_project_a_stack_a_login_or_ecs(stack):
    stack.write_program(program(""))
    assert outcome(stack.guard("why"), "the stack has no ECS in it") == (2, True)
    assert stack.guard("why", "--allow-empty").returncode == 0
    assert outcome(stack.guard("why", "--cwd", stack.folder), "found no project. Run the command in") == (2, True)
    assert outcome(stack.guard("why", "--stack=other"), "has no stack of that name") == (2, True)
    assert outcome(stack.guard("why", "--", "--no-such-flag"), "does not know an argument") == (2, True)
    stack.output("stack", "unselect")
    assert outcome(stack.guard("why"), "has no stack selected. Pass --stack") == (2, True)
    with serve(lambda _: (401, {})) as url:
        stack.env["PULUMI_BACKEND_URL"] = url
        assert outcome(stack.guard("why"), "is not logged in. Run `pulumi login`") == (2, True)


def test_without_pulumi_or_with_output_that_is_not_json(stack, tmp_path):
    stack.initialise()
    stack.env["PATH"] = str(tmp_path)
    assert outcome(stack.guard("why"), "pulumi is not on PATH. Install it") == (2, True)
    (tmp_path / "pulumi").write_text("#!/bin/sh\necho 'Welcome! hunter2'\necho '{}'\n", encoding="utf-8")
    (tmp_path / "pulumi").chmod(0o755)
    done = stack.guard("why")
    assert (*outcome(done, "printed something other than a preview's JSON"), "hunter2" in done.stderr) == (
        2,
        True,
        False,
    )
    (tmp_path / "pulumi").write_text("#!/bin/sh\necho '{}'\necho 'error: no poetry' >&2\nexit 255\n", encoding="utf-8")
    done = stack.guard("why")
    assert outcome(done, "failed before the preview began. Its error is on standard error") == (2, True)
    assert outcome(done, "| error: no poetry") == (2, True)


def test_a_program_that_raises_shows_its_error_and_what_was_reached(stack):
    stack.write_program(program(SECRET_AND_FAULT + "api.urn.apply(lambda _: 1 / 0)"))
    done = stack.guard("why")
    assert outcome(done, "| ZeroDivisionError") == (1, True)
    assert "env-value-missing" in done.stdout
    stack.write_program(program("raise ValueError('::error::no region')"))
    done = stack.guard("why", "--format=json")
    assert outcome(done, "no region") == (2, True)


def test_a_preview_that_a_pack_blocks(stack, tmp_path):
    stack.write_program(program('task("api", [web(cpus=1)])'))
    (tmp_path / "strict.json").write_text('{"all": "mandatory"}', encoding="utf-8")
    done = stack.guard("why", "--", "--policy-pack", ROOT, "--policy-pack-config", tmp_path / "strict.json")
    assert outcome(done, "as when a policy pack blocks it. Run `pulumi preview`") == (2, True)
    assert "unknown-fields" in done.stdout


def test_without_the_passphrase_what_is_deployed_is_checked(stack):
    stack.write_program(program(SECRET_AND_FAULT))
    stack.up(pack=None)
    del stack.env["PULUMI_CONFIG_PASSPHRASE"]
    done = stack.guard("why")
    assert outcome(done, "Set PULUMI_CONFIG_PASSPHRASE") == (1, True)
    assert ("environment[FLAG]" in done.stdout, "a secret in it stayed hidden" in done.stdout) == (True, True)


def test_without_a_pipe_it_goes_on_without_secrets(stack, cli, monkeypatch):
    stack.write_program(program(SECRET_AND_FAULT))
    stack.up(pack=None)
    monkeypatch.setattr(os, "environ", stack.env)
    monkeypatch.setattr(process, "HAS_PIPES", False)
    run = cli("why", f"--cwd={stack.project}")
    assert (run.code, "could reach no pipe" in run.out) == (1, True)


@pytest.mark.parametrize("failing", [["history"], ["history", "export"]], ids=" and ".join)
def test_a_failed_history_is_not_read_as_an_empty_one(stack, failing):
    stack.write_program(program('aws.ecs.Service("api", task_definition=task("web", [web()]).arn, desired_count=3)'))
    stack.up(pack=None)
    Account(stack.folder).set_outside("api", {"desiredCount": 10})
    stack.output("refresh", "--yes", "--skip-preview")
    stack.wrap_pulumi(f"if args[0] == 'stack' and args[1] in {failing}: sys.exit('error: tulip')")
    done = stack.guard("why", "--format=json")
    assert done.stdout, done.stderr
    assert causes(json.loads(done.stdout)) == [("Service api", "desiredCount", None)]
    assert "history could not be read" in done.stdout
    assert "tulip" not in done.stdout


def processes_in(folder):
    def is_in(entry):
        try:
            return f"STANDIN_FOLDER={folder}".encode() in (entry / "environ").read_bytes().split(b"\0")
        except OSError:
            return False

    return list(filter(is_in, Path("/proc").glob("[0-9]*")))


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "a cancelled job"])
def test_an_interrupt_stops_pulumi_and_leaves_nothing(stack, number):
    started = stack.folder / "started"
    hang = f"task('api', [web()]).urn.apply(lambda _: (open({str(started)!r}, 'w'), __import__('time').sleep(300)))"
    stack.write_program(program(hang))
    stack.initialise()
    command = [sys.executable, "-m", "policies", "why", f"--cwd={stack.project}"]
    heed = partial(signal.signal, number, signal.SIG_DFL)  # a shell starts a background job with Ctrl-C ignored
    with subprocess.Popen(command, cwd=ROOT, env=stack.env, stderr=subprocess.PIPE, preexec_fn=heed) as running:
        while not started.exists() and running.poll() is None:
            time.sleep(0.1)
        assert len(processes_in(stack.folder)) > 3
        running.send_signal(number)
        assert (running.wait(timeout=120), running.stderr.read()) == (130, b"")
    for _ in range(100):  # a killed process takes a moment to go
        if processes_in(stack.folder):
            time.sleep(0.1)
    assert (processes_in(stack.folder), list((stack.folder / "tmp").iterdir())) == ([], [])
