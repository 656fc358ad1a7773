"""Runs `pulumi preview` with the hook, and without it where the hook may be the reason for a failure."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from operator import itemgetter

from ..diagnosis.changes import Changes
from ..diagnosis.evidence import Hindrance, HookState
from ..model import TASK_DEFINITION
from ..model.opaque import is_hidden
from ..readers import Document, InputError
from ..readers.preview import with_refreshes_matched
from ..readers.states import well_formed
from . import failures
from .cli import Cli, find_json
from .deployed import DeployedState
from .documents import DocumentReader
from .failures import PULUMI
from .hook.loading import Notes, find_obstacle, make_hook_variables, private_notes_file
from .process import Finished
from .remarks import Remarks
from .stack_secrets import StackSecrets

_COMMAND = ("preview", "--json", "--show-sames")
_FAILS_WITH_THE_HOOK = "The preview fails only with the hook that fills unknown values, so this is from one without it"
_FAILED_ONCE = "A preview failed, and passed when it was run again"


@dataclass(frozen=True)
class Preview:
    document: Document | None  # what is deployed, if a passphrase is missing; None if Pulumi gave nothing
    failure: InputError | None = None
    hindrance: Hindrance | None = None
    notes: Notes = field(default_factory=Notes)


@dataclass
class Previewer:
    cli: Cli  # with the user's arguments for a preview among its options
    runtime: str | None
    replay: bool
    reader: DocumentReader
    deployed: DeployedState
    secrets: StackSecrets
    remarks: Remarks
    progress: Callable[[str], None]
    on_document: Callable[[Document], None]  # is called as soon as one is read
    hook_obstacle: HookState | None = field(init=False)  # why the hook is not loaded

    def __post_init__(self) -> None:
        self.hook_obstacle = find_obstacle(self.runtime, os.environ)

    def preview(self) -> Preview:
        """Previews with the hook if it can. The hook never makes a preview fail that passes without it."""
        if self.hook_obstacle:
            return self._preview_once(with_hook=False)
        hooked = self._preview_once(with_hook=True)
        if not (hooked.failure and hooked.document and hooked.document.kind == "preview"):
            return hooked
        self.progress("The preview failed. Trying it without the hook")
        plain = self._preview_once(with_hook=False)
        if plain.failure:  # so the failure is the program's own, and the hook still saw more
            return replace(hooked, failure=plain.failure)
        self.progress("That passed. Trying it with the hook again, since the program may have failed by chance")
        again = self._preview_once(with_hook=True)
        if again.failure:
            self._set_aside(again.failure, _FAILS_WITH_THE_HOOK, "failed the preview only with the hook")
            self.hook_obstacle = "failed"
            return plain
        self._set_aside(hooked.failure, _FAILED_ONCE, "failed a preview once")
        return again

    def _set_aside(self, failure: InputError, note: str, problem: str) -> None:
        """Notes a failure that was overcome. Its own words go to standard error alone."""
        if not failure.quoted:
            self.remarks.add(f"{note}. It gave no reason.")
        elif self.secrets.known.are_missing():
            self.remarks.add(f"{note}. Its error is not shown, because the stack's secrets could not be read.")
        else:
            aside = InputError(PULUMI, problem, failure.quoted)
            self.remarks.add(f"{note}. Its error is on standard error, in the job's log.", aside)

    def _preview_once(self, *, with_hook: bool) -> Preview:
        started = time.time()
        finished, notes = self._run_pulumi(with_hook=with_hook)
        digest = find_json(finished.output, dict) or {}
        if not {"steps", "diagnostics", "changeSummary"} & digest.keys():
            error = failures.explain_early_failure(finished)
            if failures.lacks_passphrase(error):
                return Preview(self._read_deployed(), error, "no passphrase")
            return Preview(None, error)
        failure = failures.explain_failed_preview(finished, digest) if finished.exit_code else None
        with well_formed(PULUMI, "pulumi preview --json"):
            self.secrets.see_preview(digest.get("config") or {}, failed=bool(failure))
            if failure:
                digest["diagnostics"] = [{"severity": "error"}]  # a blocked preview need not hold one
            # Pulumi lists the steps as they finish, which differs from run to run.
            digest["steps"] = sorted(with_refreshes_matched(digest.get("steps") or []), key=itemgetter("urn"))
            self.reader.add_frames(digest, notes)
            plans = (find_json(finished.plan, dict) or {}).get("resourcePlans") or {}
            document = self.reader.read_preview(digest, plans, self.deployed.decrypted, started)
            self.on_document(document)
            if plans and not self.deployed.has_tried_to_decrypt and _needs_decryption(document):
                self.deployed.decrypt()
                document = self.reader.read_preview(digest, plans, self.deployed.decrypted, started)
        return Preview(document, failure, self._find_hindrance(finished, has_plan=bool(plans)), notes)

    def _run_pulumi(self, *, with_hook: bool) -> tuple[Finished, Notes]:
        with ExitStack() as cleanup:
            try:
                file = cleanup.enter_context(private_notes_file()) if with_hook else None
            except OSError:  # there is no temporary folder, and the answer says that the hook stood back
                file = None
            if not file:
                return self.cli.run(*_COMMAND, with_plan=True), Notes()
            variables = make_hook_variables(self.runtime, os.environ, file, replay=self.replay)
            hooked = replace(self.cli, environment={**self.cli.environment, **variables})
            finished = hooked.run(*_COMMAND, with_plan=True)
            return finished, Notes(file.read_bytes())

    def _find_hindrance(self, finished: Finished, *, has_plan: bool) -> Hindrance | None:
        """Says what kept the secrets from being read, if anything did."""
        if self.deployed.has_tried_to_decrypt and not self.deployed.decrypted:
            return "no export"
        if finished.missed_the_pipe:
            return "no pipe"
        return None if has_plan else "no plan"

    def _read_deployed(self) -> Document | None:
        """Reads what is deployed. None if nothing is, or if that fails too, so that the preview's error stands."""
        try:
            states = self.deployed.export()
        except InputError:
            return None
        with well_formed(PULUMI, "pulumi stack export"):
            document = self.reader.read_export(states)
        self.on_document(document)
        return document if states else None


def _needs_decryption(document: Document) -> bool:
    """Whether a secret hides the old state of a task definition, or of a change near ECS.

    Pulumi Cloud records each decryption, so none is asked for without need.
    """
    tasks = [step for step in document.steps if step.new.type == TASK_DEFINITION]
    needed = [step for step in (*tasks, *Changes(document).around_ecs()) if step.operation != "delete"]
    return any(step.old and is_hidden([step.old.inputs, step.old.outputs]) for step in needed)
