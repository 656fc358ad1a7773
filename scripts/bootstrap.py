"""Installs what the tests and the demo need, into ignored folders of the clone. Standard library only."""

import hashlib
import os
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Callable
from pathlib import Path

from standin.tools import PULUMI_PREFIX, ROOT, TOOLS, find_pulumi, offline_environment, venv_python

PULUMI_VERSION = "3.125.0"
SCRATCH_HOME = TOOLS / "home"
STAMP = ".installed"


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    """Quiet unless it fails."""
    done = subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout.decode(errors='replace')}\nThis command failed: {' '.join(map(str, command))}")


def pip_install(venv: Path, *requirements: str | Path) -> None:
    run(sys.executable, "-m", "venv", venv)
    quiet = ["--disable-pip-version-check", "--cache-dir", str(TOOLS / "pip-cache")]
    run(venv_python(venv), "-m", "pip", "install", *quiet, *requirements)


def conda_install(prefix: Path, *packages: str) -> None:
    """For programs written in Go, which need none of their packages' dependencies."""
    SCRATCH_HOME.mkdir(parents=True, exist_ok=True)
    # micromamba lists each environment in the home folder, so it gets another, but still reads the user's settings.
    env = {**os.environ, "HOME": str(SCRATCH_HOME), "MAMBA_ROOT_PREFIX": str(TOOLS / "mamba")}
    env["XDG_CACHE_HOME"] = str(SCRATCH_HOME / ".cache")
    if (settings := Path.home() / ".condarc").exists():
        env.setdefault("CONDARC", str(settings))
    run(
        "micromamba", "create", "--yes", "--no-deps", "--prefix", prefix, "--channel", "conda-forge", *packages, env=env
    )


def install_pulumi() -> None:
    if shutil.which("micromamba"):
        conda_install(PULUMI_PREFIX, f"pulumi-core={PULUMI_VERSION}", f"pulumi-sdk-python={PULUMI_VERSION}")
        return
    if os.name == "nt":
        sys.exit("Put the Pulumi CLI on PATH: https://www.pulumi.com/docs/install/")
    installer = TOOLS / "install-pulumi.sh"
    try:
        with urllib.request.urlopen("https://get.pulumi.com", timeout=60) as response:
            installer.write_bytes(response.read())
    except OSError as error:
        sys.exit(f"Pulumi's installer could not be downloaded ({error}). Put `pulumi` or `micromamba` on PATH.")
    options = ["--version", PULUMI_VERSION, "--install-root", str(PULUMI_PREFIX), "--no-edit-path"]
    run("sh", installer, *options, env={**os.environ, "HOME": str(SCRATCH_HOME)})


def install_pack(pulumi: str) -> None:
    """Exactly as a user does it."""
    run(pulumi, "install", env={**offline_environment(pulumi, SCRATCH_HOME), "PULUMI_PYTHON_CMD": sys.executable})


def ensure(what: str, folder: Path, sources: list[str], install: Callable[[], None]) -> None:
    """Installs into `folder`, unless that was done from the same `sources`."""
    digest = hashlib.sha256(bytes(ROOT) + b"".join((ROOT / source).read_bytes() for source in sources)).hexdigest()
    stamp = folder / STAMP
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != digest:
        print(f"Installing {what} into {folder.relative_to(ROOT)} ...", flush=True)
        install()
        stamp.write_text(digest, encoding="utf-8")


def main() -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("Python 3.10 or later is needed. Choose one with `make PYTHON=python3.12`.")
    SCRATCH_HOME.mkdir(parents=True, exist_ok=True)
    if not find_pulumi():
        print(f"Installing Pulumi {PULUMI_VERSION} into {PULUMI_PREFIX.relative_to(ROOT)} ...", flush=True)
        install_pulumi()
    pulumi = find_pulumi() or sys.exit(f"The Pulumi CLI is still not in {PULUMI_PREFIX}.")
    ensure("the pack's dependencies", ROOT / "venv", ["requirements.txt"], lambda: install_pack(pulumi))
    ensure(
        "the development dependencies",
        TOOLS / "venv",
        ["requirements.txt", "requirements-dev.txt", "pyproject.toml"],
        lambda: pip_install(TOOLS / "venv", "--requirement", "requirements-dev.txt", "--editable", "."),
    )
    if shutil.which("micromamba") and not shutil.which("actionlint"):
        ensure("actionlint", TOOLS / "actionlint", [], lambda: conda_install(TOOLS / "actionlint", "actionlint"))


if __name__ == "__main__":
    main()
