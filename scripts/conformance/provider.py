"""Drives one real build of terraform-provider-aws through OpenTofu, against stand-ins on loopback."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from standin.around_api import AroundApi
from standin.ecs_api import EcsApi
from standin.loopback import serve
from standin.tools import TOOLS

from ..bootstrap import conda_install

OPENTOFU = "opentofu==1.11.5"
_AROUND = ("autoscaling", "ec2", "elb", "elbv2", "servicediscovery")


def _installed(package: str, pattern: str) -> Path:
    prefix = TOOLS / package.replace("==", "-")

    def binary() -> Path | None:
        return next((path for path in prefix.rglob(pattern) if path.is_file() and os.access(path, os.X_OK)), None)

    if not binary():
        if not shutil.which("micromamba"):
            sys.exit("Put micromamba on PATH: it installs OpenTofu and the provider from conda-forge.")
        print(f"Installing {package} into .tools ...", flush=True)
        conda_install(prefix, package)
    return binary() or sys.exit(f"{package} holds no {pattern}.")


def literal(text: str) -> str:
    """Keeps OpenTofu from reading `text` as a template."""
    return text.replace("${", "$${").replace("%{", "%%{")


def changed_on_second_plan(
    build: str,
    resources: dict[str, Any],
    ecs: EcsApi,
    around: AroundApi | None = None,
    meanwhile: Callable[[], None] | None = None,
) -> dict[str, bool]:
    """Applies `resources` and plans again. `meanwhile` changes AWS or `resources` in between, and turns refresh on."""
    tofu = _installed(OPENTOFU, "tofu")
    plugins = _installed(f"terraform-provider-aws=={build}", "terraform-provider-aws*").parent
    with tempfile.TemporaryDirectory() as folder, serve(ecs) as url, serve(around or AroundApi()) as around_url:
        settings = Path(folder, "tofurc")
        override = f'"hashicorp/aws" = {json.dumps(str(plugins))}'
        settings.write_text(f"provider_installation {{\n  dev_overrides {{ {override} }}\n}}\n", encoding="utf-8")
        config = {"provider": {"aws": _provider_block(url, around_url)}, "resource": resources}
        Path(folder, "main.tf.json").write_text(json.dumps(config), encoding="utf-8")
        # Built from nothing, so that no credential, profile or proxy of the user's gets in.
        environment = {"PATH": os.defpath, "HOME": folder, "TF_CLI_CONFIG_FILE": str(settings)}
        environment |= {"CHECKPOINT_DISABLE": "1", "AWS_EC2_METADATA_DISABLED": "true"}

        def run(*args: str) -> bytes:
            done = subprocess.run([tofu, *args], cwd=folder, env=environment, capture_output=True, check=False)
            if done.returncode:
                sys.exit(f"`tofu {args[0]}` failed on build {build}:\n{done.stderr.decode()[:4000]}")
            return done.stdout

        run("apply", "-no-color", "-auto-approve", "-refresh=false")
        if meanwhile:
            meanwhile()
            Path(folder, "main.tf.json").write_text(json.dumps(config), encoding="utf-8")
        run("plan", "-no-color", f"-refresh={json.dumps(bool(meanwhile))}", "-out=plan")
        changes = json.loads(run("show", "-json", "plan"))["resource_changes"]
    return {change["name"]: change["change"]["actions"] != ["no-op"] for change in changes}


def _provider_block(url: str, around_url: str) -> dict[str, Any]:
    return {
        "region": "us-east-1",
        "access_key": "unused",
        "secret_key": "unused",
        "max_retries": 3,  # on a busy machine, a loopback connection is now and then closed early
        "skip_credentials_validation": True,
        "skip_requesting_account_id": True,
        "skip_metadata_api_check": True,
        "endpoints": [dict.fromkeys(("ecs", "sts", "iam"), url) | dict.fromkeys(_AROUND, around_url)],
    }
