"""`why --output`: it replaces no input, and writes a report whole. Pulumi is off the PATH, so each report is short."""

import errno
import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from policies.cli.report_files import write_report

from ..helpers import ROOT

FILES = {
    "app/Pulumi.yaml": "name: shop\nruntime: nodejs\nmain: ../src/index.ts\nstackConfigDir: ../stacks\n",
    "app/Pulumi.qa.yaml": "config: {}\n",
    "app/README.md": "# Shop\n",
    "app/package.json": "{}",
    "app/requirements.txt": "pulumi\n",
    "app/prod.json": '{"cpu": 256}',
    "app/nginx.conf": "events {}\n",
    "app/.env": "A=1\n",
    "app/__init__.py": "",
    "app/settings": "config: {}\n",
    "src/index.ts": 'import "../lib/sizes";\nreadFileSync("banner.txt"); // CI writes why.md\n',
    "src/banner.txt": "hello\n",
    "lib/sizes.ts": 'import sizes from "./sizes.json";\n',
    "lib/sizes.json": "[1]",
    "stacks/Pulumi.prod.yaml": "config: {}\n",
    "pack/levels.json": '{"all": "advisory"}',
    "levels": "{}",
}
PROJECT_AND_CONFIGS = ["app/Pulumi.yaml", "app/Pulumi.qa.yaml", "stacks/Pulumi.prod.yaml"]
NOT_OPTIONS = {"app/settings", "pack/levels.json", "levels"}


@pytest.fixture
def why(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    cli("--version", files=FILES)
    return lambda target, *args, format_="text": cli("why", "--cwd=app", f"--output={format_}={target}", *args)


def assert_refused(run, target):
    assert run.code == 2
    assert run.err.startswith(f"error: {target} cannot be written: ")
    assert run.out == ""
    assert {name: Path(name).read_text(encoding="utf-8") for name in FILES} == FILES


@pytest.mark.parametrize("target", [*sorted(FILES.keys() - NOT_OPTIONS), "stacks/Pulumi.new.yaml"])
def test_a_file_of_the_project_is_refused(why, target):
    assert_refused(why(target), target)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("target", [*PROJECT_AND_CONFIGS, "lib/sizes.ts", "src/banner.txt", "app/prod.json"])
def test_a_link_to_it_is_refused(why, link, target):
    link(target, "why.md")
    assert_refused(why("why.md"), "why.md")


@pytest.mark.parametrize(
    ("target", "args"),
    [
        ("levels", "--config levels"),
        ("app/settings", "-- --config-file settings"),
        ("app/settings", "-- --config-file=settings"),
        ("app/new.txt", "-- --config-file=new.txt"),
        ("pack/levels.json", "-- --policy-pack ../pack"),
    ],
)
def test_a_file_on_the_command_line_is_refused(why, target, args):
    assert_refused(why(target, *args.split()), target)


@pytest.mark.parametrize(
    ("format_", "target"),
    [("markdown", "app/why.md"), ("json", "app/why.json"), ("text", "src/why.txt"), ("json", "tmp.x1Yz")],
)
def test_an_earlier_report_is_replaced(why, format_, target):
    why(target, format_=format_)
    Path(target).write_text(Path(target).read_text(encoding="utf-8").replace("PATH", "earlier"), encoding="utf-8")
    why(target, format_=format_)
    assert "pulumi is not on PATH" in Path(target).read_text(encoding="utf-8")


def test_an_empty_file_is_replaced(why):
    Path("app/tmp.x1Yz").touch()
    why("app/tmp.x1Yz")
    assert "pulumi is not on PATH" in Path("app/tmp.x1Yz").read_text(encoding="utf-8")


def test_a_link_and_the_permissions_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch()
    real.chmod(0o604)
    link.symlink_to(real)
    write_report(link, "new")
    assert real.read_text() == "new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o604


def test_a_new_file_follows_the_umask(tmp_path):
    before = os.umask(0o027)
    write_report(tmp_path / "new", "new")
    os.umask(before)
    assert stat.S_IMODE((tmp_path / "new").stat().st_mode) == 0o640


@pytest.fixture(params=["writable folder", "read-only folder"])
def earlier(request, tmp_path, monkeypatch):
    """An earlier report. The read-only folder is a stand-in, since permissions do not bind root."""
    (tmp_path / "why.md").write_text("earlier")
    open_ = Path.open

    def refuse_new_files(path, *args, **options):
        if not path.exists():
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_(path, *args, **options)

    if request.param == "read-only folder":
        monkeypatch.setattr(Path, "open", refuse_new_files)
    return tmp_path / "why.md"


@pytest.mark.parametrize("text", ["new", "a longer report"])
def test_the_whole_file_is_replaced(earlier, text):
    assert write_report(earlier, text) is None
    assert earlier.read_text() == text


def test_a_failed_write_leaves_the_earlier_report(earlier):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        failure = write_report(earlier, "x" * 200)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert failure.endswith("cannot be written: File too large")
    assert {each.name: each.read_text() for each in earlier.parent.iterdir()} == {"why.md": "earlier"}


def test_a_named_pipe_is_written_to(why):
    os.mkfifo("app/pipe")
    reader = os.open("app/pipe", os.O_RDONLY | os.O_NONBLOCK)
    why("app/pipe")
    assert b"pulumi is not on PATH" in os.read(reader, 4096)
    os.close(reader)


def test_standard_output_stays_the_file_that_it_is_redirected_to(tmp_path):
    command = [sys.executable, "-m", "policies", "why", f"--cwd={tmp_path}", "--output=json=/dev/stdout"]
    with (tmp_path / "out").open("a") as out:
        subprocess.run(command, cwd=ROOT, stdout=out, env=os.environ | {"PATH": ""}, check=False)
    assert '"services": []' in (tmp_path / "out").read_text()
    assert "no whole answer" in (tmp_path / "out").read_text().splitlines()[-1]
