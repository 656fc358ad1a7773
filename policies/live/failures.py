"""Names the cause of a Pulumi command's failure, and the next step.

A `problem` is published, so it holds only our own words. What Pulumi or the program wrote goes into `quoted`.
"""

import re
from collections.abc import Sequence
from typing import Any

from ..model.known_secrets import KnownSecrets
from ..model.secrecy import MASK
from ..readers import InputError
from .process import Finished

PULUMI = "pulumi"  # in place of a file's name, in reports
_MAX_LINES = 40

_NO_PROJECT = "found no project. Run the command in the folder of `Pulumi.yaml`, or pass --cwd"
_PASSPHRASE = (
    "cannot decrypt the stack's secrets, so it cannot preview. Only what is deployed is checked, and its secrets stay "
    "hidden. Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE"
)
# By what Pulumi prints on standard error.
_CAUSES = {
    r"no Pulumi\.yaml project file found|no project file found": _NO_PROJECT,
    r"no stack selected": "has no stack selected. Pass --stack NAME; `pulumi stack ls` lists them",
    r"no stack named": "has no stack of that name. `pulumi stack ls` lists them",
    r"must be set for login|not logged in|[Ll]ogin required|invalid access token|run `pulumi login`": (
        "is not logged in. Run `pulumi login`, or set PULUMI_ACCESS_TOKEN"
    ),
    r"passphrase must be set|incorrect passphrase": _PASSPHRASE,
    r"unknown (?:shorthand )?flag": "does not know an argument. `pulumi preview --help` lists those of your version",
}
_NO_REASONS = ("preview failed", "update failed", "error: preview failed", "error: update failed")
# A terminal's control sequences (ECMA-48): those for colours and the cursor, and those for links and titles.
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_WHERE_TO_LOOK = "Its error is on standard error, in the job's log; `pulumi preview` prints it too"
_WITHHELD = "Its error is not shown, because the stack's secrets could not be read. Run `pulumi preview` to see it"


class ProgramError(InputError):
    """A preview failed after the program may have run, so what it printed may hold the stack's secrets."""

    def __init__(self, problem: str, quoted: Sequence[str]) -> None:
        super().__init__(PULUMI, problem, quoted)


def add_where_to_look(error: InputError, secrets: KnownSecrets) -> InputError:
    """Says where a program's error can be read. Its words are dropped if the secrets in them cannot be masked.

    From CLI 3.271, the `--show-secrets` that the plan needs turns Pulumi's own masking off.
    """
    if not (isinstance(error, ProgramError) and error.quoted):
        return error
    if secrets.are_missing():
        return InputError(PULUMI, f"{error.problem}. {_WITHHELD}")
    return InputError(PULUMI, f"{error.problem}. {_WHERE_TO_LOOK}", error.quoted)


def report_not_installed() -> InputError:
    return InputError(PULUMI, "is not on PATH. Install it from https://www.pulumi.com/docs/install/")


def report_no_project() -> InputError:
    return InputError(PULUMI, _NO_PROJECT)


def lacks_passphrase(error: InputError) -> bool:
    return error.problem == _PASSPHRASE


def explain_early_failure(finished: Finished) -> InputError:
    """Explains a preview that printed no steps. A newer CLI prints `{}` if it cannot start the program."""
    quoted = _quote([finished.errors])
    if not finished.exit_code or finished.output.strip() not in (b"", b"{}"):
        # Its text is not shown, since nothing says that its secrets are masked.
        problem = "printed something other than a preview's JSON. If a script or an alias wraps it, keep its output off"
        return ProgramError(f"{problem} standard output; `pulumi preview --json` shows it", quoted)
    known = (problem for pattern, problem in _CAUSES.items() if re.search(pattern, finished.errors))
    return InputError(PULUMI, next(known, f"failed before the preview began. {_WHERE_TO_LOOK}"), quoted)


def explain_failed_preview(finished: Finished, digest: dict[str, Any]) -> InputError:
    errors = [each["message"] for each in digest.get("diagnostics") or () if each.get("severity") == "error"]
    reasons = [text for text in (*errors, finished.errors) if text.strip() and not _gives_no_reason(text)]
    if not any(text in errors or "error" in text or MASK in text for text in reasons):
        problem = "failed the preview and gave no reason, as when a policy pack blocks it. Run `pulumi preview` to see"
        return InputError(PULUMI, f"{problem} the violation. What the preview reached is checked")
    # A program that dies before the SDK can log has its own words only at the end of what it printed.
    printed = [each["message"] for each in digest.get("diagnostics") or () if each.get("severity") == "info#err"]
    quoted = [*_quote(reasons), *_quote(printed)[-_MAX_LINES // 2 :]]
    return ProgramError("failed the preview, so only what it reached is checked", quoted)


def explain_missing_answer(command: str, finished: Finished) -> InputError:
    """Explains the failure of a command other than the preview, such as `stack history`."""
    return InputError(PULUMI, f"gave no answer to `pulumi {command}`", _quote([finished.errors]))


def _gives_no_reason(text: str) -> bool:
    """Whether it says only that the preview failed. Pulumi masks a secret such as `failed` in its own words too."""
    pattern = r"\w+".join(map(re.escape, text.strip().split(MASK)))
    return any(re.fullmatch(pattern, each) for each in _NO_REASONS)


def _quote(texts: Sequence[str]) -> list[str]:
    """Gives the lines without colours. A long error keeps its start, which names it, and its end, with the cause."""
    plain = (_ESCAPES.sub("", text) for text in dict.fromkeys(texts))
    lines = [line.rstrip() for text in plain for line in text.splitlines() if line.strip()]
    half = _MAX_LINES // 2
    return lines if len(lines) <= _MAX_LINES else [*lines[:half], "...", *lines[-half:]]
