"""Scores the reason that `why` gives: each root's resource, path, origin, exemption and line, and no other root."""

import re
from collections.abc import Iterator

from standin.account import Values

from .answers import Answer, Blame
from .doubts import may_hide_origin, may_hide_root
from .planted import Root, list_findings, list_roots
from .recording import Recording, name_in
from .scores import Mark, Score
from .services import Service

_WORST_FIRST: tuple[Mark, ...] = ("wrong", "undecided", "undecidable", "right")


def score_roots(recording: Recording, *, replay: bool) -> Iterator[Score]:
    """Gives each service one score, the worst of all its checks."""
    answer = Answer(recording.answer(replay=replay))
    for service in recording.services:
        scores = [Score("root", service, "right"), *_RootChecker(service, answer, recording).check()]
        yield min(scores, key=lambda score: _WORST_FIRST.index(score.mark))
    claimed = {blame.urn for service in recording.services for blame in answer.list_blames(service)}
    for urn in sorted(answer.changes.keys() - claimed):
        if answer.list_blames_in(urn):
            yield Score("root", None, "wrong", f"{name_in(urn)} is blamed, but for no service")


class _RootChecker:
    """Holds what an answer blames for one service against what was planted there."""

    def __init__(self, service: Service, answer: Answer, recording: Recording) -> None:
        self._service = service
        self._answer = answer
        self._recording = recording

    def check(self) -> Iterator[Score]:
        """Yields a score for each thing that is not right."""
        roots = list_roots(self._service)
        blames = self._answer.list_blames(self._service)
        for blame in blames:
            if not any(self._is_at(blame, root) for root in roots):
                yield self._wrong(f"{_describe(blame)} is blamed, but was not planted")
        for root in roots:
            named = [blame for blame in blames if self._is_at(blame, root)]
            if root.is_required and not named:
                yield self._score_missing(root)
            for blame in named:
                yield from self._check_blame(blame, root)
        yield from self._check_findings()

    def _is_at(self, blame: Blame, root: Root) -> bool:
        if not _matches(root.resource, name_in(blame.urn)):
            return False
        container, path = blame.difference["container"], blame.difference["path"]
        if self._service.outside == "CI tracked" and self._service.secret and path == "containerDefinitions":
            return root.origin == "drift"  # what a refresh finds in a secret text is hidden
        return container == ("web" if root.in_container else None) and _matches(root.path, path)

    def _score_missing(self, root: Root) -> Score:
        if may_hide_root(root, self._service, self._recording):
            return Score("root", self._service, "undecidable")
        return self._wrong(f"the root `{root.path}` of {root.resource} is not named")

    def _check_blame(self, blame: Blame, root: Root) -> Iterator[Score]:
        service = self._service
        origin = blame.difference["origin"]
        if origin is None and root.origin == "perpetual" and root.path == "contextHash":
            # That is also the answer after an edit of the source, so it passes for an ordinary rebuild.
            yield self._wrong(f"{_describe(blame)} changes on every run, but is only called rebuilt")
        elif origin is None and root.is_required:
            is_expected = root.origin is None or may_hide_origin(root, service, self._recording)
            yield Score("root", service, "undecidable" if is_expected else "undecided", _describe(blame))
        elif origin not in (None, root.origin):
            yield self._wrong(f"{_describe(blame)} has the origin {origin}, but really {root.origin}")

        is_upstream = name_in(blame.urn) not in (service.task_name, service.logical_name)
        if is_upstream and root.is_required and blame.urn not in self._answer.list_followed(service):
            yield self._wrong(f"{_describe(blame)} is named, but nothing follows it")

        # The exemption is from `changing-values`, so it covers nothing else in its resource. Its reason is the
        # service's name. `--fail-on perpetual` selects each perpetual root that has none.
        is_the_value = root.origin == "perpetual" and root.path != "environment[FLAG]"
        is_exempt = is_the_value and name_in(blame.urn) == service.exempted_resource
        reason = (blame.difference["exempted"] or {}).get("reason")
        if origin is not None and reason != (service.name if is_exempt else None):
            yield self._wrong(f"{_describe(blame)} {'lacks its' if is_exempt else 'has a wrong'} exemption")

        yield from self._check_line(_describe(blame), blame.difference["written_at"], root.line)

    def _check_findings(self) -> Iterator[Score]:
        service = self._service
        planted = list_findings(service)
        findings = [*self._answer.findings[service.name], *self._answer.exempted_findings[service.name]]
        for finding in findings:
            policy = finding["policy"]
            if policy in planted and _matches(planted[policy].path, finding["path"]):
                yield from self._check_line(policy, finding["written_at"], planted[policy].line)
            else:
                yield self._wrong(f"{policy} reports `{finding['path']}`, but that was not planted")
        is_reported = any(each["policy"] == "env-value-missing" for each in self._answer.findings[service.name])
        if service.beside == "fault" and service.age != "removed" and not is_reported:
            yield self._score_missing(Root(service.task_name, "environment[FLAG]", in_container=True))

    def _check_line(self, what: str, written_at: Values | None, quotation: str | None) -> Iterator[Score]:
        """An answer may name no line. If it names one, that must be the planted one."""
        if written_at is None:
            return
        number = written_at["line"]
        lines = self._recording.program if written_at["file"] == "__main__.py" else []
        if not (quotation and 1 <= number <= len(lines) and quotation in lines[number - 1]):
            yield self._wrong(f"{what} is not written at {written_at['file']}:{number}")

    def _wrong(self, detail: str) -> Score:
        return Score("root", self._service, "wrong", detail)


def _matches(pattern: str, text: str) -> bool:
    """Like fnmatch, but only `*` is special, because paths hold brackets."""
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text) is not None


def _describe(blame: Blame) -> str:
    return f"`{blame.difference['path']}` of {name_in(blame.urn)}"
