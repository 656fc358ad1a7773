"""Observes the user's stack through their own `pulumi`, login and program. It only reads."""

import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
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
from .failures import PULUMI
from .hook.loading import Notes, hook_variables
from .project import project_file, runtime_of, stack_configs_kept
from .secrets import Json, secret_inputs, unmasked

# Why a secret stayed hidden.
Hindrance = Literal["no pipe", "no plan", "no export", "no passphrase"]
HookState = Literal["on", "off", "stood back", "failed"]


@dataclass(frozen=True)
class Observation:
    document: Document | None
    failure: InputError | None = None
    hindrance: Hindrance | None = None
    hook: HookState = "off"
    hook_failure: InputError | None = None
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
        self._hook = hook_variables(runtime_of(file), os.environ, replay=replay)
        self._exported: dict[str, Json] | None = None

    def observe(self) -> Observation:
        """The hook never makes a preview fail that passes without it."""
        hooked = self._observe()
        if not (self._hook and hooked.failure and hooked.document and hooked.document.kind == "preview"):
            return hooked
        self._progress("The preview failed. Trying it without the hook")
        self._hook = {}
        plain = self._observe()
        if plain.failure:  # so that is the program's own, and the hook still saw more
            return replace(hooked, failure=plain.failure)
        return replace(plain, hook="failed", hook_failure=hooked.failure)

    def _observe(self) -> Observation:
        started = time.time()
        finished, digest = self._preview()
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
            hindrance: Hindrance | None = None if plans else "no plan" if process.HAS_PIPES else "no pipe"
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
            hook="on" if notes.hook_ran else "stood back" if self._hook and not failure else "off",
            hook_events=events,
        )

    def _add_places(self, digest: Json, notes: Notes) -> None:
        for entry in digest["steps"]:
            if "newState" in entry and (place := notes.place(entry["urn"])):
                file = _relative(Path(place[0]), self._project.parent)
                entry["newState"]["sourcePosition"] = f"project:///{quote(file)}#{place[1]}"

    def _preview(self) -> tuple[process.Finished, Json | None]:
        command = [self._pulumi, "preview", "--json", "--show-sames", *self._options, *self._arguments]
        with stack_configs_kept(self._project.parent):
            finished = process.run(command, self._folder, self._environment | self._hook, with_plan=process.HAS_PIPES)
        digest = _parsed(finished.output)
        return finished, digest if {"steps", "diagnostics", "changeSummary"} & digest.keys() else None

    def _export(self, *options: str) -> list[Json]:
        """Empty if it fails."""
        self._progress("Reading the deployed state")
        command = [self._pulumi, "stack", "export", *options, *self._options]
        finished = process.run(command, self._folder, self._environment)
        return (_parsed(finished.output).get("deployment") or {}).get("resources") or []

    def _deployed(self) -> Document | None:
        with well_formed(PULUMI, "pulumi stack export"):
            states = self._export()
            document = export.of_states(PULUMI, states, self._assumptions)
        return replace(document, resources=list(map(self._placed, document.resources))) if states else None

    def _read(self, digest: Json, plans: dict[str, Json], started: float) -> Document:
        planned = {urn: plan["state"] for urn, plan in plans.items() if plan.get("state") and plan["steps"] != ["same"]}
        document = preview.of_digest(PULUMI, unmasked(digest, plans, self._exported or {}), self._assumptions, planned)

        def of_this_run(resource: Resource) -> Resource:
            return self._placed(resource).with_program(run_at=started)

        def steps(each: Sequence[Step]) -> list[Step]:
            return [replace(step, new=of_this_run(step.new)) for step in each]

        return replace(
            document,
            resources=list(map(of_this_run, document.resources)),
            steps=steps(document.steps),
            other_steps=steps(document.other_steps),
            secrets=secret_inputs(digest, plans),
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


def _parsed(data: bytes) -> dict[str, Any]:
    """Empty unless it is a JSON object."""
    try:
        value = json.loads(data)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
