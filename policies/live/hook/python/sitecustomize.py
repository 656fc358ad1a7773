"""Python imports this in every process that Pulumi starts, whatever its version. Only the program gets the hook."""

import importlib
import importlib.util
import os
import sys
from contextlib import suppress
from pathlib import Path

_HERE = Path(__file__).parent
_ALIAS = "_ecs_diff_guard_hook"  # the program may have another version of the package under its own name


def _is_here(entry: str) -> bool:
    return Path(entry) == _HERE


def _run_the_users_own() -> None:
    """Imports the `sitecustomize` that this one hides, if there is one."""
    sys.path[:] = [entry for entry in sys.path if not _is_here(entry)]
    this = sys.modules.pop("sitecustomize")
    try:
        if importlib.util.find_spec("sitecustomize"):
            importlib.import_module("sitecustomize")
    finally:
        sys.modules.setdefault("sitecustomize", this)


def _hook(settings: str) -> None:
    """Loads this package under an alias, without running its `__init__`, and installs the hook."""
    package = _HERE.parents[2]
    spec = importlib.util.spec_from_file_location(_ALIAS, package / "__init__.py")
    if spec and spec.loader:
        sys.modules[_ALIAS] = importlib.util.module_from_spec(spec)
        importlib.import_module(_ALIAS + ".live.hook.program").install(settings)


def _main() -> None:
    is_program = Path(next(iter(getattr(sys, "argv", ())), "")).name == "pulumi-language-python-exec"
    settings = os.environ.pop("ECS_DIFF_GUARD_HOOK", None) if is_program else None
    if settings:  # what the program starts gets the user's own environment
        own = [entry for entry in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if not _is_here(entry)]
        if own:
            os.environ["PYTHONPATH"] = os.pathsep.join(own)
    _run_the_users_own()
    if settings:
        with suppress(Exception):  # as on an old Python. `why` notices that the hook sent no notes
            _hook(settings)


_main()
