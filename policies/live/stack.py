"""Observes the user's stack through their own `pulumi`, login and program. It only reads."""

import json
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from ..explain.flow import Flow
from ..model import TASK_DEFINITION, Resource
from ..model.opaque import is_hidden
from ..model.resource import SourceLine
from ..readers import Assumptions, Document, InputError, Step, export, preview
from ..readers.states import well_formed
from . import failures, process
from .config_secrets import ConfigSecrets
from .failures import PULUMI
from .hook.loading import Notes, hook_variables
from .project import config_file_in, project_file, runtime_of
from .secrets import Json, secrets_by_urn, unmasked

# Why a secret stayed hidden.
Hindrance = Literal["no pipe", "no plan", "no export", "no passphrase"]
HookState = Literal["on", "off", "no runtime", "stood back", "failed"]

_OBJECT_STARTS = re.compile(r"^\{", re.MULTILINE)


@dataclass(frozen=True)
class Observation:
    document: Document | None
    failure: InputError | None = None
    hindrance: Hindrance | None = None
    hook: HookState = "off"
    earlier_failure: InputError | None = None  # of a preview that was then run again
    config: Mapping[str, Any] = field(default_factory=dict)  # with its secrets masked
    hook_events: Mapping[str, set[str]] = field(default_factory=dict)  # by a task definition's URN


class LiveStack:
    def __init__(
        self,
        folder: Path,
        stack: str | None,
        arguments: Sequence[str],
        assumptions: Assumptions,
        progress: Callable[[str], None],
        *,
        replay: bool,
    ) -> None:
        """`arguments` go to each preview. Raises `InputError` if there is no `pulumi`, or no project."""
        pulumi, file = shutil.which("pulumi"), project_file(folder.resolve()) if folder.is_dir() else None
        if not pulumi:
            raise failures.not_installed()
        if not file:
            raise failures.no_project()
        self._pulumi, self._folder, self._project = os.path.abspath(pulumi), folder, file  # noqa: PTH100
        self._options = ["--non-interactive", "--color=never", *([f"--stack={stack}"] if stack else [])]
        self._arguments, self._assumptions, self._progress = arguments, assumptions, progress
        # A Python program would leave __pycache__ in the project.
        self._environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        self._environment.pop("PULUMI_ENABLE_STREAMING_JSON_PREVIEW", None)  # which prints events, and no steps
        self._runtime = runtime_of(file)
        self._hook = hook_variables(self._runtime, os.environ, replay=replay)
        self._exported: dict[str, Json] | None = None

    def observe(self) -> Observation:
        """The hook never makes a preview fail that passes without it."""
        hooked = self._observe(self._hook)
        if not (self._hook and hooked.failure and hooked.document and hooked.document.kind == "preview"):
            return hooked
        self._progress("The preview failed. Trying it without the hook")
        plain = self._observe({})
        if plain.failure:  # so that is the program's own, and the hook still saw more
            return replace(hooked, failure=plain.failure)
        self._progress("That passed. Trying it with the hook again, since the program may have failed by chance")
        if not (again := self._observe(self._hook)).failure:
            return replace(again, earlier_failure=hooked.failure)
        self._hook = {}
        return replace(plain, hook="failed", earlier_failure=again.failure)

    def config_secrets(self, observation: Observation) -> ConfigSecrets:
        def decrypt() -> Json:
            self._progress("Reading the config's secrets, to keep them out of the output")
            file = config_file_in(self._arguments)
            return self._ask("config", "--json", "--show-secrets", *([f"--config-file={file}"] if file else []))

        return ConfigSecrets(observation.config, decrypt)

    def _observe(self, hook: Mapping[str, str]) -> Observation:
        started = time.time()
        finished, digest = self._preview(hook)
        if digest is None:
            error = failures.before_any_step(finished)
            if failures.lacks_passphrase(error):
                return Observation(self._deployed(), error, "no passphrase")
            return Observation(None, error)
        failure = failures.during_the_preview(finished, digest) if finished.exit_code else None
        with well_formed(PULUMI, "pulumi preview --json"):
            notes = Notes(digest.get("diagnostics") or ())
            if failure:
                digest["diagnostics"] = [{"severity": "error"}]  # a blocked preview need not hold one
            # Pulumi lists them as they finish, which differs from run to run.
            digest["steps"] = sorted(preview.with_refreshes_matched(digest.get("steps") or []), key=itemgetter("urn"))
            self._add_places(digest, notes)
            plans = _parsed(finished.plan).get("resourcePlans") or {}
            document = self._read(digest, plans, started)
            hindrance: Hindrance | None = "no pipe" if finished.missed_the_pipe else None if plans else "no plan"
            if plans and self._exported is None and _needs_export(document):
                self._exported = {
                    state["urn"]: state for state in self._export("--show-secrets") if not state.get("delete")
                }
                document = self._read(digest, plans, started)
        flow, tasks = Flow(document), (each.urn for each in document.resources if each.type == TASK_DEFINITION)
        events = {urn: notes.events(urn, *flow.components_around(urn)) for urn in tasks}
        return Observation(
            replace(document, replayed=frozenset(urn for urn in events if "replayed" in events[urn])),
            failure,
            "no export" if self._exported == {} else hindrance,
            hook="on" if notes.hook_ran else self._why_no_hook(document, hook),
            config=digest.get("config") or {},
            hook_events=events,
        )

    def _why_no_hook(self, document: Document, hook: Mapping[str, str]) -> HookState:
        """A program that ends early leaves the hook no time to speak, and nothing to fill."""
        if document.failed or not any(each["containerDefinitions"].unknown for each in document.resources):
            return "off"
        return "stood back" if hook else "off" if self._runtime else "no runtime"

    def _add_places(self, digest: Json, notes: Notes) -> None:
        for entry in digest["steps"]:
            if "newState" in entry and (place := notes.place(entry["urn"])):
                file = _relative(Path(place[0]), self._project.parent)
                entry["newState"]["sourcePosition"] = f"project:///{quote(file)}#{place[1]}"

    def _preview(self, hook: Mapping[str, str]) -> tuple[process.Finished, Json | None]:
        command = [self._pulumi, "preview", "--json", "--show-sames", *self._options, *self._arguments]
        finished = process.run(command, self._folder, {**self._environment, **hook}, with_plan=True)
        digest = _parsed(finished.output)
        return finished, digest if {"steps", "diagnostics", "changeSummary"} & digest.keys() else None

    def _ask(self, *command: str) -> Json:
        """Empty if it fails."""
        return _parsed(process.run([self._pulumi, *command, *self._options], self._folder, self._environment).output)

    def _export(self, *options: str) -> list[Json]:
        self._progress("Reading the deployed state")
        return (self._ask("stack", "export", *options).get("deployment") or {}).get("resources") or []

    def _deployed(self) -> Document | None:
        with well_formed(PULUMI, "pulumi stack export"):
            states = self._export()
            document = export.of_states(PULUMI, states, self._assumptions)
        return replace(document, resources=list(map(self._placed, document.resources))) if states else None

    def _read(self, digest: Json, plans: dict[str, Json], started: float) -> Document:
        planned = {urn: plan.get("state") for urn, plan in plans.items() if plan.get("steps") not in (None, ["same"])}
        document = preview.of_digest(PULUMI, unmasked(digest, plans, self._exported or {}), self._assumptions, planned)
        secrets = secrets_by_urn(digest, plans)

        def of_this_run(resource: Resource) -> Resource:
            placed = self._placed(resource).with_program(run_at=started)
            return replace(placed, secrets=secrets.get(resource.urn, frozenset()))

        def steps(each: Sequence[Step]) -> list[Step]:
            return [replace(step, new=of_this_run(step.new)) for step in each]

        return replace(
            document,
            resources=list(map(of_this_run, document.resources)),
            steps=steps(document.steps),
            other_steps=steps(document.other_steps),
        )

    def _placed(self, resource: Resource) -> Resource:
        """With its line as a path from the working folder, which need not be the project's."""
        if not (source := resource.program.source):
            return resource
        return resource.with_program(
            source=SourceLine(_relative(self._project.parent / source.file, Path.cwd()), source.line)
        )


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def _needs_export(document: Document) -> bool:
    """Pulumi Cloud records each decryption, so it is asked only for a task definition, or for a change near ECS."""
    needed = [*(step for step in document.steps if step.new.type == TASK_DEFINITION), *Flow(document).around_ecs()]
    return any(
        step.old and is_hidden([step.old.inputs, step.old.outputs]) for step in needed if step.operation != "delete"
    )


def _parsed(data: bytes) -> Json:
    """Empty unless it holds a JSON object. Text may come first, as when Pulumi installs a required policy pack."""
    text = data.decode(errors="replace")
    for start in _OBJECT_STARTS.finditer(text):
        with suppress(ValueError):
            value, end = json.JSONDecoder().raw_decode(text, start.start())
            if not _OBJECT_STARTS.search(text, end):
                return dict(value)
    return {}
