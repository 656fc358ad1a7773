"""Runs the steps in order, once, on all the evidence."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..compare.difference import Difference, enclosing
from ..compare.resources import as_stored, why_unreadable
from ..ecs.task_fields import UNITS
from ..jsontext.placeholders import PLACEHOLDER
from ..model import SERVICE, TASK_DEFINITION, Opaque, Resource
from ..model.resource_types import about
from ..provider.versions import NEWEST
from ..readers import Document, Step
from ..rules import changing_values, definition_known, ignored_edits
from ..runner.config import Setting
from ..runner.isolation import Warn
from ..runner.run import remediate
from . import coverage, task_facts
from .evidence import Live
from .facts import Facts
from .findings import located, results_in_a_live_stack
from .graph import Graph, Reach, is_only_new
from .judge import judge
from .predictions import Predictions, exemption_of
from .problems import Lines, problems_of
from .result import Answer, Cause, Change, Diagnosis, Gap, Headline, Located, Outcome, Problem, Rollback
from .services import Outcomes, with_renames
from .signs import ITSELF, Fact, Sign, signs
from .task_facts import TEXT, TaskFacts
from .warnings import Warnings, rollback_of

_NEAREST_ROOTS = 20  # of a resource upstream. In a long chain of edits, each would otherwise repeat all the others
_WORTH_A_SECOND_PREVIEW = {Sign.EDITED, Sign.NEW, Sign.REPLAYED}
_SELECTED_BY = {"rollback": "rollback", "image-deleted": "outage", "replaced": "outage", "deleted": "outage"}
_NOT_REPLACED = {"create": "will be created", "delete": "will be deleted"}
_MEANT = "none, if you mean it to change on every run. To let that pass, exempt it from `changing-values`"
_NO_SERVICE = (
    "No service in this preview takes the new revision. If yours ignores `taskDefinition`, your edit will not be "
    "deployed; preview with --show-sames to tell"
)


@dataclass(frozen=True)
class Request:
    settings: Sequence[Setting]
    warn: Warn
    show_values: bool = False
    show_numbers: bool = False  # of an edit
    fail_on: Collection[str] = ()


def wants_a_second_preview(document: Document, live: Live, warn: Warn) -> bool:
    """Whether the program sends something new. A preview runs the program and may build images, so it is not free."""
    predictions = Predictions(document.resources, warn)
    facts = Facts(document, live, predictions)
    graph = Graph(facts, (fact for step in _asked_about(facts, predictions, live) for fact in facts.of(step)))
    return any(fact.signs & _WORTH_A_SECOND_PREVIEW for fact, links in graph.links.items() if not links)


def diagnose(document: Document, request: Request, live: Live | None = None) -> Diagnosis:
    """Without `live`, as in `explain`, the policies only name causes, and what is around ECS is explained too."""
    run = _Run(document, request, live)
    errors = run.live.errors
    everything = list(run.findings()) if live else []
    findings = [each for each in everything if each.result.rule is not definition_known.RULE]  # that is a gap
    blocked = {each.resource.urn for each in findings if each.level == "mandatory" and not each.exemption}
    tasks, related, services, others, rollbacks = (
        run.of_a_preview(blocked) if document.kind == "preview" else run.of_a_state()
    )
    gaps = [gap for gap in coverage.gaps_of(document) if not (live and gap.failed)]  # that is among the errors
    unseen, partly_seen = run.gaps(tasks)

    roots = [cause for change in (*related, *tasks) for cause in change.causes if cause.is_root]
    seen = {gap.resource.urn for gap in unseen if gap.resource}
    roots = [each for each in dict.fromkeys(roots) if each.fact.is_difference or each.resource.urn not in seen]
    everywhere = (*document.resources, *(step.new for step in document.other_steps))
    worth_saying = [each for each in findings if not _is_left_to_a_warning(each, request.fail_on)]
    problems = problems_of(roots, worth_saying, [*services, *others], Lines(everywhere))

    has_ecs = bool(document.unread) or any(
        each.is_ecs for each in (*document.resources, *(step.new for step in document.steps))
    )
    found = {each.level for each in everything if not each.exemption}
    found |= {
        each.origin or "unexplained" for change in (*related, *tasks) for each in change.causes if not each.exemption
    }
    found |= {_SELECTED_BY.get(each.kind, "stale") for service in services for each in service.warnings}
    found |= {_SELECTED_BY[each.fate] for each in services if each.fate in _SELECTED_BY}
    conditions = {
        "rollback": rollbacks,
        "unchecked": gaps or unseen,
        "differs": rollbacks or any(map(_forces_replacement, tasks)),
        "pulumi failed": errors,
        "no ecs": live and not (has_ecs or errors),
    }
    is_whole = not (errors or document.failed)
    return Diagnosis(
        document.name,
        document.kind,
        document.stack,
        _answer(
            services, others, problems, is_whole=is_whole, has_ecs=has_ecs or not live, has_gaps=bool(gaps or unseen)
        ),
        frozenset(found | {word for word, holds in conditions.items() if holds}),
        tasks=tasks,
        related=related,
        services=services,
        others=others,
        rollbacks=rollbacks,
        findings=[each for each in findings if not each.exemption],
        exempted=[each for each in findings if each.exemption],
        problems=problems,
        gaps=gaps,
        unseen=unseen,
        partly_seen=partly_seen,
        notes=run.live.notes(),
        errors=errors,
        previews=run.live.previews,
        refreshed=document.refreshed or run.live.refreshed,
        asides=run.live.asides,
        secrets=run.live.secrets,
    )


def _is_left_to_a_warning(found: Located, fail_on: Collection[str]) -> bool:
    """CI deploys most such services on purpose, and `ignored-revision` speaks when an edit really stays behind."""
    decides = found.level in fail_on and not found.exemption
    return found.result.rule is ignored_edits.RULE and found.resource.type == SERVICE and not decides


Parts = tuple[list[Change], list[Change], list[Outcome], list[Outcome], list[Rollback]]


class _Run:
    def __init__(self, document: Document, request: Request, live: Live | None) -> None:
        self.document, self.request, self.is_live, self.live = document, request, live is not None, live or Live()
        self.predictions = Predictions(document.resources, request.warn)
        self.planned = {each.urn: each for each in document.resources}  # with what the last run stored
        self.settings = {setting.rule.name: setting for setting in request.settings}

    def of_a_state(self) -> Parts:
        """An export, or two files: nothing flows, and no run is planned."""
        document, tasks = self.document, []
        for task in (each for each in document.resources if each.type == TASK_DEFINITION and not document.steps):
            step = Step("replace", remediate(task, self.request.settings, self.request.warn), as_stored(task), None, ())
            tasks.append(self._task(step, None, task_facts.of_an_export(step, self.predictions)))
        for step in (each for each in document.steps if each.old):
            tasks.append(self._task(step, None, task_facts.of_two_files(step, self.predictions)))
        others = []
        for change in (each for each in tasks if each.causes):
            recurs = [each for each in change.causes if each.origin == "perpetual"]
            recurring = any(not each.exemption for each in recurs)
            others.append(
                Outcome(
                    change.resource, "replaced", True, bool(recurs), "replaced" if recurring else None, change.causes
                )
            )
        return tasks, [], [], others, []

    def of_a_preview(self, blocked: Collection[str]) -> Parts:
        facts = Facts(self.document, self.live, self.predictions)
        asked = list(_asked_about(facts, self.predictions, self.live if self.is_live else None))
        start = [fact for step in asked for fact in facts.of(step) if not is_only_new(fact)]
        graph = Graph(facts, start)
        sure = set(graph.roots_in(Reach.of(graph.reach[fact] for fact in start).sure))
        copies = [fact for fact in graph.links if fact.copies]
        causes = {
            fact: self._cause(fact, signs(follows=links, may_not_reach=not (links or fact in sure)), copies)
            for fact, links in graph.links.items()
            if graph.reach[fact].any
        }
        by_urn: dict[str, list[Cause]] = {}
        for fact, cause in causes.items():
            by_urn.setdefault(fact.step.new.urn, []).append(cause)

        def roots_of(resource: Resource) -> list[str]:
            bits = Reach.of(graph.reach[each.fact] for each in by_urn.get(resource.urn, ())).any
            roots = graph.roots_in(bits, None if resource.is_ecs else _NEAREST_ROOTS)
            return sorted({each.step.new.urn for each in roots} - {resource.urn})

        tasks = []
        for step in (each for each in self.document.steps if each.new.type == TASK_DEFINITION):
            found = facts.of_tasks.get(step.new.urn, TaskFacts())
            own = by_urn.get(step.new.urn, []) if step.operation != "update" else []
            tasks.append(replace(self._task(step, step.operation, found, own), roots=roots_of(step.new) if own else []))
        steps = (each[0].fact.step for each in by_urn.values())
        related = [
            Change(step, step.operation, by_urn[step.new.urn], roots_of(step.new))
            for step in steps
            if step.new.type != TASK_DEFINITION or step.operation == "update"
        ]
        related.sort(key=lambda change: not any(cause.is_root for cause in change.causes))

        outcomes = Outcomes(facts, graph, causes, self.predictions, self._is_blind, blocked)
        warnings = Warnings(facts, lambda task: outcomes.of_other(task).certain)
        services, rollbacks = list[Outcome](), list[Rollback]()
        for step in (each for each in self.document.steps if each.new.type == SERVICE):
            revisions = facts.revisions(step)
            outcome = outcomes.of_service(step, revisions)
            services.append(replace(outcome, warnings=list(warnings.of(step, outcome, revisions))))
            rollbacks += filter(None, [rollback_of(step, revisions)])
        served, told = (
            {each for service in services for each in getattr(service, part)} for part in ("tasks", "causes")
        )
        deleted = (
            each for each in self.document.steps if each.operation == "delete" and each.new.type == TASK_DEFINITION
        )
        others = [
            outcome
            for outcome in (outcomes.of_other(step) for step in (*asked, *deleted) if step.new.type != SERVICE)
            if not told.issuperset(outcome.causes)
            or (outcome.resource.type == TASK_DEFINITION and outcome.resource.urn not in served)
        ]
        if not self.document.complete:
            tasks = [_unless_served(each, served) for each in tasks]
        return tasks, related, with_renames(services, facts.changes.all), others, rollbacks

    def _is_blind(self, task: Step) -> bool:
        is_hidden = task.new.type == TASK_DEFINITION and why_unreadable(task.new) and not task.new.ignores(TEXT)
        return bool(is_hidden) or "callback" in self.live.hook_events.get(task.new.urn, ())

    def _cause(self, fact: Fact, more: frozenset[Sign] = frozenset(), copies: Iterable[Fact] = ()) -> Cause:
        observed, resource, difference = fact.signs | more, fact.step.new, fact.difference
        verdict = judge(observed)
        policy, fix = verdict.policy, verdict.fix
        if fact.prediction and not policy and not observed & {Sign.FOLLOWS, Sign.REPLAYED}:
            policy, finding = fact.prediction
            fix = finding.advice if difference.kept is None else finding.fix  # what ECS kept settles the doubt
        elif (
            policy == changing_values.RULE.name and fact.input in ("triggers", "replacementTrigger") and resource.is_ecs
        ):
            fix = _MEANT
        exemption = None
        if verdict.origin in ("perpetual", "drift") or (verdict.origin is None and (policy or Sign.STORED in observed)):
            # A provider's default tag is also exempted through all the resources that get it.
            inherited = [exemption_of(each, policy, self.settings) for each in copies if each.copies is fact]
            exemption = exemption_of(fact, policy, self.settings) or (
                inherited[0] if inherited and all(inherited) else None
            )
        is_own = verdict.origin != "follows" and fact.is_difference and difference.address != ITSELF
        written_at = self.live.written_at(resource, difference.address) if is_own else None
        return Cause(fact, observed, verdict, policy, fix, exemption, self._values(fact, verdict.origin), written_at)

    def _values(self, fact: Fact, origin: str | None) -> Difference | None:
        """The difference with its values, if those were asked for."""
        difference = fact.difference
        sides = [difference.old, difference.new]
        are_numbers = origin == "edit" and all(_is_number(side, fact.input) for side in sides)
        is_wanted = self.request.show_values or (self.request.show_numbers and are_numbers)
        return difference if is_wanted and fact.is_difference else None

    def _task(self, step: Step, operation: str | None, found: TaskFacts, causes: list[Cause] | None = None) -> Change:
        new, notes = step.new, []
        causes = list(map(self._cause, found.facts)) if causes is None else causes
        old = step.old if operation is None else step.old and as_stored(step.old)
        if operation in (None, "replace") and old:
            step, not_checked = replace(step, old=old), coverage.why_not_checked("explain", new, old)
        else:  # Pulumi's own verdict is the answer, even if the text is secret
            needs_text = operation == "create" or not isinstance(new[TEXT].value, Opaque)
            not_checked = coverage.why_text_not_checked(new, "explain") if needs_text else None
            notes.append(f"It {_NOT_REPLACED.get(step.operation, 'is not replaced')}")
        if self.is_live and operation != "delete":
            gap = coverage.gap_in_a_live_stack(self.planned[new.urn], self.document.name, self.live)
            not_checked = gap.reason if gap else not_checked
        notes += _notes(step, causes, is_preview=operation is not None)
        if not_checked and self.document.kind == "change":
            not_checked = f"in {'NEW' if why_unreadable(new) else 'OLD'}, {not_checked}"
        forgiven = [Difference(each.address, None, None, each.reordered) for each in found.comparison.forgiven]
        pending = _with_forms(list(task_facts.pending_places(found, step)), step)
        return Change(step, operation, causes, (), not_checked, found.is_compared, pending, forgiven, notes)

    def gaps(self, tasks: Sequence[Change]) -> tuple[list[Gap], list[Gap]]:
        """The task definitions that were not checked, and those that were checked in part."""
        file, unseen, partly_seen = self.document.name, [], []
        for task in tasks:
            is_asked = self.is_live and task.operation != "delete"
            if task.not_checked:
                live_gap = (
                    coverage.gap_in_a_live_stack(self.planned[task.resource.urn], file, self.live) if is_asked else None
                )
                unseen.append(live_gap or Gap(file, task.not_checked, resource=task.resource))
            elif is_asked and (gap := coverage.part_unseen(task.resource, file, self.live)):
                partly_seen.append(gap)
        return unseen, partly_seen

    def findings(self) -> Iterator[Located]:
        for result in results_in_a_live_stack(self.document, self.live, self.request.settings, self.request.warn):
            for each in located(result, self.document, show_values=self.request.show_values):
                yield replace(each, written_at=self.live.written_at(each.resource, each.finding.place))


def _asked_about(facts: Facts, predictions: Predictions, live: Live | None) -> Iterator[Step]:
    """`why` leaves out what is around ECS, unless a policy knows it, as it does a blue/green listener."""
    for step in facts.changes.steps.values():
        if not about(step.new.type).compared_by:
            continue
        if step.new.is_ecs or (step.operation != "create" and (not live or step.new.urn in predictions.of_others)):
            yield step


def _forces_replacement(task: Change) -> bool:
    counted = (each for each in task.differences if each.fact.replaces and not each.exemption)
    return task.operation in (None, "replace") and any(each.verdict.name != "forced" for each in counted)


def _is_number(value: Any, name: str) -> bool:
    return type(value) in (int, float) or (name in UNITS and isinstance(value, str) and value.isdecimal())


def _notes(step: Step, causes: Sequence[Cause], *, is_preview: bool) -> Iterator[str]:
    new, old = step.new, step.old or step.new
    if not is_preview and new.ignores(TEXT):
        yield "`ignoreChanges` covers containerDefinitions, so no difference in them counts"
    is_about_host_port = any(
        Sign.TWO_FILES in each.signs and each.difference.address[-1:] == ("hostPort",) for each in causes
    )
    if is_about_host_port and not (old["networkMode"].known or new["networkMode"].known):
        yield "Neither file gives the network mode. If it is awsvpc, pass --network-mode awsvpc"
    if any(Sign.UNSEEN in each.signs for each in causes) and new.provider_version == NEWEST and not why_unreadable(new):
        yield "The provider's version is not known. If it is not the newest, pass --provider-version"


def _unless_served(task: Change, served: Collection[str]) -> Change:
    is_edited = task.operation == "replace" and any(each.origin == "edit" for each in task.causes)
    return replace(task, notes=[*task.notes, _NO_SERVICE]) if is_edited and task.resource.urn not in served else task


def _with_forms(pending: Sequence[Any], step: Step) -> Mapping[Any, str]:
    """Each place, with the form of a placeholder at or below it."""
    forms = {
        above: form
        for task in (filter(None, (step.old, step.new)) if pending else ())
        for address, form in coverage.placeholders_in(task).items()
        for above in (*enclosing(address), ())
    }
    return {address: forms.get(enclosing(address)[0], forms.get((), PLACEHOLDER)) for address in pending}


def _answer(
    services: Sequence[Outcome],
    others: Sequence[Outcome],
    problems: Sequence[Problem],
    *,
    is_whole: bool,
    has_ecs: bool,
    has_gaps: bool,
) -> Answer:
    recurring = [each for each in services if each.recurring] or [each for each in others if each.recurring]
    changing = [each for each in (*services, *others) if each.fate != "unchanged" and not each.recurring]
    headlines: dict[Headline, object] = {
        "every run": recurring,
        "failed": not is_whole,
        "no ECS": not has_ecs,
        "exempted": any(each.every_run for each in changing) and any(each.kind == "exempted" for each in problems),
        "changes": changing,
        "warnings": any(each.warnings for each in services),
        "unchecked": has_gaps,
        "quiet": True,
    }
    counts = (sum(each.kind == kind for each in problems) for kind in ("mandatory", "unexplained"))
    return Answer(next(name for name, holds in headlines.items() if holds), recurring, changing, *counts)
