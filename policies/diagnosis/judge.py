"""The one table that turns what was observed into a verdict. The first row that matches wins."""

from dataclasses import dataclass
from typing import Literal

from ..rules import changing_values
from .signs import Sign

Origin = Literal["perpetual", "edit", "drift", "follows"]


@dataclass(frozen=True, eq=False)
class Verdict:
    name: str
    when: tuple[set[Sign], ...]  # all the signs of any one set
    origin: Origin | None  # None where no preview can tell
    # {what} is the place. {edit}, {stored}, {file} and {option} each say what differs there, from one point of view.
    words: str
    fix: str | None = None  # unless a policy knows a better one

    @property
    def policy(self) -> str | None:
        """Under which a value that keeps changing can be exempted."""
        return changing_values.RULE.name if any(signs & {Sign.VARIES, Sign.CLOCK} for signs in self.when) else None


def _row(name: str, when: str, origin: Origin | None, words: str, fix: str | None = None) -> Verdict:
    alternatives = tuple({Sign[word.upper()] for word in part.split()} for part in when.split("|"))
    return Verdict(name, alternatives, origin, words, fix)


_STABLE = "take it from something stable, such as the commit"
_ASK_AGAIN = "to find out, run `why` again after the next `pulumi up`"
_VARIES = "{what} differs between two previews of the same program"
_BY_HASH = "awsx makes `family` from a hash of the containers' text"
_SET_FAMILY = "set `family` in `taskDefinitionArgs`, or keep the order stable"
_LIVE_IMAGES = "if CI deploys the image, keep it with `liveImages` (Python: `live_images`)"
_IGNORE_FILES = "list `.git` and generated files in `.dockerignore`"

# fmt: off
TABLE = (
    _row("two files", "two_files", None, "{file}"),
    _row("follows", "follows", "follows", "{what} follows another resource"),
    _row("seen in a replay", "replayed", None,
         "{what} differs in what a callback made from placeholders, which may be the cause", _ASK_AGAIN),
    _row("only the old text", "old_text stored", None,
         "the new text cannot be seen. In the one that is deployed, {stored}", _ASK_AGAIN),
    _row("may not reach ECS", "may_not_reach varies | may_not_reach clock", None,
         "{what} changes on every run, but only a deployment can show whether that reaches ECS",
         f"{_STABLE}. Or see whether two runs of `pulumi up` both change ECS"),
    _row("stored upstream, may not reach ECS", "may_not_reach stored", None,
         "{stored}, but only a deployment can show whether that reaches ECS", "see whether `pulumi up` changes ECS"),
    _row("a changing name", "new varies", "perpetual",
         "its logical name differs between two previews of the same program", "give it a name that stays the same"),
    _row("a changing order", "hash_of_spelling varies", "perpetual",
         f"the containers' order or spelling differs between two previews, and {_BY_HASH}", _SET_FAMILY),
    _row("a changing context", "context varies", "perpetual",
         "its build context differs between two previews of the same program", _IGNORE_FILES),
    _row("a changing value", "varies", "perpetual", _VARIES, _STABLE),
    _row("a clock", "clock", "perpetual", "{what} holds the time of the run", changing_values.FIX),
    _row("AWS respells it", "normalised", "perpetual", "{stored}"),
    _row("deleted outside", "gone", "drift", "the refresh did not find it, so it is created again"),
    _row("not live", "older_revision", None, "{what} is sent again, since the service runs an older revision"),
    _row("CI's revision", "tracked refreshed", "drift",
         "{stored}. The refresh found a revision that something else registered", _LIVE_IMAGES),
    _row("changed outside", "refreshed | later_revision", "drift", "{stored}"),
    _row("perhaps CI's revision", "tracked stored", "drift",
         "{stored}. With `trackLatest`, this may be CI's revision", _LIVE_IMAGES),
    _row("rebuilt", "context", None, "its build context differs, as after any edit of its source",
         f"if it is rebuilt without an edit, {_IGNORE_FILES}. Another umask, and `pull: true`, rebuild it too"),
    _row("secret", "hidden", None, "{what} differs, but it is secret, and was not decrypted",
         "`why` reads the secrets, unless it says that it could not"),
    _row("evidence lost", "rewritten", None,
         "{what} differs, but a saved `pulumi refresh` has overwritten what was last sent. So this may be an edit, a "
         "change outside Pulumi, or a difference on every run", _ASK_AGAIN),
    _row("new", "new", "edit", "it is new"),
    _row("set for the first time", "default", "edit", "{what} is set once, as after an import"),
    _row("forced", "forced", "edit", "{option}, so Pulumi changes it whatever differs"),
    _row("the last replacement", "hash_of_fix", "edit",
         f"the containers now match what ECS stored, but {_BY_HASH}, so it is replaced one last time"),
    _row("reordered", "hash_of_spelling", "edit",
         f"the containers were only reordered or respelt, but {_BY_HASH}", _SET_FAMILY),
    _row("respelt", "respelt edited", "edit", "{what} is only respelt, as between a name and an ARN",
         "write it as before"),
    _row("a date", "calendar", "edit", "{edit}",
         "none, unless the program takes this date from the clock: then it changes once a day"),
    _row("edited", "edited", "edit", "{edit}"),
    _row("stored otherwise", "stored", "perpetual", "{stored}"),
    _row("unseen", "unseen | unknown", None, "Pulumi changes it, and what differs cannot be seen",
         "see `pulumi preview --diff`"),
    _row("the provider's own", "", None, "its provider finds a change in {what}, although the program sends the same",
         _ASK_AGAIN),
)
# fmt: on


def judge(observed: frozenset[Sign]) -> Verdict:
    return next(row for row in TABLE if any(signs <= observed for signs in row.when))
