"""The Action's real steps, run as the runner would run them, against a stand-in for GitHub."""

import json
import os
import re
import shutil
import subprocess

import pytest
import yaml

from standin.github import BOT, GitHub
from standin.loopback import serve
from standin.tools import TOOLS

from ..helpers import ROOT
from .programs import program

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
TOKEN = "ghs_made_up"
SOURCE = f"""
import os
assert "{TOKEN}" not in str(os.environ)
aws.ecs.Service("api", task_definition=task("api", [web(environment=NO_VALUE)]).arn)
"""


class Job:
    def __init__(self, stack):
        self.stack, self.temp, self.outputs = stack, stack.folder / "runner", {}
        self.temp.mkdir()
        (self.temp / "event").write_text('{"pull_request": {"number": 7}}', encoding="utf-8")

    def run(self, github, only=None, **inputs):
        """Returns the exit code and the log. The install is done once."""
        defaults = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        context = {f"inputs.{name}": value for name, value in (defaults | {"github-token": TOKEN} | inputs).items()}
        log = ""
        with serve(github) as url:
            for step in ACTION["runs"]["steps"]:
                is_done = step.get("id") == "install" and self.outputs
                if not (is_done or (only and only not in step["name"])):
                    done = self.step(step, context | self.outputs, url)
                    log += done.stdout
                    if done.returncode:
                        return done.returncode, log
        return 0, log

    def step(self, step, context, url):
        files = {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_EVENT_PATH": "event"}
        (self.temp / "output").write_bytes(b"")
        variables = {name: value for name, value in self.stack.env.items() if not name.startswith("GITHUB_")}
        variables |= {name: str(self.temp / file) for name, file in files.items()}
        variables |= {"RUNNER_TEMP": str(self.temp), "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_API_URL": url}
        variables |= {"GITHUB_REPOSITORY": "acme/shop", "GITHUB_WORKSPACE": str(self.stack.folder)}
        variables |= {name: context[value.strip("${ }")] for name, value in step.get("env", {}).items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command,
            cwd=self.stack.folder,
            env=variables,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        for name, value in re.findall(r"(\w+)=(.*)", (self.temp / "output").read_text(encoding="utf-8")):
            self.outputs[f"steps.{step['id']}.outputs.{name}"] = value
        return done


def test_the_action(stack):
    stack.write_program(program(SOURCE))
    stack.initialise()
    job, github, before = Job(stack), GitHub(TOKEN), sorted(stack.project.rglob("*"))
    code, log = job.run(github, **{"work-dir": "project", "stack-name": "dev"})
    assert (code, "::error file=project/__main__.py,line=" in log) == (1, True), log
    marker, _, body = github.comments[0]["body"].partition("\n")
    assert body == (job.temp / "summary").read_text(encoding="utf-8")
    assert "| `api` | created, then redeployed on every run |" in body
    assert sorted(stack.project.rglob("*")) == before

    # Its own comment is on the second page, behind another's with its marker and one that only quotes it.
    later = GitHub(TOKEN)
    for author, text in (("someone", marker), (BOT, f"> {marker}"), *[(BOT, "other")] * 120, (BOT, f"{marker}\nold")):
        later.add(author, text)
    job.run(later, only="Comment")
    assert [each["id"] for each in later.comments if body in each["body"]] == [123]

    code, log = job.run(GitHub(TOKEN, may_write=False), only="Comment")
    assert (code, log.startswith("::warning title=ecs-diff-guard::No comment was written: GitHub answered 403")) == (
        0,
        True,
    )

    code, log = job.run(github, **{"work-dir": "project", "stack-name": "$(touch hacked)"})
    assert (code, len(github.comments), (stack.folder / "hacked").exists()) == (2, 2, False), log


def test_a_stack_that_relies_on_a_remediation_passes_with_its_pack(stack):
    stack.write_program(program(SOURCE))
    stack.initialise()
    pack, config = "the pack", "$(touch ran) config.json"
    (stack.folder / pack).symlink_to(ROOT)
    shutil.copy(ROOT / "configs" / "remediate.json", stack.folder / config)
    job, github = Job(stack), GitHub(TOKEN)
    inputs = {"work-dir": "project", "stack-name": "dev", "policy-packs": f"\n  {pack} \r\n\n"}

    # `test_the_action` shows that the same program fails without the pack.
    code, log = job.run(github, **inputs, **{"policy-pack-configs": f"{config},\n"})
    assert code == 0, log
    assert "| `api` | created |" in github.comments[0]["body"]
    assert list(stack.folder.rglob("ran")) == []

    code, log = job.run(github, **inputs, **{"policy-pack-configs": "a.json, b.json\n/c.json"})
    assert code == 2, log
    assert "policy-packs lists 1, but policy-pack-configs lists 3" in log


def test_no_expression_reaches_a_script_and_one_step_has_the_token():
    steps = ACTION["runs"]["steps"]
    assert [step["name"] for step in steps if "${{" in step["run"]] == []
    assert [step["name"] for step in steps if "token" in json.dumps(step)] == ["Comment on the pull request"]


def test_actionlint_passes_the_workflows(tmp_path):
    """The example uses this Action, so its inputs are checked too."""
    actionlint = shutil.which("actionlint", path=f"{TOOLS / 'actionlint' / 'bin'}{os.pathsep}{os.environ['PATH']}")
    if not actionlint:
        pytest.skip("neither actionlint nor micromamba is on PATH")
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    example = (ROOT / "examples" / "ci" / "github-actions.yml").read_text(encoding="utf-8")
    local = re.sub(r"your-org/ecs-diff-guard@\S+", "./", example)
    (tmp_path / ".github" / "workflows" / "example.yml").write_text(local, encoding="utf-8")
    done = subprocess.run([actionlint], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (local != example, done.returncode, done.stdout) == (True, 0, "")
