"""A throw-away stack on the real Pulumi CLI, with its state, home and plugins in one folder."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from .tools import ROOT, find_pulumi, offline_environment

# For the Python SDKs, the TypeScript SDKs and the tests of older providers.
# A program that asks for any other version fails, since nothing may be downloaded.
PLUGINS = [
    *(("aws", version) for version in (metadata.version("pulumi-aws"), "7.48.0", "7.0.0", "6.40.0")),
    *(("awsx", version) for version in (metadata.version("pulumi-awsx"), "3.9.0", "3.0.0")),
    *(("docker-build", version) for version in (metadata.version("pulumi-docker-build"), "0.0.14")),
    ("command", "1.0.0"),
]
_MODULES = {"docker-build": "builders", "command": "builders"}
_DYNAMIC_PROVIDER = '#!/bin/sh\nexec node node_modules/@pulumi/pulumi/cmd/dynamic-provider "$@"\n'
_COLOUR_TAG = re.compile(r"<\{%.*?%\}>")


@dataclass(frozen=True)
class Violation:
    policy: str
    level: str
    resource: str  # its name
    message: str


@dataclass(frozen=True)
class Run:
    exit_code: int
    display: str  # all that the user sees
    violations: list[Violation]
    changes: list[tuple[str, str]]  # (operation, resource name), without providers and the steps of a replacement
    calls: list[dict[str, Any]]  # each Create and Update that reached the provider; secrets are in plain text


class Stack:
    def __init__(self, folder: Path, name: str = "dev") -> None:
        pulumi = find_pulumi()
        if not pulumi:
            raise RuntimeError("The Pulumi CLI was not found. Run `make setup`, or put it on PATH.")
        self.pulumi, self.folder, self.name = pulumi, folder.resolve(), name
        self.project = self.folder / "project"
        for subfolder in ("home", "project", "tmp"):
            (self.folder / subfolder).mkdir(parents=True, exist_ok=True)
        for plugin, version in PLUGINS:
            launcher = self.folder / "home" / "plugins" / f"resource-{plugin}-v{version}" / f"pulumi-resource-{plugin}"
            _install_launcher(launcher, _MODULES.get(plugin, plugin), version)
        (self.project / "Pulumi.yaml").write_text("name: shop\nruntime: python\n", encoding="utf-8")
        self.env = offline_environment(pulumi, self.folder / "home")
        self.env |= {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), self.env["PATH"]]),
            "TMPDIR": str(self.folder / "tmp"),
            "PULUMI_CONFIG_PASSPHRASE": "stand-in",
            "PULUMI_DEBUG_COMMANDS": "true",  # enables --event-log
            "PULUMI_PYTHON_CMD": sys.executable,
            "STANDIN_FOLDER": str(self.folder),
        }
        self._initialised = False

    def write_program(self, source: str, file: str = "__main__.py") -> None:
        (self.project / file).write_text(source, encoding="utf-8")

    def set_secret(self, name: str, value: str) -> None:
        self.initialise()
        self.output("config", "set", "--secret", name, value)

    def use_nodejs(self) -> None:
        """With the packages of `typescript/`, and with the real language host if the CLI has one."""
        (self.project / "Pulumi.yaml").write_text("name: shop\nruntime: nodejs\n", encoding="utf-8")
        (self.project / "node_modules").symlink_to(ROOT / "typescript" / "node_modules")
        self.env["PULUMI_NODEJS_TRANSPILE_ONLY"] = "true"  # checking the types of @pulumi/aws takes a long time
        if not shutil.which("pulumi-language-nodejs", path=self.env["PATH"]):
            _install_launcher(self.folder / "bin" / "pulumi-language-nodejs", "language_nodejs")
            self.env["PATH"] += os.pathsep + str(self.folder / "bin")
            dynamic = self.folder / "bin" / "pulumi-resource-pulumi-nodejs"
            dynamic.write_text(_DYNAMIC_PROVIDER, encoding="utf-8")
            dynamic.chmod(0o755)

    def wrap_pulumi(self, source: str) -> None:
        """Puts a Python script in front of the CLI. After it has run, the CLI gets what is left in `args`."""
        launcher = self.folder / "wrapper" / "pulumi"
        launcher.parent.mkdir(exist_ok=True)
        script = f"import os, sys\nargs = sys.argv[1:]\n{source}\nos.execv({self.pulumi!r}, ['pulumi', *args])\n"
        launcher.write_text(f"#!{sys.executable}\n{script}", encoding="utf-8")
        launcher.chmod(0o755)
        self.env["PATH"] = f"{launcher.parent}{os.pathsep}{self.env['PATH']}"

    def calls(self) -> list[dict[str, Any]]:
        """All that has reached a provider since the last `preview` or `up` began."""
        return _json_lines(self.folder / "calls.jsonl")

    def guard(self, *args: str | Path, command: Sequence[str | Path] = ()) -> subprocess.CompletedProcess[str]:
        """Runs the product's command line in the project, as a user would."""
        self.initialise()
        (self.folder / "calls.jsonl").write_bytes(b"")
        command = command or [Path(sys.executable).with_name("ecs-diff-guard")]
        return self._finish([*command, *args], self.project, subprocess.PIPE)

    def load_example(self, name: str) -> None:
        shutil.copytree(ROOT / "examples" / name, self.project, dirs_exist_ok=True)

    def preview(self, *args: str | Path, pack: Path | None = ROOT, config: dict[str, Any] | None = None) -> Run:
        return self._run(["preview", *args], pack, config)

    def up(self, *args: str | Path, pack: Path | None = ROOT, config: dict[str, Any] | None = None) -> Run:
        return self._run(["up", "--yes", "--skip-preview", *args], pack, config)

    def output(self, *args: str | Path, cwd: Path | None = None) -> str:
        """What a command that must succeed prints on standard output."""
        done = self.cli(*args, cwd=cwd, stderr=subprocess.PIPE)
        if done.returncode:
            raise RuntimeError(f"pulumi {args[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def cli(
        self, *args: str | Path, cwd: Path | None = None, stderr: int = subprocess.STDOUT
    ) -> subprocess.CompletedProcess[str]:
        return self._finish([self.pulumi, "--non-interactive", "--color=never", *args], cwd or self.project, stderr)

    def _finish(self, command: list[str | Path], cwd: Path, stderr: int) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=cwd,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            timeout=500,
            check=False,
        )

    def initialise(self) -> None:
        if not self._initialised:
            self.output("stack", "init", self.name)
            self._initialised = True

    def _run(self, args: list[str | Path], pack: Path | None, config: dict[str, Any] | None) -> Run:
        self.initialise()
        events_file, calls_file = self.folder / "events.jsonl", self.folder / "calls.jsonl"
        for log in (events_file, calls_file):
            log.write_bytes(b"")
        if pack:
            args += ["--policy-pack", pack]
        if config is not None:
            (self.folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
            args += ["--policy-pack-config", self.folder / "config.json"]
        done = self.cli(*args, "--stack", self.name, "--event-log", events_file)
        events = _json_lines(events_file)
        steps = [event["resourcePreEvent"]["metadata"] for event in events if "resourcePreEvent" in event]
        return Run(
            exit_code=done.returncode,
            display=done.stdout,
            violations=[_violation(event["policyEvent"]) for event in events if "policyEvent" in event],
            changes=[
                (step["op"], _name(step["urn"]))
                for step in steps
                if step["op"] in ("create", "update", "replace", "delete") and not step["type"].startswith("pulumi:")
            ],
            calls=[call for call in self.calls() if call["call"] in ("Create", "Update")],
        )


def _install_launcher(launcher: Path, module: str, *arguments: str) -> None:
    launcher.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", f"standin.{module}", *arguments]
    if os.name == "nt":
        script = f'@set "PYTHONPATH={ROOT}"\n@{subprocess.list2cmdline(command)} %*\n'
        launcher.with_suffix(".cmd").write_text(script, encoding="utf-8")
    else:
        script = f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.join(command)} "$@"\n'
        launcher.write_text(script, encoding="utf-8")
        launcher.chmod(0o755)


def _json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _name(urn: str) -> str:
    return urn.rpartition("::")[2]


def _violation(event: dict[str, Any]) -> Violation:
    message = _COLOUR_TAG.sub("", event["message"]).rstrip("\n")
    return Violation(event["policyName"], event["enforcementLevel"], _name(event.get("resourceUrn", "")), message)
