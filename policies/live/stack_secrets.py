"""Gathers a stack's known secrets from its config and its ESC environment, with as few commands as it can."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..readers import InputError
from .cli import Cli
from .config_secrets import secrets_of_config
from .environment_secrets import Opened, list_imports, open_environments
from .project import config_file_in, list_flag_values, read_settings


class StackSecrets:
    """Offers the secrets as `known`. No command is run until that is asked something."""

    def __init__(
        self,
        cli: Cli,
        arguments: Sequence[str],
        config_files: Callable[[], Sequence[Path]],
        progress: Callable[[str], None],
    ) -> None:
        """`arguments` are the preview's. `config_files` gives the places where the stack's config may be."""
        self._cli = cli
        self._config_files = config_files
        self._progress = progress
        file = config_file_in(arguments)
        self._file_option = [f"--config-file={file}"] if file else []
        pairs = (each.partition("=") for each in list_flag_values("--override-env", arguments))
        self._overrides = {name: replacement for name, _, replacement in pairs}
        self._masked: dict[str, Any] = {}
        self._has_seen_the_config = False
        self.known = secrets_of_config(self._masked, self._decrypt, self._learn_others)

    def see_preview(self, config: Mapping[str, Any], *, failed: bool) -> None:
        """Takes a preview's `config`. Pulumi leaves out an empty one, and one that it failed before reading."""
        self._masked.update(config)
        self._has_seen_the_config |= bool(config) or not failed

    def _decrypt(self) -> dict[str, Any]:
        """Gives the config in plain text.

        `pulumi config` lacks a setting that comes from `--override-env`. That one is left empty here, and
        `_learn_others` finds its secret.
        """
        replacements = (self._environments or []) if self._overrides else []
        names = {name for each in replacements for name in each.settings}
        elsewhere = {key: {"value": ""} for key in self._masked if {key, key.partition(":")[2]} & names}
        return elsewhere | self._config

    def _learn_others(self) -> list[Any] | None:
        """Lists the secrets that no preview's `config` shows. None if they cannot be learned."""
        if self._environments is None:
            return None
        secrets = [secret for each in self._environments for secret in each.secrets]
        may_have_secrets = not self._files or any(
            each is None or '"secure"' in json.dumps(each) for each in self._files
        )
        if may_have_secrets and not self._has_seen_the_config:
            secrets += [setting.get("value") for setting in self._config.values() if setting.get("secret")]
        return secrets

    @cached_property
    def _config(self) -> dict[str, Any]:
        self._progress("Reading the config's secrets, to keep them out of the output")
        return self._cli.ask(dict, "config", "--json", "--show-secrets", *self._file_option)

    @cached_property
    def _files(self) -> list[dict[str, Any] | None]:
        return [read_settings(file) for file in self._config_files() if file.exists()]

    @cached_property
    def _environments(self) -> list[Opened] | None:
        """The stack's environments, opened. None if they cannot be opened as the preview opened them."""
        imports = self._list_imports()
        if imports is None:
            return None
        if not imports:
            return []
        self._progress("Opening the stack's environment, to keep its secrets out of the output")
        finished = self._cli.run("stack", "--show-name", "--fully-qualify-stack-names")
        name = finished.output.decode(errors="replace").strip().rpartition("\n")[2]
        if finished.exit_code or name.count("/") != 2:  # ORGANIZATION/PROJECT/STACK
            return None
        without_stack = replace(self._cli, options=[each for each in self._cli.options if "--stack=" not in each])
        return open_environments(without_stack, name.partition("/")[0], imports, self._overrides)

    def _list_imports(self) -> list[str] | None:
        if not self._files:
            return self._list_remote_imports()
        if any(each is None for each in self._files):
            return None
        definitions = [each.get("environment") for each in self._files if each]
        if len(self._files) > 1 and any(definitions):  # it is not known which file is this stack's
            return None
        return list_imports(next(iter(definitions), None))

    def _list_remote_imports(self) -> list[str] | None:
        """Asks Pulumi for the imports. A stack without a file may keep its config in an environment in Pulumi Cloud."""
        try:
            return self._cli.ask(list, "config", "env", "ls", "--json")
        except InputError as error:
            return [] if any("does not support environments" in line for line in error.quoted) else None
