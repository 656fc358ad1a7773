"""Observes the user's stack through their own `pulumi`, login and program. It only reads."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..diagnosis.changes import Changes
from ..diagnosis.evidence import HookState, Live
from ..diagnosis.examine import wants_a_second_preview
from ..diagnosis.last_run import lacks_a_needed_time
from ..model import TASK_DEFINITION, NamedAddress, Resource
from ..model.resource import SourceLine
from ..readers import Assumptions, Document, InputError
from ..readers.files import path_from
from ..runner.isolation import Warn
from . import failures
from .cli import Cli
from .deployed import DeployedState
from .documents import DocumentReader
from .previews import Preview, Previewer
from .project import config_file_in, project_file, setting_of
from .remarks import Remarks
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
_NO_PIPE = "Pulumi could reach no pipe for its plan, so this run went on without the secrets."
_NO_REPLAY = "--replay does nothing here: it works only in Node.js and Python programs."

_WrittenAt = Callable[[Resource, NamedAddress], SourceLine | None]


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
        cli = _make_cli(folder, stack)
        project = project_file(folder)
        if not project:
            raise failures.report_no_project()
        self._folder = folder
        self._project = project
        self._stack_name = stack and stack.rpartition("/")[2]
        self._arguments = arguments
        self._progress = progress
        self._remarks = Remarks()
        self._deployed = DeployedState(cli, progress, self._remarks)
        stack_secrets = StackSecrets(cli, arguments, self._list_config_files, progress)
        self.secrets = stack_secrets.known  # usable also when `observe` raises
        self._previewer = Previewer(
            cli=replace(cli, options=[*cli.options, *arguments]),
            runtime=setting_of(project, "runtime"),
            replay=replay,
            reader=DocumentReader(project.parent, assumptions),
            deployed=self._deployed,
            secrets=stack_secrets,
            remarks=self._remarks,
            progress=progress,
            on_document=self._learn_stack_name,
        )
        if replay and self._previewer.hook_obstacle == "other language":
            self._remarks.add(_NO_REPLAY)

    def observe(self, warn: Warn) -> tuple[Document, Live]:
        """Gathers all the evidence. Raises `InputError` if Pulumi gives none."""
        self._progress("Previewing")
        first = self._previewer.preview()
        document = first.document
        if not document:
            errors = self._list_errors(first)
            raise errors[0] if errors else failures.report_no_project()
        changes = Changes(document)
        live = self._gather_evidence(first, document, changes)
        self._note_limits(first, live)
        if any(step.before_refresh for step in changes.around_ecs()):
            effects = self._deployed.find_refresh_effects(document)
            live = replace(live, rewritten=effects.rewritten, refresh_deleted_something=effects.deleted_something)
        if lacks_a_needed_time(changes.around_ecs()):
            live = replace(live, sent_at=self._deployed.read_times_sent())
        if not first.failure and wants_a_second_preview(document, live, warn):
            self._progress("The program sends something new. Previewing again, to tell an edit from a changing value")
            second = self._previewer.preview()
            previews = 2 if second.document else 1
            live = replace(live, again=second.document, previews=previews, errors=self._list_errors(second))
        return document, replace(live, asides=self._remarks.asides)

    def _gather_evidence(self, first: Preview, document: Document, changes: Changes) -> Live:
        """Collects what the first preview and its hook saw."""
        hook_events = {}
        replayed = {}
        for task in (each for each in document.resources if each.type == TASK_DEFINITION):
            urns = (task.urn, *changes.components_around(task.urn))
            hook_events[task.urn] = first.notes.find_events(*urns)
            if places := first.notes.find_replayed(task, *urns):
                replayed[task.urn] = places
        everything = [*document.resources, *(step.new for step in document.other_steps)]
        config_files = [self._project, *self._list_config_files()]
        return Live(
            previews=1 if document.kind == "preview" else 0,
            errors=self._list_errors(first),
            notes=self._remarks.notes.copy,
            refreshed=any(each in ("--refresh", "--refresh=true", "-r") for each in self._arguments),
            may_miss_resources=bool(first.notes.skipped_callbacks),
            hindrance=first.hindrance,
            hook=self._find_hook_state(first, document),
            hook_events=hook_events,
            replayed=replayed,
            secrets=self.secrets,
            written_at=_find_lines_on_demand(self._project.parent, config_files, everything),
        )

    def _note_limits(self, first: Preview, live: Live) -> None:
        """Says what the first preview could not see."""
        if live.hook in _HOOK_NOTES:
            self._remarks.add(_HOOK_NOTES[live.hook])
        if live.hindrance == "no pipe":
            self._remarks.add(_NO_PIPE)
        if first.notes.skipped_callbacks and not first.failure:  # a failure stops callbacks too, and says so itself
            self._remarks.add(_describe_skipped(first.notes.skipped_callbacks))

    def _list_errors(self, preview: Preview) -> list[InputError]:
        return [failures.add_where_to_look(preview.failure, self.secrets)] if preview.failure else []

    def _find_hook_state(self, first: Preview, document: Document) -> HookState:
        if first.notes.hook_ran:
            return "on"
        if not any(each["containerDefinitions"].unknown for each in document.resources):
            return "not needed"
        if self._previewer.hook_obstacle:
            return self._previewer.hook_obstacle
        # A program that ends early leaves the hook no time to report, and nothing to fill.
        return "not needed" if document.failed else "stood back"

    def _learn_stack_name(self, document: Document) -> None:
        self._stack_name = (document.stack or "").rpartition("/")[2] or self._stack_name

    def _list_config_files(self) -> list[Path]:
        """Lists where the stack's config may be. Until the stack's name is known, that is every stack's file."""
        if file := config_file_in(self._arguments):
            return [self._folder / file]
        folder = self._project.parent / (setting_of(self._project, "stackConfigDir") or "")
        names = (f"Pulumi.{self._stack_name or '*'}.{ending}" for ending in ("yaml", "yml", "json"))
        return [file for name in names for file in sorted(folder.glob(name))]


def _make_cli(folder: Path, stack: str | None) -> Cli:
    pulumi = shutil.which("pulumi")
    if not pulumi:
        raise failures.report_not_installed()
    # A Python program would leave __pycache__ in the project.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    environment.pop("PULUMI_ENABLE_STREAMING_JSON_PREVIEW", None)  # which prints events, and no steps
    options = ["--non-interactive", "--color=never"]
    if stack:
        options.append(f"--stack={stack}")
    return Cli(os.path.abspath(pulumi), folder, environment, options)  # noqa: PTH100


def _find_lines_on_demand(project: Path, config_files: Sequence[Path], resources: Sequence[Resource]) -> _WrittenAt:
    """Gives `LineFinder.written_at`. Its parsers are imported on first use, which a clean stack never makes."""

    @cache
    def load() -> _WrittenAt:
        from .lines import LineFinder

        return LineFinder(project, config_files, resources).written_at

    return lambda resource, address: load()(resource, address)


def _describe_skipped(callbacks: Collection[SourceLine]) -> str:
    first = min(callbacks)
    others = f" and {len(callbacks) - 1} more" if len(callbacks) > 1 else ""
    return (
        f"The preview skipped the `apply` at {path_from(Path.cwd(), Path(first.file))}:{first.line}{others}, since "
        "a value is not known yet. Any resources that are made there are missing from this answer."
    )
