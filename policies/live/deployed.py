"""Reads what a preview leaves out about the deployed stack, from `pulumi stack export` and `pulumi stack history`."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from ..readers import Document, InputError
from ..readers.states import read_time_sent, well_formed
from . import saved_refreshes
from .cli import Cli
from .failures import PULUMI
from .remarks import Remarks
from .saved_refreshes import Refresh
from .secrets import Json

_NO_TIMES = (
    "The time of the last run could not be read, so a value from the clock may be called an edit. "
    "Pulumi's error is on standard error, in the job's log."
)
_NO_HISTORY = (
    "The stack's history could not be read, so a change that a saved `pulumi refresh` may have brought in is left "
    "unexplained. Pulumi's error is on standard error, in the job's log."
)


@dataclass(frozen=True)
class RefreshEffects:
    rewritten: Collection[str] = ()  # URNs
    deleted_something: bool = False


class DeployedState:
    def __init__(self, cli: Cli, progress: Callable[[str], None], remarks: Remarks) -> None:
        self._cli = cli
        self._progress = progress
        self._remarks = remarks
        self.decrypted: dict[str, Json] = {}  # the states by URN, once `decrypt` has succeeded
        self.has_tried_to_decrypt = False

    def export(self, *options: str) -> list[Json]:
        """Lists the deployed states. Raises `InputError` if Pulumi gives no answer."""
        self._progress("Reading the deployed state")
        deployment = self._cli.ask(dict, "stack", "export", *options).get("deployment") or {}
        return deployment.get("resources") or []

    def decrypt(self) -> None:
        """Fills `decrypted`. After a failure it stays empty, which the preview reports as a hindrance."""
        self.has_tried_to_decrypt = True
        try:
            states = self.export("--show-secrets")
        except InputError:
            return
        self.decrypted = {state["urn"]: state for state in states if not state.get("delete")}

    def read_times_sent(self) -> dict[str, float]:
        """Reads when each resource was last sent, by URN."""
        try:
            with well_formed(PULUMI, "pulumi stack export"):
                states = [state for state in self._read_states() if not state.get("delete")]
                times = {state["urn"]: read_time_sent(state) for state in states}
        except InputError as error:
            self._remarks.add(_NO_TIMES, error)
            return {}
        return {urn: sent_at for urn, sent_at in times.items() if sent_at}

    def find_refresh_effects(self, document: Document) -> RefreshEffects:
        """Finds what saved refreshes have done to the state. Where Pulumi does not say, it assumes the most."""
        refreshes = self._read_refreshes()
        if refreshes == []:
            return RefreshEffects()
        try:
            with well_formed(PULUMI, "pulumi stack export"):
                if refreshes is None:
                    rewritten = saved_refreshes.find_perhaps_rewritten(self._read_states())
                else:
                    rewritten = saved_refreshes.find_rewritten(refreshes, self._read_states())
        except InputError as error:
            self._remarks.add(_NO_HISTORY, error)
            steps = (*document.steps, *document.other_steps)
            rewritten = {step.before_refresh.urn for step in steps if step.before_refresh}
        deleted_something = refreshes is None or any(each.deleted_something for each in refreshes)
        return RefreshEffects(rewritten, deleted_something)

    def _read_refreshes(self) -> list[Refresh] | None:
        """Lists the refreshes that no update has repaired. None if the history cannot be read."""
        try:
            with well_formed(PULUMI, "pulumi stack history"):
                history = self._cli.ask(list, "stack", "history", "--json", "--page-size=100")
                return saved_refreshes.find_unrepaired(history)
        except InputError as error:
            self._remarks.add(_NO_HISTORY, error)
            return None

    def _read_states(self) -> Iterable[Json]:
        """Gives the states with their times, which the previews of older CLIs, such as 3.125, leave out."""
        return self.decrypted.values() if self.decrypted else self.export()
