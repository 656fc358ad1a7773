"""The npm package, from `npm pack`, installed outside the checkout."""

import json
import os
import shutil
import subprocess

import pytest

from policies import __version__

from ..helpers import ROOT, env, web

pytestmark = pytest.mark.nodejs
MEND = """require("ecs-diff-guard").containerDefinitions(JSON.parse(process.argv[1])).apply(console.log)"""


def test_the_helper_and_the_example_project_under_three_test_runners(stack, cli, tmp_path):
    app = tmp_path / "app"
    app.mkdir()

    def run(program, *args, cwd=app, fails=False):
        command = [shutil.which(program), *args]
        done = subprocess.run(command, cwd=cwd, env=stack.env, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr * fails

    offline = ("--offline", "--legacy-peer-deps", "--prefix", ".")
    run("npm", "pack", "--ignore-scripts", ROOT / "typescript")
    run("npm", "install", *offline, f"./ecs-diff-guard-{__version__}.tgz")
    run("npm", "ci", *offline)
    (tmp_path / "node_modules").symlink_to(ROOT / "typescript" / "node_modules")  # for all the other packages

    faulty = json.dumps([web(environment=env(("A", None), ("B", "1"), ("B", "1")), healthCheck={"command": ["CMD"]})])
    files = {"faulty.json": faulty.encode(), "mended.json": run("node", "--eval", MEND, faulty).encode()}
    assert [len(cli("check", name, "--format=json", files=files).json["findings"]) for name in files] == [3, 0]

    example = ROOT / "examples" / "unit-tests-typescript"
    shutil.copytree(example, app, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    stack.env["PATH"] += os.pathsep + str(tmp_path / "node_modules" / ".bin")
    run("npm", "test")
    program = app / "infra.ts"
    program.write_bytes(program.read_bytes().replace(b"containerDefinitions([web])", b"pulumi.jsonStringify([web])"))
    run("npx", "tsc", "--noCheck")
    for runner in ("node --test build/node.test.js", "npx jest build/jest.test.js", "npx vitest run vitest.test.ts"):
        assert "env-value-missing" in run(*runner.split(), fails=True)
