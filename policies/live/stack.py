"""Observes the user's stack through their own `pulumi`, login and program. It only reads."""

import os
import shutil
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote

from ..diagnosis.changes import Changes
from ..diagnosis.evidence import Hindrance, HookState, Live
from ..diagnosis.examine import wants_a_second_preview
from ..diagnosis.last_run import lacks_a_needed_time
from ..model import TASK_DEFINITION, Resource
from ..model.opaque import is_hidden
from ..model.resource import SourceLine
from ..readers import Assumptions, Document, InputError, Step, export, preview
from ..readers.files import path_from
from ..readers.states import read_time_sent, well_formed
from ..runner.isolation import Warn
from . import failures, saved_refreshes
from .cli import Cli, json_in
from .failures import PULUMI
from .hook.loading import Notes, hook_variables, private_notes_file, why_no_hook
from .lines import LineFinder
from .process import Finished
from .project import config_file_in, project_file, setting_of
from .secrets import Json, secrets_by_urn, unmasked
from .stack_secrets import StackSecrets

_HOOK = "The hook that fills unknown values"
_HOOK_NOTES: dict[HookState, str] = {
    "stood back": (
        f"{_HOOK} stood back, because it does not understand this program's Pulumi SDK or runtime, "
        "or because the program cannot reach the temporary folder, as from a container. "
        "It needs Pulumi 3, and Python 3.10 or Node.js 18 or later."
    ),
    "no runtime": f"{_HOOK} was not loaded, because the project's `runtime` could not be read.",
}
_FAILS_WITH_THE_HOOK = "The preview fails only with the hook that fills unknown values, so this is from one without it"
_FAILED_ONCE = "A preview failed, and passed when it was run again"
_NO_PIPE = "Pulumi could reach no pipe for its plan, so this run went on without the secrets."
_NO_TIMES = (
    "The time of the last run could not be read, so a value from the clock may be called an edit. "
    "Pulumi's error is on standard error, in the job's log."
)
_NO_HISTORY = (
    "The stack's history could not be read, so a change that a saved `pulumi refresh` may have brought in is left "
    "unexplained. Pulumi's error is on standard error, in the job's log."
)


@dataclass(frozen=True)
class _Preview:
    document: Document | None
    failure: InputError | None = None
    hindrance: Hindrance | None = None
    notes: Notes = field(default_factory=Notes)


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
        self._folder, self._project = folder, file
        self._stack_name = stack and stack.rpartition("/")[2]
        self._arguments, self._assumptions, self._progress = arguments, assumptions, progress
        # A Python program would leave __pycache__ in the project.
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        environment.pop("PULUMI_ENABLE_STREAMING_JSON_PREVIEW", None)  # which prints events, and no steps
        options = ["--non-interactive", "--color=never", *([f"--stack={stack}"] if stack else [])]
        self._cli = Cli(os.path.abspath(pulumi), folder, environment, options)  # noqa: PTH100
        self._runtime, self._replay = setting_of(file, "runtime"), replay
        self._no_hook = why_no_hook(self._runtime, os.environ)
        self._asides: list[InputError] = []
        self._notes: list[str] = []
        self._in_the_project = cache(lambda path: path_from(file.parent, Path(path)))
        self._from_here = cache(lambda path: path_from(Path.cwd(), file.parent / path))
        if replay and self._no_hook == "other language":
            self._notes.append("--replay does nothing here: it works only in Node.js and Python programs.")
        self._exported: dict[str, Json] | None = None
        self._stack_secrets = StackSecrets(self._cli, arguments, self._config_files, progress)
        self.secrets = self._stack_secrets.known  # usable also when `observe` raises

    def observe(self, warn: Warn) -> tuple[Document, Live]:
        """Gathers all the evidence. Raises `InputError` if Pulumi gives none."""
        self._progress("Previewing")
        first = self._preview_with_the_hook()
        if not (document := first.document):
            raise (self._errors_of(first) or [failures.no_project()])[0]
        changes, secrets = Changes(document), self.secrets
        tasks = [each for each in document.resources if each.type == TASK_DEFINITION]
        urns = {task.urn: (task.urn, *changes.components_around(task.urn)) for task in tasks}
        everything = [*document.resources, *(step.new for step in document.other_steps)]
        live = Live(
            previews=int(document.kind == "preview"),
            errors=self._errors_of(first),
            notes=lambda: [*dict.fromkeys(self._notes)],
            refreshed=bool({"--refresh", "--refresh=true", "-r"}.intersection(self._arguments)),
            may_miss_resources=bool(first.notes.skipped_callbacks),
            hindrance=first.hindrance,
            hook=self._state_of_the_hook(first, document),
            hook_events={urn: first.notes.events(*around) for urn, around in urns.items()},
            replayed={task.urn: places for task in tasks if (places := first.notes.replayed(task, *urns[task.urn]))},
            secrets=secrets,
            written_at=LineFinder(self._project.parent, [self._project, *self._config_files()], everything).written_at,
        )
        self._notes += [*filter(None, [_HOOK_NOTES.get(live.hook)]), *[_NO_PIPE] * (live.hindrance == "no pipe")]
        if first.notes.skipped_callbacks and not first.failure:  # a failure stops callbacks too, and says so itself
            self._notes.append(_describe_skipped(first.notes.skipped_callbacks))
        if any(step.before_refresh for step in changes.around_ecs()):
            live = self._with_saved_refreshes(live, document)
        if lacks_a_needed_time(changes.around_ecs()):
            live = replace(live, sent_at=self._read_times_sent())
        if not first.failure and wants_a_second_preview(document, live, warn):
            self._progress("The program sends something new. Previewing again, to tell an edit from a changing value")
            second = self._preview_with_the_hook()
            errors = self._errors_of(second)
            live = replace(live, again=second.document, previews=1 + bool(second.document), errors=errors)
        return document, replace(live, asides=self._asides)

    def _errors_of(self, run: _Preview) -> list[InputError]:
        return [failures.with_where_to_look(run.failure, self.secrets)] if run.failure else []

    def _preview_with_the_hook(self) -> _Preview:
        """The hook never makes a preview fail that passes without it."""
        hooked = self._preview(with_hook=not self._no_hook)
        if self._no_hook or not (hooked.failure and hooked.document and hooked.document.kind == "preview"):
            return hooked
        self._progress("The preview failed. Trying it without the hook")
        plain = self._preview(with_hook=False)
        if plain.failure:  # so that is the program's own, and the hook still saw more
            return replace(hooked, failure=plain.failure)
        self._progress("That passed. Trying it with the hook again, since the program may have failed by chance")
        again = self._preview(with_hook=not self._no_hook)
        self._set_aside(again.failure or hooked.failure, is_the_hooks=bool(again.failure))
        if again.failure:
            self._no_hook = "failed"
        return plain if again.failure else again

    def _set_aside(self, failure: InputError, *, is_the_hooks: bool) -> None:
        """Notes a failure that was overcome. Its own words go to standard error alone."""
        note = _FAILS_WITH_THE_HOOK if is_the_hooks else _FAILED_ONCE
        if not failure.quoted:
            self._notes.append(f"{note}. It gave no reason.")
        elif self.secrets.are_missing():
            self._notes.append(f"{note}. Its error is not shown, because the stack's secrets could not be read.")
        else:
            self._notes.append(f"{note}. Its error is on standard error, in the job's log.")
            problem = "failed the preview only with the hook" if is_the_hooks else "failed a preview once"
            self._asides.append(InputError(PULUMI, problem, failure.quoted))

    def _state_of_the_hook(self, first: _Preview, document: Document) -> HookState:
        """A program that ends early leaves the hook no time to speak, and nothing to fill."""
        if first.notes.hook_ran:
            return "on"
        is_needed = any(each["containerDefinitions"].unknown for each in document.resources)
        return self._no_hook or ("not needed" if document.failed else "stood back") if is_needed else "not needed"

    def _run_preview(self, *, with_hook: bool) -> tuple[Finished, Notes]:
        command = ["preview", "--json", "--show-sames"]
        cli = replace(self._cli, options=[*self._cli.options, *self._arguments])
        with ExitStack() as cleanup:
            try:
                file = cleanup.enter_context(private_notes_file()) if with_hook else None
            except OSError:  # there is no temporary folder, and the answer says that the hook stood back
                file = None
            if not file:
                return cli.run(*command, with_plan=True), Notes()
            variables = hook_variables(self._runtime, os.environ, file, replay=self._replay)
            hooked = replace(cli, environment={**cli.environment, **variables})
            return hooked.run(*command, with_plan=True), Notes(file.read_bytes())

    def _preview(self, *, with_hook: bool) -> _Preview:
        started = time.time()
        finished, notes = self._run_preview(with_hook=with_hook)
        digest = json_in(finished.output, dict) or {}
        if not {"steps", "diagnostics", "changeSummary"} & digest.keys():
            error = failures.before_any_step(finished)
            return (
                _Preview(self._deployed(), error, "no passphrase")
                if failures.lacks_passphrase(error)
                else _Preview(None, error)
            )
        failure = failures.during_the_preview(finished, digest) if finished.exit_code else None
        with well_formed(PULUMI, "pulumi preview --json"):
            self._stack_secrets.see_preview(digest.get("config") or {}, failed=bool(failure))
            if failure:
                digest["diagnostics"] = [{"severity": "error"}]  # a blocked preview need not hold one
            # Pulumi lists them as they finish, which differs from run to run.
            digest["steps"] = sorted(preview.with_refreshes_matched(digest.get("steps") or []), key=itemgetter("urn"))
            self._add_frames(digest, notes)
            plans = (json_in(finished.plan, dict) or {}).get("resourcePlans") or {}
            document = self._read(digest, plans, started)
            self._learn_stack_name(document)
            if plans and self._exported is None and _needs_export(document):
                self._exported = self._decrypted_states()
                document = self._read(digest, plans, started)
        hindrance: Hindrance | None = "no pipe" if finished.missed_the_pipe else None if plans else "no plan"
        return _Preview(document, failure, "no export" if self._exported == {} else hindrance, notes)

    def _learn_stack_name(self, document: Document) -> None:
        self._stack_name = (document.stack or "").rpartition("/")[2] or self._stack_name

    def _decrypted_states(self) -> dict[str, Json]:
        """Gives the states by URN. None at all means that the export failed, which is reported as a hindrance."""
        try:
            return {state["urn"]: state for state in self._export("--show-secrets") if not state.get("delete")}
        except InputError:
            return {}

    def _with_saved_refreshes(self, live: Live, document: Document) -> Live:
        """Adds what saved refreshes have rewritten. Where Pulumi does not say, it assumes that they may have."""
        refreshes = None
        try:
            with well_formed(PULUMI, "pulumi stack history"):
                history = self._cli.ask(list, "stack", "history", "--json", "--page-size=100")
                refreshes = saved_refreshes.find_unrepaired(history)
        except InputError as error:
            self._note_unread_history(error)
        if refreshes == []:
            return live
        try:
            with well_formed(PULUMI, "pulumi stack export"):
                # The previews of older CLIs, such as 3.125, leave out the times of a state.
                states = self._exported.values() if self._exported else self._export()
                if refreshes is None:
                    rewritten = saved_refreshes.find_perhaps_rewritten(states)
                else:
                    rewritten = saved_refreshes.find_rewritten(refreshes, states)
        except InputError as error:
            self._note_unread_history(error)
            steps = (*document.steps, *document.other_steps)
            rewritten = {step.before_refresh.urn for step in steps if step.before_refresh}
        deleted_something = refreshes is None or any(each.deleted_something for each in refreshes)
        return replace(live, rewritten=rewritten, refresh_deleted_something=deleted_something)

    def _note_unread_history(self, error: InputError) -> None:
        self._notes.append(_NO_HISTORY)
        self._asides.append(error)

    def _read_times_sent(self) -> dict[str, float]:
        """Reads from an export when each resource was last sent, by URN."""
        try:
            with well_formed(PULUMI, "pulumi stack export"):
                states = self._exported.values() if self._exported else self._export()
                times = {state["urn"]: read_time_sent(state) for state in states if not state.get("delete")}
        except InputError as error:
            self._notes.append(_NO_TIMES)
            self._asides.append(error)
            return {}
        return {urn: sent_at for urn, sent_at in times.items() if sent_at}

    def _add_frames(self, digest: Json, notes: Notes) -> None:
        """Older CLIs keep no call stack, and none keeps the line of an awsx component or of an ES module's source."""
        for state in (entry["newState"] for entry in digest["steps"] if entry.get("newState")):
            files = ((self._in_the_project(file), line) for file, line in notes.frames(state.get("urn", "")))
            if positions := [f"project:///{quote(file)}#{line}" for file, line in files]:
                source = (state.get("sourcePosition") or "").partition(",")[0]
                state["sourcePosition"] = source if source in positions else None
                state["stackTrace"] = [{"sourcePosition": each} for each in positions]

    def _export(self, *options: str) -> list[Json]:
        self._progress("Reading the deployed state")
        return (self._cli.ask(dict, "stack", "export", *options).get("deployment") or {}).get("resources") or []

    def _deployed(self) -> Document | None:
        """Reads what is deployed. None if nothing is, or if that fails too, so that the preview's error stands."""
        try:
            states = self._export()
        except InputError:
            return None
        with well_formed(PULUMI, "pulumi stack export"):
            document = export.read_states(PULUMI, states, self._assumptions)
        self._learn_stack_name(document)
        return replace(document, resources=list(map(self._placed, document.resources))) if states else None

    def _read(self, digest: Json, plans: dict[str, Json], started: float) -> Document:
        planned = {urn: plan.get("state") for urn, plan in plans.items() if plan.get("steps") not in (None, ["same"])}
        document = preview.read_digest(
            PULUMI, unmasked(digest, plans, self._exported or {}), self._assumptions, planned
        )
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

    def _config_files(self) -> list[Path]:
        """Lists where the stack's config may be. Until the stack's name is known, that is every stack's file."""
        if file := config_file_in(self._arguments):
            return [self._folder / file]
        folder = self._project.parent / (setting_of(self._project, "stackConfigDir") or "")
        names = (f"Pulumi.{self._stack_name or '*'}.{ending}" for ending in ("yaml", "yml", "json"))
        return [file for name in names for file in sorted(folder.glob(name))]


def _describe_skipped(callbacks: Collection[SourceLine]) -> str:
    first = min(callbacks, key=lambda each: (each.file, each.line))
    others = f" and {len(callbacks) - 1} more" if len(callbacks) > 1 else ""
    return (
        f"The preview skipped the `apply` at {path_from(Path.cwd(), Path(first.file))}:{first.line}{others}, since "
        "a value is not known yet. Any resources that are made there are missing from this answer."
    )


def _needs_export(document: Document) -> bool:
    """Pulumi Cloud records each decryption, so it is asked only for a task definition, or for a change near ECS."""
    needed = [*(step for step in document.steps if step.new.type == TASK_DEFINITION), *Changes(document).around_ecs()]
    return any(
        step.old and is_hidden([step.old.inputs, step.old.outputs]) for step in needed if step.operation != "delete"
    )
