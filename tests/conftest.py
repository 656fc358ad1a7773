import asyncio
import gc
import json
from types import SimpleNamespace

import pulumi
import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from policies import testing
from policies.cli.main import main

from .mocked import Mocks


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in a folder that holds `files`: bytes, text or JSON values, by name."""
    folder = tmp_path / "cli"
    folder.mkdir()
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    def run(*args, files=None, may_crash=False):
        monkeypatch.chdir(folder)
        for name, content in (files or {}).items():
            text = content if isinstance(content, (str, bytes)) else json.dumps(content, indent=2)
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        try:
            code = main(list(args))
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        assert may_crash or "This is a fault in ecs-diff-guard" not in err, err
        return SimpleNamespace(code=code, out=out, err=err, json=json.loads(out) if out.startswith("{") else None)

    return run


class TextFile(SingleFileSnapshotExtension):
    """One readable file for each snapshot, in tests/snapshots/."""

    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def snapshot(snapshot):
    return snapshot.use_extension(TextFile)


@pytest.fixture
def monitor():
    """Starts a mocked preview on an event loop of its own. The SDK's settings are global, so they are put back."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)

    def start(**options):
        made = testing.PolicyMonitor(Mocks(), **options)
        pulumi.runtime.settings.set_root_resource(None)
        pulumi.runtime.set_mocks(made.mocks, monitor=made, preview=True)
        return made

    yield start
    loop.run_until_complete(pulumi.runtime.settings._shutdown_callbacks())
    loop.run_until_complete(asyncio.gather(*asyncio.all_tasks(loop), asyncio.sleep(0), return_exceptions=True))
    loop.close()
    asyncio.set_event_loop(None)
    pulumi.runtime.reset_options(project="project", stack="stack", organization="organization")
    gc.collect()  # a failed Output logs its error when it is freed, which must not be in a later test
