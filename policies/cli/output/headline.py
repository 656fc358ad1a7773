"""Words the first line of a diagnosis, which answers for the whole stack."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from ...diagnosis.result import FATES, Diagnosis, Fate, Headline, Outcome, ProblemKind
from ...model import SERVICE
from ...model.text import counted
from .naming import join_some, name_in_a_row, noun_for

# The other two headlines name the services, or count them.
_SENTENCES: dict[Headline, str] = {
    "failed": "the preview failed, so there is no whole answer.",
    "no ECS": "the stack has no ECS in it.",
    "exempted": "only what is exempted changes on every run.",
    "warnings": "no service changes, but see the warnings.",
    "unchecked": "nothing that could be checked changes.",
    "quiet": "nothing in ECS changes.",
}
_VERBS: dict[Fate, str] = {
    "deleted": "delete",
    "replaced": "replace",
    "redeployed": "redeploy",
    "created": "create",
    "updated": "update",
}
_COUNTED_KINDS: dict[ProblemKind, str] = {"mandatory": "mandatory finding", "unexplained": "unexplained change"}


def word_headline(diagnosis: Diagnosis, quote: Callable[[str], str] = str) -> str:
    """The gravest problem first, then what else this run does. `quote` wraps the user's text."""
    sentences = []
    is_every_run = diagnosis.headline == "every run"
    if is_every_run:
        sentences.append(_word_every_run(diagnosis, quote))
    elif diagnosis.headline in _SENTENCES:
        sentences.append(_SENTENCES[diagnosis.headline])

    outcomes = (*diagnosis.services, *diagnosis.others)
    changing_once = [each for each in outcomes if each.fate != "unchanged" and not each.recurring]
    if changing_once and diagnosis.kind == "preview":
        start = "This run also" if is_every_run else "This run" if sentences else "this run"
        sentences.append(f"{start} {_word_changes(changing_once)}.")
    elif not sentences:
        sentences.append("what is stored differs from what was sent.")
    return " ".join([*sentences, *_word_refusals(diagnosis, quote), *_word_counts(diagnosis)])


def _word_every_run(diagnosis: Diagnosis, quote: Callable[[str], str]) -> str:
    """Names the services that change on every run or, if there are none, the other resources that do."""
    recurring = [each for each in diagnosis.services if each.recurring]
    recurring = recurring or [each for each in diagnosis.others if each.recurring]
    names: dict[tuple[bool, Fate | None], list[str]] = defaultdict(list)
    for each in recurring:
        names[each.fate == "created", each.recurring].append(quote(name_in_a_row(each.resource)))
    clauses = []
    for (is_new, fate), alike in names.items():
        verb = "would be" if is_new else "is" if len(alike) == 1 else "are"
        clauses.append(f"{join_some(alike)} {verb} {fate}")
    return f"{' and '.join(clauses) or 'something changes'} on every run."


def _word_changes(outcomes: Sequence[Outcome]) -> str:
    """Counts the services by fate, as in "deletes 1 service and redeploys 2". Without any, it counts the others."""
    services = [each for each in outcomes if each.resource.type == SERVICE]
    gravest_first = sorted(services or outcomes, key=lambda each: (FATES.index(each.fate), not each.certain))
    counts = Counter((each.fate, each.certain, noun_for(each.resource)) for each in gravest_first)
    phrases = []
    last_noun = None
    for (fate, certain, noun), count in counts.items():
        verb = f"{_VERBS[fate]}s" if certain else f"may {_VERBS[fate]}"
        phrases.append(f"{verb} {count if noun == last_noun else counted(count, noun)}")
        last_noun = noun
    return join_some(phrases, len(phrases))


def _word_refusals(diagnosis: Diagnosis, quote: Callable[[str], str]) -> Iterator[str]:
    refused = [each for each in diagnosis.services if any(warning.kind == "refused" for warning in each.warnings)]
    if refused:
        yield f"ECS will refuse {join_some([quote(name_in_a_row(each.resource)) for each in refused])}."


def _word_counts(diagnosis: Diagnosis) -> Iterator[str]:
    for kind, noun in _COUNTED_KINDS.items():
        if count := len(diagnosis.problems_of_kind(kind)):
            yield f"There {'is' if count == 1 else 'are'} {counted(count, noun)}."
