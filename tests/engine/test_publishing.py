"""The real CLI publishes and enables the pack, against a stand-in for Pulumi Cloud."""

import contextlib
import io
import os
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import grpc
import pytest
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime import proto

from policies import __version__
from policies.model import TASK_DEFINITION
from policies.rules import RULES
from standin.cloud import ORGANIZATION, Cloud
from standin.loopback import serve
from standin.stack import Stack
from standin.tools import venv_python

from .programs import example, fired
from .test_package import copy_of_the_clone, run

PACK = f"{ORGANIZATION}/ecs-diff-guard"
LITTER = [".tools/pulumi/bin/pulumi", ".mypy_cache/a", ".pytest_cache/a", ".ruff_cache/a", "build/a", ".git/config"]


def stop_what_runs_in(folder):
    """On CLI 3.125, `publish` leaves the pack's process running."""
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with contextlib.suppress(OSError):
            if link.readlink() == folder.resolve():
                os.kill(int(link.parent.name), signal.SIGTERM)


@pytest.fixture
def published(tmp_path):
    clone, cloud = copy_of_the_clone(tmp_path / "clone"), Cloud()
    for name in LITTER:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).touch()
    stack = Stack(tmp_path / "stack", f"{ORGANIZATION}/shop/dev")
    with serve(cloud) as url:
        stack.env |= {"PULUMI_BACKEND_URL": url, "PULUMI_ACCESS_TOKEN": "not-a-token"}
        stack.output("install", cwd=clone)
        stack.output("policy", "publish", ORGANIZATION, cwd=clone)
        stop_what_runs_in(clone)
        yield stack, cloud, clone


def test_publish_enable_and_block_a_consumer(published, tmp_path):
    stack, cloud, clone = published
    assert cloud.published["versionTag"] == __version__
    described = [each["name"] for each in cloud.published["policies"] if each["description"] and each["configSchema"]]
    assert sorted(described) == sorted(rule.name for rule in RULES)
    for config in sorted((clone / "configs").glob("*.json")):
        stack.output("policy", "validate-config", PACK, __version__, "--config", config)
    (tmp_path / "bad.json").write_text('{"read-back": {"exempt": [{"resource": "api"}]}}', encoding="utf-8")
    refused = stack.cli("policy", "validate-config", PACK, __version__, "--config", tmp_path / "bad.json")
    assert (refused.returncode != 0, "reason is required" in refused.stdout) == (True, True)

    stack.output("policy", "enable", PACK, __version__, "--config", clone / "configs" / "enforce.json")
    stack.write_program(example("faulty"))
    blocked = stack.preview(pack=None)
    assert blocked.exit_code != 0
    assert "env-value-missing" in blocked.display
    # The config silences `health-check-defaults` on this provider.
    assert fired(blocked) == [("api", "env-name-duplicate", "mandatory"), ("api", "env-value-missing", "mandatory")]

    check_the_upload_as_a_current_cli_starts_it(cloud.archive, tmp_path / "unpacked", stack.env)


def check_the_upload_as_a_current_cli_starts_it(archive, folder, environment):
    with tarfile.open(fileobj=io.BytesIO(archive)) as upload:
        files = {entry.name.removeprefix("package/"): upload.extractfile(entry) for entry in upload if entry.isfile()}
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.read())
    assert [name for name in files if name in LITTER or name.startswith("venv/") or "__pycache__" in name] == []
    assert len(archive) < 1_000_000

    python = venv_python(folder / "venv")
    run(sys.executable, "-m", "venv", folder / "venv")
    run(python, "-m", "pip", "install", "--no-compile", "-r", "requirements.txt", ".", cwd=folder, env=environment)
    # The pack never calls the engine, whose address is the first argument.
    command = [python, "-u", "-m", "pulumi.policy", "unused", "."]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as pack:
        try:
            with grpc.insecure_channel(f"127.0.0.1:{int(pack.stdout.readline())}") as channel:
                analyzer, request = proto.AnalyzerStub(channel), proto.AnalyzeRequest(type=TASK_DEFINITION, name="api")
                request.properties.update({"containerDefinitions": "{}"})
                info, response = analyzer.GetAnalyzerInfo(Empty(), timeout=60), analyzer.Analyze(request, timeout=60)
        finally:
            pack.kill()
    assert [diagnostic.policyName for diagnostic in response.diagnostics] == ["container-schema"]
    assert (info.version, "| `env-value-missing` |" in info.readme) == (__version__, True)
    assert [policy.name for policy in info.policies] == [rule.name for rule in RULES]
    for policy in info.policies:
        assert all([policy.displayName, policy.severity, policy.remediation_steps, policy.tags]), policy.name
        assert "exempt" in policy.configSchema.properties
