"""The one table that turns what was observed into a verdict. The first row that matches wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..rules import changing_values
from .signs import Sign

Origin = Literal["perpetual", "edit", "drift", "follows"]


@dataclass(frozen=True, eq=False)
class Verdict:
    """One row of the table: when it applies, where the change comes from, and what to tell the user."""

    name: str
    when: Sequence[set[Sign]]  # it applies if all the signs of any one set were observed
    origin: Origin | None  # None where no preview can tell
    # {what} is the place. {edit}, {stored}, {file} and {option} each say what differs there, from one point of view.
    words: str
    fix: str | None = None  # unless a policy knows a better one

    @property
    def policy(self) -> str | None:
        """The policy under which this verdict can be exempted, if it is about a value that keeps changing."""
        return changing_values.RULE.name if any(signs & {Sign.VARIES, Sign.CLOCK} for signs in self.when) else None


_STABLE = "take it from something stable, such as the commit"
_ASK_AGAIN = "to find out, run `why` again after the next `pulumi up`"
_VARIES = "{what} differs between two previews of the same program"
_BY_HASH = "awsx makes `family` from a hash of the containers' text"
_SET_FAMILY = "set `family` in `taskDefinitionArgs`, or keep the order stable"
_LIVE_IMAGES = "if CI deploys the image, keep it with `liveImages` (Python: `live_images`)"
_IGNORE_FILES = "list `.git` and generated files in `.dockerignore`"

TABLE = (
    Verdict("two files", [{Sign.TWO_FILES}], None, "{file}"),
    Verdict("follows", [{Sign.FOLLOWS}], "follows", "{what} follows another resource"),
    Verdict(
        "seen in a replay",
        [{Sign.REPLAYED}],
        None,
        "{what} differs in what a callback made from placeholders, which may be the reason",
        _ASK_AGAIN,
    ),
    Verdict(
        "only the old text",
        [{Sign.OLD_TEXT, Sign.STORED}],
        None,
        "the new text cannot be seen. In the one that is deployed, {stored}",
        _ASK_AGAIN,
    ),
    Verdict(
        "may not reach ECS",
        [{Sign.MAY_NOT_REACH, Sign.VARIES}, {Sign.MAY_NOT_REACH, Sign.CLOCK}],
        None,
        "{what} changes on every run, but only a deployment can show whether that reaches ECS",
        f"{_STABLE}. Or see whether two runs of `pulumi up` both change ECS",
    ),
    Verdict(
        "stored upstream, may not reach ECS",
        [{Sign.MAY_NOT_REACH, Sign.STORED}],
        None,
        "{stored}, but only a deployment can show whether that reaches ECS",
        "see whether `pulumi up` changes ECS",
    ),
    Verdict(
        "a changing name",
        [{Sign.NEW, Sign.VARIES}],
        "perpetual",
        "its logical name differs between two previews of the same program",
        "give it a name that stays the same",
    ),
    Verdict(
        "a changing order",
        [{Sign.HASH_OF_SPELLING, Sign.VARIES}],
        "perpetual",
        f"the containers' order or spelling differs between two previews, and {_BY_HASH}",
        _SET_FAMILY,
    ),
    Verdict(
        "a changing context",
        [{Sign.CONTEXT, Sign.VARIES}],
        "perpetual",
        "its build context differs between two previews of the same program",
        _IGNORE_FILES,
    ),
    Verdict("a changing value", [{Sign.VARIES}], "perpetual", _VARIES, _STABLE),
    Verdict("a clock", [{Sign.CLOCK}], "perpetual", "{what} holds the time of the run", changing_values.FIX),
    Verdict("AWS respells it", [{Sign.NORMALISED}], "perpetual", "{stored}"),
    Verdict("deleted outside", [{Sign.GONE}], "drift", "the refresh did not find it, so it is created again"),
    Verdict(
        "not live", [{Sign.OLDER_REVISION}], None, "{what} is sent again, since the service runs an older revision"
    ),
    Verdict(
        "CI's revision",
        [{Sign.TRACKED, Sign.REFRESHED}],
        "drift",
        "{stored}. The refresh found a revision that something else registered",
        _LIVE_IMAGES,
    ),
    Verdict("changed outside", [{Sign.REFRESHED}, {Sign.LATER_REVISION}], "drift", "{stored}"),
    Verdict(
        "perhaps CI's revision",
        [{Sign.TRACKED, Sign.STORED}],
        "drift",
        "{stored}. With `trackLatest`, this may be CI's revision",
        _LIVE_IMAGES,
    ),
    Verdict(
        "rebuilt",
        [{Sign.CONTEXT}],
        None,
        "its build context differs, as after any edit of its source",
        f"if it is rebuilt without an edit, {_IGNORE_FILES}. Another umask, and `pull: true`, rebuild it too",
    ),
    Verdict(
        "secret",
        [{Sign.HIDDEN}],
        None,
        "{what} differs, but it is secret, and was not decrypted",
        "`why` reads the secrets, unless it says that it could not",
    ),
    Verdict(
        "evidence lost",
        [{Sign.REWRITTEN}],
        None,
        "{what} differs, but a saved `pulumi refresh` has overwritten what was last sent. So this may be an edit, a "
        "change outside Pulumi, or a difference on every run",
        _ASK_AGAIN,
    ),
    Verdict("new", [{Sign.NEW}], "edit", "it is new"),
    Verdict("set for the first time", [{Sign.DEFAULT}], "edit", "{what} is set once, as after an import"),
    Verdict("forced", [{Sign.FORCED}], "edit", "{option}, so Pulumi changes it whatever differs"),
    Verdict(
        "the last replacement",
        [{Sign.HASH_OF_FIX}],
        "edit",
        f"the containers now match what ECS stored, but {_BY_HASH}, so it is replaced one last time",
    ),
    Verdict(
        "reordered",
        [{Sign.HASH_OF_SPELLING}],
        "edit",
        f"the containers were only reordered or respelt, but {_BY_HASH}",
        _SET_FAMILY,
    ),
    Verdict(
        "respelt",
        [{Sign.RESPELT, Sign.EDITED}],
        "edit",
        "{what} is only respelt, as between a name and an ARN",
        "write it as before",
    ),
    Verdict(
        "a date",
        [{Sign.CALENDAR}],
        "edit",
        "{edit}",
        "none, unless the program takes this date from the clock: then it changes once a day",
    ),
    Verdict("edited", [{Sign.EDITED}], "edit", "{edit}"),
    Verdict("stored otherwise", [{Sign.STORED}], "perpetual", "{stored}"),
    Verdict(
        "unseen",
        [{Sign.UNSEEN}, {Sign.UNKNOWN}],
        None,
        "Pulumi changes it, and what differs cannot be seen",
        "see `pulumi preview --diff`",
    ),
    Verdict(
        "the provider's own",
        [set()],
        None,
        "its provider finds a change in {what}, although the program sends the same",
        _ASK_AGAIN,
    ),
)


def judge(observed: frozenset[Sign]) -> Verdict:
    """Finds the first row that applies. The last row applies to everything."""
    return next(row for row in TABLE if any(signs <= observed for signs in row.when))
