"""The package, installed outside the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from standin.tools import venv_python

from ..helpers import ROOT, env, web
from .programs import fired, program

OWN_PACK = """
from ecs_diff_guard.pack import all_policies
from pulumi_policy import PolicyPack, ResourceValidationPolicy

def no_buckets(args, report):
    if args.resource_type.startswith("aws:s3/"):
        report("a bucket")

PolicyPack("ours", [ResourceValidationPolicy("no-buckets", "No buckets.", no_buckets), *all_policies()])
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_clone(target):
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, target / name)
    return target


def requirement(source, clone, environment):
    if source == "git":
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "copy"]):
            run(*git, *command, cwd=clone)
        # Older versions of pip refuse a URL without a host here.
        return f"ecs-diff-guard[pack] @ git+{clone.as_uri().replace('file://', 'file://localhost')}"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", clone / "dist", clone, env=environment)
    [wheel] = (clone / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"ecs_diff_guard/py.typed", "ecs_diff_guard/ecs/container-definitions.schema.json"} <= set(names)
    assert all(name.startswith("ecs_diff_guard") for name in names)
    return f"{wheel}[pack]"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_command_and_a_users_own_pack(stack, tmp_path, source):
    pack = tmp_path / "ours"
    python = venv_python(pack / "venv")
    run(sys.executable, "-m", "venv", pack / "venv")
    wanted = requirement(source, copy_of_the_clone(tmp_path / "clone"), stack.env)
    run(python, "-m", "pip", "install", "--no-compile", wanted, env=stack.env)

    text = json.dumps([web(environment=env(("A", None)))])
    command = [shutil.which("ecs-diff-guard", path=python.parent), "check", "-"]
    checked = subprocess.run(command, input=text, cwd=pack, capture_output=True, text=True, check=False)
    assert checked.returncode == 1
    assert "env-value-missing" in checked.stdout

    (pack / "__main__.py").write_text(OWN_PACK, encoding="utf-8")
    (pack / "PulumiPolicy.yaml").write_text("runtime: {name: python, options: {virtualenv: venv}}", encoding="utf-8")
    stack.write_program(program('aws.s3.Bucket("logs"); task("api", [web(environment=NO_VALUE)])'))
    assert fired(stack.preview(pack=pack)) == [
        ("api", "env-value-missing", "mandatory"),
        ("logs", "no-buckets", "advisory"),
    ]
