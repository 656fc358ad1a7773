"""Says an edit, or a numbered reason, in the few words that a row of the table has room for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...diagnosis.result import Cause, Outcome, Problem, Reason
from ...diagnosis.signs import ITSELF, Sign
from ...model import TASK_DEFINITION, Named, printable
from ...model.secrecy import MASK
from ...model.text import printable_name
from .causes import name_store, place_of, word_numbers, word_subject
from .naming import MAX_IN_A_LIST, noun_for

_ACTIVE = {"added": "adds", "removed": "removes", "changed": "changes"}
_PASSIVE = {"added": "is added", "removed": "is removed", "changed": "changes"}
_STORED = {"added": "does not store", "removed": "adds", "changed": "rewrites"}
_LONGEST_FINDING = 90
# As in the grammar of OCI references. A colon before the last slash belongs to the registry's port.
_IMAGE = re.compile(r"(?P<repository>[^@]*?)(?::(?P<tag>\w[\w.-]{0,127}))?(?:@\w+:(?P<digest>[0-9a-f]{12})[0-9a-f]*)?")


class Brief(NamedTuple):
    container: str | None
    words: str


def word_edit(edit: Problem, outcome: Outcome) -> Iterable[Brief]:
    """What one edit does to the resource of a row. A line that several containers share gives a brief for each."""
    causes = edit.members_like(Cause)
    own = [cause for cause in outcome.causes if cause in causes] if len(causes) <= MAX_IN_A_LIST else []
    own = own or [next((cause for cause in causes if _is_its_own(cause, outcome)), causes[0])]
    return [_word_cause_as_edit(cause, outcome) for cause in own]


def word_reason(problem: Problem, outcome: Outcome) -> str:
    """The gist of a problem that has an entry of its own below the table."""
    first = next((each for each in problem.reasons[:MAX_IN_A_LIST] if _is_its_own(each, outcome)), problem.reasons[0])
    if not isinstance(first, Cause):
        statement = first.finding.problem
        return statement if len(statement) <= _LONGEST_FINDING else f"{first.policy} fires"
    what = _name_what_differs(first, outcome)
    if problem.kind == "drift":
        return f"{what} was changed outside Pulumi"
    if first.signs & {Sign.VARIES, Sign.CLOCK}:
        return f"{what} is new on every run"
    if problem.kind == "perpetual":
        return f"{name_store(first)} {_STORED[first.difference.change]} {what}"
    return f"{what} differs" if first.fact.is_difference else f"what differs in {_name_resource(first)} cannot be seen"


def join_briefs(briefs: Iterable[Brief]) -> list[str]:
    """Joins the briefs of each container, as in "web: adds A, removes B"."""
    by_container: dict[str | None, list[str]] = {}
    for brief in briefs:
        by_container.setdefault(brief.container, []).append(brief.words)
    phrases = []
    for container, words in by_container.items():
        phrases += words if container is None else [f"{printable(container)}: {', '.join(words)}"]
    return phrases


def _word_cause_as_edit(cause: Cause, outcome: Outcome) -> Brief:
    if Sign.CONTEXT in cause.signs:
        return Brief(None, f"{_name_resource(cause)} is rebuilt")
    if cause.difference.address == ITSELF:
        return Brief(None, f"{_name_resource(cause)} is new")
    container = place_of(cause).container
    if container is not None and _is_its_own(cause, outcome):
        return _word_edit_in_container(cause, container)
    what = _name_what_differs(cause, outcome)
    if numbers := word_numbers(cause.values):
        return Brief(None, f"{what} {numbers}")
    return Brief(None, f"{what} {'changes' if cause.difference.reordered else _PASSIVE[cause.difference.change]}")


def _word_edit_in_container(cause: Cause, container: str) -> Brief:
    difference = cause.difference
    verb = "changes" if difference.reordered else _ACTIVE[difference.change]
    match difference.address[1:]:
        case ():
            return Brief(None, f'{verb} the container "{printable(container)}"')
        case ("environment" | "secrets" as field, Named(name, occurrence), *below):
            what = printable_name(name) if field == "environment" else f"the secret {printable_name(name)}"
            return Brief(container, f"{'changes' if below else verb} {'a repeat of ' if occurrence else ''}{what}")
        case ("image",) if versions := _word_image_versions(cause):
            return Brief(container, f"image {versions}")
    numbers = word_numbers(cause.values)
    return Brief(container, f"{word_subject(cause)} {numbers}" if numbers else f"{verb} {word_subject(cause)}")


def _word_image_versions(cause: Cause) -> str | None:
    """The old and the new tag or short digest. The repository is a text value, so it is not shown."""
    sides = (cause.values.old, cause.values.new) if cause.values else ()
    matches = [_IMAGE.fullmatch(side) for side in sides if isinstance(side, str) and side != MASK]
    images = [match for match in matches if match]
    if len(images) != 2:
        return None
    old, new = images
    part = "tag" if old["tag"] != new["tag"] or old["digest"] == new["digest"] else "digest"
    before, after = (image[part] or image["digest"] or image["tag"] or "latest" for image in images)
    if old["repository"] == new["repository"]:
        return f"{before} -> {after}"
    return "from another repository" if before == after else f"{before} -> {after} from another repository"


def _name_what_differs(cause: Cause, outcome: Outcome) -> str:
    """Names the field or the tag, and its resource unless that is the row's own."""
    address = cause.difference.address
    if address == ITSELF:
        return _name_resource(cause)
    if Sign.CONTEXT in cause.signs:
        return f"the build context of {_name_resource(cause)}"
    is_a_tag = len(address) == 2 and address[0] == "tags" and isinstance(address[1], str)
    what = f"tag `{printable_name(str(address[1]))}`" if is_a_tag else word_subject(cause)
    if not _is_its_own(cause, outcome):
        return f"{what} of {_name_resource(cause)}"
    is_the_tasks = cause.resource.type == TASK_DEFINITION and cause.fact.input != "containerDefinitions"
    return f"the task's {what}" if is_the_tasks else what


def _is_its_own(reason: Reason, outcome: Outcome) -> bool:
    return reason.resource.urn == outcome.resource.urn or reason.resource.urn in outcome.tasks


def _name_resource(cause: Cause) -> str:
    return f'{noun_for(cause.resource)} "{printable(cause.resource.name)}"'
