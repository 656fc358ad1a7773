"""A stand-in for pulumi-language-nodejs, which conda-forge lacks. It listens on loopback.

It starts the real SDK's runner as the real host does: with the `node` on PATH, the whole environment, and
PULUMI_LANGUAGE_NODEJS_RUN_PATH in place of the default runner. It runs programs only, not plugins or policy packs.
"""

import json
import os
import subprocess
import sys
from typing import Any

from google.protobuf import empty_pb2
from pulumi.runtime.proto import language_pb2, language_pb2_grpc, plugin_pb2

from .loopback import serve_plugin

_ERROR_WAS_SHOWN = 32  # the runner's exit code once it has logged the program's error


class Host(language_pb2_grpc.LanguageRuntimeServicer):
    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version="999.0.0")

    def GetRequiredPlugins(self, request: Any, context: Any) -> Any:
        return language_pb2.GetRequiredPluginsResponse()

    def Cancel(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()

    def Run(self, request: Any, context: Any) -> Any:
        folder = request.info.program_directory
        module = os.environ.get("PULUMI_LANGUAGE_NODEJS_RUN_PATH") or "@pulumi/pulumi/cmd/run"
        runner = subprocess.check_output(["node", "-p", f"require.resolve('{module}')"], cwd=folder, text=True).strip()
        flags = {
            "monitor": request.monitor_address,
            "engine": sys.argv[-1],
            "organization": request.organization,
            "project": request.project,
            "root-directory": request.info.root_directory,
            "stack": request.stack,
            "pwd": folder,
            "parallel": str(request.parallel),
        }
        words = [word for flag, value in flags.items() if value for word in (f"--{flag}", value)]
        variables = {
            "PULUMI_CONFIG": json.dumps(dict(request.config)),
            "PULUMI_CONFIG_SECRET_KEYS": json.dumps(list(request.configSecretKeys)),
        }
        if dict(request.info.options).get("typescript", True):
            variables["PULUMI_NODEJS_TYPESCRIPT"] = "true"
        command = ["node", runner, *(["--dry-run"] if request.dryRun else []), *words, request.info.entry_point]
        code = subprocess.call(command, cwd=folder, env=os.environ | variables)
        if code == _ERROR_WAS_SHOWN:
            return language_pb2.RunResponse(bail=True)
        return language_pb2.RunResponse(error=f"Program exited with non-zero exit code: {code}" if code else "")


if __name__ == "__main__":
    serve_plugin(language_pb2_grpc.add_LanguageRuntimeServicer_to_server, Host())
