"""Observes the user's stack through their own `pulumi`, login and program. It only reads."""

import json
import os
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from ..diagnosis.changes import Changes
from ..diagnosis.diagnose import wants_a_second_preview
from ..diagnosis.evidence import Hindrance, HookState, Live
from ..model import TASK_DEFINITION, Resource
from ..model.known_secrets import KnownSecrets
from ..model.opaque import is_hidden
from ..model.resource import SourceLine
from ..model.text import quotation
from ..readers import Assumptions, Document, InputError, Step, export, preview
from ..readers.files import path_from
from ..readers.states import well_formed
from ..runner.isolation import Warn
from . import failures, process, saved_refreshes
from .config_secrets import secrets_of_config
from .failures import PULUMI
from .hook.loading import Notes, hook_variables, why_no_hook
from .lines import LineFinder
from .project import config_file_in, project_file, setting_of
from .secrets import Json, secrets_by_urn, unmasked

Value = TypeVar("Value", Json, list[Json])

_HOOK = "The hook that fills unknown values"
_HOOK_NOTES: dict[HookState, str] = {
    "stood back": (
        f"{_HOOK} stood back, because it does not understand this program's Pulumi SDK or runtime. "
        "It needs Pulumi 3, and Python 3.10 or Node.js 18 or later."
    ),
    "no runtime": f"{_HOOK} was not loaded, because the project's `runtime` could not be read.",
}
_FAILS_WITH_THE_HOOK = "The preview fails only with the hook that fills unknown values, so this is from one without it"
_FAILED_ONCE = "A preview failed, and passed when it was run again"
_NO_PIPE = "Pulumi could reach no pipe for its plan, so this run went on without the secrets."
_JSON_STARTS = re.compile(r"^[{\[]", re.MULTILINE)


@dataclass(frozen=True)
class _Preview:
    document: Document | None
    failure: InputError | None = None
    hindrance: Hindrance | None = None
    notes: Notes = field(default_factory=Notes)
    config: Mapping[str, Any] = field(default_factory=dict)  # with its secrets masked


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
        pulumi, file = shutil.which("pulumi"), project_file(folder)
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
        runtime = setting_of(file, "runtime")
        self._no_hook = why_no_hook(runtime, os.environ)
        self._hook = {} if self._no_hook else hook_variables(runtime, os.environ, replay=replay)
        self._notes: list[str] = []
        self._in_the_project = cache(lambda path: path_from(file.parent, Path(path)))
        self._from_here = cache(lambda path: path_from(Path.cwd(), file.parent / path))
        if replay and self._no_hook == "other language":
            self._notes.append("--replay does nothing here: it works only in Node.js and Python programs.")
        self._exported: dict[str, Json] | None = None
        self._masked_config: Mapping[str, Any] = {}
        self.secrets = KnownSecrets(lambda: secrets_of_config(self._masked_config, self._decrypted_config))

    def observe(self, warn: Warn) -> tuple[Document, Live]:
        """Gathers all the evidence. Raises `InputError` if Pulumi gives none."""
        self._progress("Previewing")
        first = self._preview_with_the_hook()
        self._masked_config = first.config
        if not (document := first.document):
            raise first.failure or failures.no_project()
        changes, secrets = Changes(document), self.secrets
        tasks = [each for each in document.resources if each.type == TASK_DEFINITION]
        urns = {task.urn: (task.urn, *changes.components_around(task.urn)) for task in tasks}
        everything = [*document.resources, *(step.new for step in document.other_steps)]
        live = Live(
            previews=int(document.kind == "preview"),
            errors=[*filter(None, [first.failure])],
            notes=lambda: [*dict.fromkeys(self._notes)],
            refreshed=bool({"--refresh", "--refresh=true", "-r"}.intersection(self._arguments)),
            hindrance=first.hindrance,
            hook=self._state_of_the_hook(first, document),
            hook_events={urn: first.notes.events(*around) for urn, around in urns.items()},
            replayed={task.urn: places for task in tasks if (places := first.notes.replayed(task, *urns[task.urn]))},
            holds_secret=secrets.may_stand_in,
            secrets=secrets,
            written_at=LineFinder(self._project.parent, self._config_files(document), everything).written_at,
        )
        self._notes += [*filter(None, [_HOOK_NOTES.get(live.hook)]), *[_NO_PIPE] * (live.hindrance == "no pipe")]
        if any(step.before_refresh for step in changes.around_ecs()):
            live = self._with_saved_refreshes(live)
        if not first.failure and wants_a_second_preview(document, live, warn):
            self._progress("The program sends something new. Previewing again, to tell an edit from a changing value")
            second = self._preview_with_the_hook()
            errors = [*filter(None, [second.failure])]
            live = replace(live, again=second.document, previews=1 + bool(second.document), errors=errors)
        return document, live

    def _preview_with_the_hook(self) -> _Preview:
        """The hook never makes a preview fail that passes without it."""
        hooked = self._preview(self._hook)
        if not (self._hook and hooked.failure and hooked.document and hooked.document.kind == "preview"):
            return hooked
        self._progress("The preview failed. Trying it without the hook")
        plain = self._preview({})
        if plain.failure:  # so that is the program's own, and the hook still saw more
            return replace(hooked, failure=plain.failure)
        self._progress("That passed. Trying it with the hook again, since the program may have failed by chance")
        again = self._preview(self._hook)
        quoted = quotation((again.failure or hooked.failure).quoted)
        self._notes.append(f"{_FAILS_WITH_THE_HOOK if again.failure else _FAILED_ONCE}. It said:{quoted}")
        if again.failure:
            self._hook, self._no_hook = {}, "failed"
        return plain if again.failure else again

    def _state_of_the_hook(self, first: _Preview, document: Document) -> HookState:
        """A program that ends early leaves the hook no time to speak, and nothing to fill."""
        if first.notes.hook_ran:
            return "on"
        is_needed = any(each["containerDefinitions"].unknown for each in document.resources)
        return self._no_hook or ("not needed" if document.failed else "stood back") if is_needed else "not needed"

    def _preview(self, hook: Mapping[str, str]) -> _Preview:
        started = time.time()
        command = [self._pulumi, "preview", "--json", "--show-sames", *self._options, *self._arguments]
        finished = process.run(command, self._folder, {**self._environment, **hook}, with_plan=True)
        digest = _parsed(finished.output, dict)
        if not {"steps", "diagnostics", "changeSummary"} & digest.keys():
            error = failures.before_any_step(finished)
            return (
                _Preview(self._deployed(), error, "no passphrase")
                if failures.lacks_passphrase(error)
                else _Preview(None, error)
            )
        failure = failures.during_the_preview(finished, digest) if finished.exit_code else None
        with well_formed(PULUMI, "pulumi preview --json"):
            notes = Notes(digest.get("diagnostics") or ())
            if failure:
                digest["diagnostics"] = [{"severity": "error"}]  # a blocked preview need not hold one
            # Pulumi lists them as they finish, which differs from run to run.
            digest["steps"] = sorted(preview.with_refreshes_matched(digest.get("steps") or []), key=itemgetter("urn"))
            self._add_frames(digest, notes)
            plans = _parsed(finished.plan, dict).get("resourcePlans") or {}
            document = self._read(digest, plans, started)
            if plans and self._exported is None and _needs_export(document):
                states = self._export("--show-secrets")
                self._exported = {state["urn"]: state for state in states if not state.get("delete")}
                document = self._read(digest, plans, started)
        hindrance: Hindrance | None = "no pipe" if finished.missed_the_pipe else None if plans else "no plan"
        return _Preview(
            document, failure, "no export" if self._exported == {} else hindrance, notes, digest.get("config") or {}
        )

    def _decrypted_config(self) -> Json:
        self._progress("Reading the config's secrets, to keep them out of the output")
        file = config_file_in(self._arguments)
        return _parsed(
            self._ask("config", "--json", "--show-secrets", *([f"--config-file={file}"] if file else [])), dict
        )

    def _with_saved_refreshes(self, live: Live) -> Live:
        """The times come from an export, because the previews of older CLIs, such as 3.125, leave them out."""
        with well_formed(PULUMI, "pulumi stack history"):
            history = _parsed(self._ask("stack", "history", "--json", "--page-size=100"), list)
            if not (refreshes := saved_refreshes.since_the_last_update(history)):
                return live
            states = self._exported.values() if self._exported else self._export()
            return replace(
                live,
                rewritten=saved_refreshes.rewritten_by(refreshes, states),
                refresh_deleted_something=any(each.deleted_something for each in refreshes),
            )

    def _add_frames(self, digest: Json, notes: Notes) -> None:
        """Older CLIs keep no call stack, and none keeps the line of an awsx component or of an ES module's source."""
        for state in (entry["newState"] for entry in digest["steps"] if entry.get("newState")):
            files = ((self._in_the_project(file), line) for file, line in notes.frames(state.get("urn", "")))
            if positions := [f"project:///{quote(file)}#{line}" for file, line in files]:
                source = (state.get("sourcePosition") or "").partition(",")[0]
                state["sourcePosition"] = source if source in positions else None
                state["stackTrace"] = [{"sourcePosition": each} for each in positions]

    def _ask(self, *command: str) -> bytes:
        return process.run([self._pulumi, *command, *self._options], self._folder, self._environment).output

    def _export(self, *options: str) -> list[Json]:
        self._progress("Reading the deployed state")
        return (_parsed(self._ask("stack", "export", *options), dict).get("deployment") or {}).get("resources") or []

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
        """With its lines as paths from the working folder, which need not be the project's."""
        frames = [SourceLine(self._from_here(each.file), each.line) for each in resource.program.frames]
        return resource.with_program(source=frames[0], callers=tuple(frames[1:])) if frames else resource

    def _config_files(self, document: Document) -> list[Path]:
        name = (document.stack or "").rpartition("/")[2]
        if file := config_file_in(self._arguments):
            return [self._project, self._folder / file]
        folder = self._project.parent / (setting_of(self._project, "stackConfigDir") or "")
        return [self._project, *(folder / f"Pulumi.{name}.{ending}" for ending in ("yaml", "yml", "json"))]


def _needs_export(document: Document) -> bool:
    """Pulumi Cloud records each decryption, so it is asked only for a task definition, or for a change near ECS."""
    needed = [*(step for step in document.steps if step.new.type == TASK_DEFINITION), *Changes(document).around_ecs()]
    return any(
        step.old and is_hidden([step.old.inputs, step.old.outputs]) for step in needed if step.operation != "delete"
    )


def _parsed(data: bytes, kind: type[Value]) -> Value:
    """Empty unless it holds JSON of that kind. Text may come first, as when Pulumi installs a required policy pack."""
    text = data.decode(errors="replace")
    for start in _JSON_STARTS.finditer(text):
        with suppress(ValueError):
            value, end = json.JSONDecoder().raw_decode(text, start.start())
            if isinstance(value, kind) and not _JSON_STARTS.search(text, end):
                return value
    return kind()
