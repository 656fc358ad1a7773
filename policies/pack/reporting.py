"""Decides when and at which level the engine is told of a finding.

A mandatory finding on a resource stops an update on the spot. By then Pulumi may have deleted the live task definition,
and nothing replaces it. So in an update such a finding is first shown as a warning, and is reported again from the
stack's validation, which the engine runs after its last step.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import pulumi
from pulumi_policy.proxy import UNKNOWN_STRING_VALUE, UnknownValueError

from ..model import Resource
from ..model.quoting import make_safe, quoted
from ..runner.config import Setting
from ..runner.result import Result, describe_all
from .config_secrets import ConfigSecrets

Report = Callable[[str, str | None], None]

# The gate lowers the level of a message that starts with this. No user's text can hold it, as it is not printable.
ADVISORY_MARK = "\0"

_WILL_FAIL = "The update goes on, so that it is not left half done. The run will fail once it has finished."
_HAS_FINISHED = "The update was completed, so this is deployed. The run fails because the policy is mandatory."


class Message(NamedTuple):
    resource: Resource | None  # None for the stack as a whole
    text: str  # safe to print

    @property
    def urn(self) -> str | None:
        return self.resource.urn if self.resource else None

    @property
    def with_resource_name(self) -> str:
        if self.resource is None:
            return self.text
        return f"{make_safe(quoted(self.resource.name), ConfigSecrets())}: {self.text}"

    def followed_by(self, sentence: str) -> "Message":
        return self._replace(text=f"{self.text}\n{sentence}")


class _Messages(NamedTuple):
    blocking: list[Message]
    advisories: list[Message]


def is_update() -> bool:
    """Whether the engine is changing resources now.

    `pulumi.runtime.is_dry_run()` is false under `pulumi policy analyze` too. That command leaves this variable unset:
    see `constructEnv` in pkg/resource/plugin/analyzer_plugin.go of pulumi/pulumi.
    """
    return os.environ.get("PULUMI_DRY_RUN") == "false"


class Reporter:
    """Reports the findings of one policy, and holds back those that must wait for the end of the update."""

    def __init__(self, *, gated: bool) -> None:
        self._gated = gated
        self._held: dict[str | None, Message] = {}

    @property
    def holds_findings(self) -> bool:
        return bool(self._held)

    def report_on_resource(self, results: Sequence[Result], setting: Setting, report: Report) -> None:
        """Reports what was found before the engine creates or changes a resource."""
        blocking, advisories = _split_by_level(results, setting)
        if is_update() and not setting.options.get("blockDuringUpdate"):
            self._held.update((message.urn, message) for message in blocking)
            advisories += [message.followed_by(_WILL_FAIL) for message in blocking]
        else:
            _send(blocking, report)
        self.advise(advisories, setting, report)

    def report_on_stack(self, results: Sequence[Result], setting: Setting, report: Report) -> None:
        """Reports what was found after the engine's last step, and what was held back until then."""
        blocking, advisories = _split_by_level(results, setting)
        blocking += self._held.values()
        if is_update():
            blocking = [message.followed_by(_HAS_FINISHED) for message in blocking]
        _send(blocking, report)
        self.advise(advisories, setting, report)

    def advise(self, messages: Sequence[Message], setting: Setting, report: Report) -> None:
        """Reports `messages` as advisory, whatever the level of their policy. The SDK has no call for that.

        Call it last, because it may raise: without the gate, the SDK makes an advisory only of one exception.
        """
        if setting.level == "advisory":
            _send(messages, report)
        elif self._gated:
            _send((message._replace(text=ADVISORY_MARK + message.text) for message in messages), report)
        elif is_update():
            # The SDK would word the exception as "can't run policy ... during preview".
            for message in messages:
                pulumi.log.warn(f"{setting.rule.name}: {message.with_resource_name}")
        elif messages:
            error = UnknownValueError(UNKNOWN_STRING_VALUE, ["containerDefinitions"])
            error.message = "\n".join(message.with_resource_name for message in messages)
            raise error


def _split_by_level(results: Sequence[Result], setting: Setting) -> _Messages:
    """Words the findings: one message for those of a resource that block, and one for those that do not."""
    may_block = not is_update() or setting.options.get("blockDuringUpdate") is not False
    blocking = []
    advisories = []
    for result in results:
        grave = [finding for finding in result.findings if may_block and result.level_of(finding) != "advisory"]
        mild = [finding for finding in result.findings if not may_block or result.level_of(finding) == "advisory"]
        if grave:
            blocking.append(Message(result.resource, describe_all(grave, ConfigSecrets())))
        if mild:
            advisories.append(Message(result.resource, describe_all(mild, ConfigSecrets())))
    return _Messages(blocking, advisories)


def _send(messages: Iterable[Message], report: Report) -> None:
    for message in messages:
        report(message.text, message.urn)
