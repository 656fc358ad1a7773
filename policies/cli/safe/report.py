"""Copies a report without its secrets.

The copy has the same types as the report, but it holds no inputs and no outputs. Its names, paths and messages are
safe, and it keeps a value only where that was asked for and is no secret. So a format cannot print what it should not.
A type that holds users' data needs its own method here: the copy refuses one that it does not know.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass, replace
from datetime import date
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

from ...compare.difference import Difference
from ...diagnosis.judge import Verdict
from ...diagnosis.result import Cause, Change, Diagnosis, Located
from ...diagnosis.signs import Fact
from ...jsontext.syntax import Position
from ...model import Finding, InProgram, Named, NamedAddress, Opaque, Resource
from ...model.addresses import steps_of_the_user
from ...model.known_secrets import KnownSecrets, Span
from ...model.quoting import NO_SECRETS, hide_in_type, hide_in_urn, hide_secrets, make_safe
from ...model.resource import SourceLine, stack_in
from ...model.secrecy import MASK, SECRET_NAME, as_parsed, veiled
from ...model.text import cut_name
from ...readers import InputError, Step
from ...runner.exemptions import Exemption
from ...runner.result import Result
from ..reports import DiagnosisReport, Report, TaskStatus
from .definition import show_definition

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Dataclass = TypeVar("Dataclass", bound="DataclassInstance")
AnyReport = TypeVar("AnyReport", bound=Report)

_NO_VALUES = "No value is shown, because the stack's secrets could not be read, so any value may be one."
# These hold nothing that a program or a stack gave. A file's name is needed to find it, and is no part of the stack.
_WITHOUT_USERS_DATA = (int, float, date, Enum, Verdict, Position, SourceLine, type(None))
# These cannot be copied without knowing which resource they belong to.
_ONLY_WITH_THEIR_RESOURCE = (Difference, Finding, Fact, Step, Result)


def make_report_safe(report: AnyReport, formats: Collection[str]) -> AnyReport:
    """Returns a copy of `report` that is safe to print in the given formats."""
    copier = _Copier(NO_SECRETS)
    if not isinstance(report, DiagnosisReport):
        return copier.copy_fields(report)
    diagnoses = [_make_diagnosis_safe(diagnosis, report, formats) for diagnosis in report.diagnoses]
    return copier.copy_fields(report, diagnoses=diagnoses)


def _make_diagnosis_safe(diagnosis: Diagnosis, report: DiagnosisReport, formats: Collection[str]) -> Diagnosis:
    # Pulumi Cloud logs each decryption, so the secrets are not learned for an answer that names no resource.
    lists_everything = "json" in formats or report.full or report.verbose
    names_nothing = report.command == "why" and diagnosis.is_quiet and not lists_everything
    secrets = _Everything() if names_nothing else diagnosis.secrets
    copier = _Copier(secrets, show_values=report.show_values, full=report.full)
    safe = copier.copy_fields(diagnosis, secrets=NO_SECRETS, asides=())
    return replace(safe, notes=[*safe.notes, _NO_VALUES]) if diagnosis.secrets.learning_failed else safe


class _Everything(KnownSecrets):
    """Takes all of the user's text for a secret. It stands in for the real secrets where no name is printed."""

    def find(self, text: str) -> list[Span]:
        return [Span(0, len(text))]


class _Copier:
    """Copies the objects of a report, and hides the secrets in them on the way."""

    def __init__(self, secrets: KnownSecrets, *, show_values: bool = False, full: bool = False) -> None:
        self._secrets = secrets
        self._show_values = show_values
        self._full = full
        # The formats compare by identity, so each object is copied once. Keeping the original stops a reuse of its id.
        self._copies: dict[int, tuple[object, Any]] = {}
        self._urns: dict[str, str] = {}
        self._uses_of_urns: Counter[str] = Counter()

    def copy(self, value: Any) -> Any:
        """Returns the safe copy of any value. The same object always gives the same copy."""
        if isinstance(value, str):
            return self._urn(value) if stack_in(value) else make_safe(value, self._secrets)
        if isinstance(value, _WITHOUT_USERS_DATA):
            return value
        if id(value) not in self._copies:
            self._copies[id(value)] = value, self._copy_object(value)
        return self._copies[id(value)][1]

    def copy_fields(self, original: Dataclass, **given: Any) -> Dataclass:
        """Copies a dataclass field by field. A field in `given` takes that value instead."""
        copied = {
            each.name: self.copy(getattr(original, each.name)) for each in fields(original) if each.name not in given
        }
        return type(original)(**copied, **given)

    def _copy_object(self, value: Any) -> Any:
        match value:
            case Resource():
                return self._resource(value)
            case Located():
                return self._located(value)
            case Cause():
                return self._cause(value)
            case Change():
                return self._change(value)
            case TaskStatus():
                return self.copy_fields(value, placeholders=self._by_address(value.placeholders, value.task))
            case Exemption():
                return replace(value, reason=hide_secrets(value.reason, self._secrets))
            case InputError():
                return InputError(value.file, value.problem)  # without its quotation, which only standard error gets
            case tuple() if hasattr(value, "_fields"):
                return type(value)(*map(self.copy, value))
            case list() | tuple() | set() | frozenset():
                return type(value)(map(self.copy, value))
        if is_dataclass(value) and not isinstance(value, (type, *_ONLY_WITH_THEIR_RESOURCE)):
            return self.copy_fields(value)
        raise TypeError(f"nothing says how a {type(value).__name__} is made safe to print")

    def _resource(self, resource: Resource) -> Resource:
        """Copies a resource without its inputs and outputs.

        It keeps its names, its lines, and which inputs are secret.
        """
        is_in_a_stack = stack_in(resource.urn) is not None
        written = resource.written
        if isinstance(written, InProgram):
            written = InProgram(source=written.source, callers=written.callers)
        return Resource(
            type=hide_in_type(resource.type, self._secrets),
            name=hide_secrets(resource.name, self._secrets) if is_in_a_stack else resource.name,
            urn=self.copy(resource.urn),
            inputs={},
            provider_version=resource.provider_version,
            written=written,
            secrets=frozenset(place[:1] for place in resource.secrets),
        )

    def _urn(self, urn: str) -> str:
        """Hides the secrets in a URN. If two URNs would then be equal, the later one gets a number."""
        if urn not in self._urns:
            safe = hide_in_urn(urn, self._secrets)
            self._uses_of_urns[safe] += 1
            uses = self._uses_of_urns[safe]
            self._urns[urn] = safe if uses == 1 else f"{safe} ({uses})"
        return self._urns[urn]

    def _address(self, address: NamedAddress, resource: Resource) -> NamedAddress:
        """Hides the secret keys and names in an address."""
        steps = list(veiled(address, resource.secrets))
        for index in steps_of_the_user(address):
            step = steps[index]
            if isinstance(step, Named) and step.name != SECRET_NAME:
                steps[index] = step._replace(name=hide_secrets(step.name, self._secrets))
            elif isinstance(step, str) and step != SECRET_NAME:
                steps[index] = hide_secrets(step, self._secrets)
        return tuple(steps)

    def _by_address(self, texts: Mapping[NamedAddress, str], resource: Resource) -> dict[NamedAddress, str]:
        return {self._address(address, resource): text for address, text in texts.items()}

    def _difference(self, difference: Difference, resource: Resource) -> Difference:
        """Copies a difference without its values. It keeps the address, and whether each side has a value."""
        old, new = (None if side is None else Opaque.HIDDEN for side in (difference.old, difference.new))
        return replace(difference, address=self._address(difference.address, resource), old=old, new=new)

    def _step(self, step: Step) -> Step:
        return Step(step.operation, self.copy(step.new), self.copy(step.old), None, ())

    def _located(self, located: Located) -> Located:
        """Copies a finding, with its value only if that holds no secret."""
        result, finding = located.result, located.finding
        if id(result) not in self._copies:
            self._copies[id(result)] = result, Result(result.setting, self.copy(result.resource), ())
        safe_finding = self.copy_fields(
            finding,
            container=finding.container and cut_name(hide_secrets(finding.container, self._secrets)),
            place=self._address(finding.place, result.resource),
            # Whether the edits are safe decides the finding's level.
            edits=tuple(replace(edit, pointer=(), value=None) for edit in finding.edits),
            explains=(),
            pointer=(),
        )
        value = located.value
        if value and self._is_secret([value, as_parsed(value)], result.resource, finding.input):
            value = None
        return self.copy_fields(located, result=self._copies[id(result)][1], finding=safe_finding, value=value)

    def _cause(self, cause: Cause) -> Cause:
        fact = cause.fact
        difference = self._difference(fact.difference, cause.resource)
        safe_fact = Fact(self._step(fact.step), difference, fact.signs, fact.replaces, is_difference=fact.is_difference)
        return self.copy_fields(cause, fact=safe_fact, values=self._values(cause, difference.address))

    def _values(self, cause: Cause, address: NamedAddress) -> Difference | None:
        """Returns the values of a cause that may be shown.

        If one side holds a secret, both are hidden: the other side is that secret's old or new value.
        """
        if not (values := cause.values):
            return None
        sides = [values.old, values.new]
        if not self._is_secret(sides, cause.resource, cause.fact.input):
            return replace(values, address=address)
        old, new = (None if side is None else MASK for side in sides)
        return Difference(address, old, new) if self._show_values else None

    def _is_secret(self, value: Any, resource: Resource, input_name: str) -> bool:
        return resource.holds_secret(input_name) or self._secrets.may_stand_in(value)

    def _change(self, change: Change) -> Change:
        is_shown_whole = self._full and change.operation in (None, "replace") and not change.not_checked
        return self.copy_fields(
            change,
            step=self._step(change.step),
            pending=self._by_address(change.pending, change.resource),
            forgiven=[self._difference(each, change.resource) for each in change.forgiven],
            definition=show_definition(change, self._secrets, show_values=self._show_values) if is_shown_whole else (),
        )
