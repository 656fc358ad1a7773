"""The package, installed outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from standin.tools import venv_python

from ..helpers import ROOT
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


def requirement(source, extra, clone, environment):
    if source == "git":
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "copy"]):
            run(*git, *command, cwd=clone)
        # Older versions of pip refuse a URL without a host here.
        return f"ecs-diff-guard{extra} @ git+{clone.as_uri().replace('file://', 'file://localhost')}"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", clone / "dist", clone, env=environment)
    [wheel] = (clone / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {"ecs_diff_guard/py.typed", "ecs_diff_guard/ecs/container-definitions.schema.json"} <= set(names)
    assert all(name.startswith("ecs_diff_guard") for name in names)
    return f"{wheel}{extra}"


def installed(source, extra, folder, stack):
    """The command, in a virtual environment of its own."""
    python = venv_python(folder / "venv")
    run(sys.executable, "-m", "venv", folder / "venv")
    wanted = requirement(source, extra, copy_of_the_clone(folder.with_name("clone")), stack.env)
    run(python, "-m", "pip", "install", "--no-compile", wanted, env=stack.env)
    return shutil.which("ecs-diff-guard", path=python.parent)


def assert_diagnoses_the_example(stack, command, line):
    """Without the hook, the unknown image would hide the variable."""
    stack.set_secret("dbPassword", "hunter2")
    done = stack.guard("why", command=[command])
    assert (done.returncode, done.stderr) == (1, "")
    for words in ("`buildArgs.BUILD_ID` differs", f"{line}: ", "[env-value-missing]"):
        assert words in done.stdout


@pytest.mark.nodejs
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_why_on_a_typescript_program(stack, tmp_path, source):
    stack.use_nodejs()
    stack.load_example("redeploys-typescript")
    assert_diagnoses_the_example(stack, installed(source, "", tmp_path / "ours", stack), "index.ts:18")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_command_and_a_users_own_pack(stack, tmp_path, source):
    pack = tmp_path / "ours"
    stack.load_example("redeploys")
    assert_diagnoses_the_example(stack, installed(source, "[pack]", pack, stack), "__main__.py:13")

    (pack / "__main__.py").write_text(OWN_PACK, encoding="utf-8")
    (pack / "PulumiPolicy.yaml").write_text("runtime: {name: python, options: {virtualenv: venv}}", encoding="utf-8")
    stack.write_program(program('aws.s3.Bucket("logs"); task("api", [web(environment=NO_VALUE)])'))
    assert fired(stack.preview(pack=pack)) == [
        ("api", "env-value-missing", "mandatory"),
        ("logs", "no-buckets", "advisory"),
    ]
