"""Names the cause of a Pulumi command's failure, and the next step."""

import re
from collections.abc import Sequence
from typing import Any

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
_NO_REASON = re.compile(r"(?:error: )?(?:preview|update) failed")


def not_installed() -> InputError:
    return InputError(PULUMI, "is not on PATH. Install it from https://www.pulumi.com/docs/install/")


def no_project() -> InputError:
    return InputError(PULUMI, _NO_PROJECT)


def lacks_passphrase(error: InputError) -> bool:
    return error.problem == _PASSPHRASE


def before_any_step(finished: Finished) -> InputError:
    """For a preview that printed no steps. A newer CLI prints `{}` if it cannot start the program."""
    if not finished.exit_code or finished.output.strip() not in (b"", b"{}"):
        # Its text is not shown, since nothing says that its secrets are masked.
        problem = "printed something other than a preview's JSON. If a script or an alias wraps it, keep its output off"
        return InputError(
            PULUMI, f"{problem} standard output; `pulumi preview --json` shows it", _quoted([finished.errors])
        )
    known = (problem for pattern, problem in _CAUSES.items() if re.search(pattern, finished.errors))
    return InputError(PULUMI, next(known, "failed. Fix its error, and run this again"), _quoted([finished.errors]))


def during_the_preview(finished: Finished, digest: dict[str, Any]) -> InputError:
    errors = [each["message"] for each in digest.get("diagnostics") or () if each.get("severity") == "error"]
    reasons = [text for text in (*errors, finished.errors) if text.strip() and not _NO_REASON.fullmatch(text.strip())]
    if not any(text in errors or "error" in text for text in reasons):
        problem = "failed the preview and gave no reason, as when a policy pack blocks it. Run `pulumi preview` to see"
        return InputError(PULUMI, f"{problem} the violation. What the preview reached is checked")
    # A program that dies before the SDK can log has its own words only at the end of what it printed.
    printed = [each["message"] for each in digest.get("diagnostics") or () if each.get("severity") == "info#err"]
    problem = "failed the preview, so only what it reached is checked. Fix this error, and run the command again"
    return InputError(PULUMI, problem, [*_quoted(reasons), *_quoted(printed)[-_MAX_LINES // 2 :]])


def _quoted(texts: Sequence[str]) -> list[str]:
    """The start of a long error names it, and the end gives its cause."""
    lines = [line.rstrip() for text in dict.fromkeys(texts) for line in text.splitlines() if line.strip()]
    half = _MAX_LINES // 2
    return lines if len(lines) <= _MAX_LINES else [*lines[:half], "...", *lines[-half:]]
