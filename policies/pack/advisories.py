"""Reports findings as advisory, whatever the level of their policy. The SDK has no call for that."""

from collections.abc import Callable, Sequence

from pulumi_policy.proxy import UNKNOWN_STRING_VALUE, UnknownValueError

from ..model import Resource, printable

Report = Callable[[str, str | None], None]

# The gate lowers the level of a message that starts with this. No user's text can hold it, as it is not printable.
ADVISORY_MARK = "\0"


def advise(messages: Sequence[tuple[Resource, str]], report: Report, *, gated: bool, name_resources: bool) -> None:
    """Call it last: without the gate it raises, since the SDK turns only that into an advisory."""
    if gated:
        for resource, message in messages:
            report(ADVISORY_MARK + message, resource.urn)
    elif messages:
        error = UnknownValueError(UNKNOWN_STRING_VALUE, ["containerDefinitions"])
        named = (f"{printable(resource.name)}: {message}" for resource, message in messages)
        error.message = "\n".join(named if name_resources else (message for _, message in messages))
        raise error
