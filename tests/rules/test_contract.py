"""What every rule must satisfy."""

from dataclasses import replace

import pytest

from policies import testing
from policies.compare.difference import enclosing
from policies.compare.inputs import as_compared
from policies.compare.resources import compare_resources
from policies.model import TASK_DEFINITION
from policies.model.quoting import make_safe
from policies.model.resource_types import about
from policies.rules import RULES

from ..helpers import mended, results, switched_on

pytestmark = [pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name), pytest.mark.filterwarnings("error")]


def as_mock(example):
    """Through `testing.resource`, which turns numbers into floats as the engine does."""
    mock = testing.resource(example.type, example.name, ignore_changes=example.program.ignore_changes, **example.inputs)
    return replace(example, inputs=mock.inputs).with_program(ignore_changes=mock.program.ignore_changes)


def findings_of(rule):
    [result] = results(*rule.example.before, config=switched_on(rule))
    return result.findings


def test_its_examples_hold_through_the_mocks(rule):
    before = testing.check(*map(as_mock, rule.example.before), config=switched_on(rule))
    assert [(found.policy, found.level, found.path) for found in before] == [
        (rule.name, switched_on(rule)[rule.name], make_safe(finding.path)) for finding in findings_of(rule)
    ]
    assert testing.check(*map(as_mock, rule.example.after), config=switched_on(rule)) == []


def test_it_explains_exactly_the_differences_that_its_cure_removes(rule):
    explains = {as_compared(address) for finding in findings_of(rule) for address in finding.explains}
    before, after = rule.example.before[0], rule.example.after[0]
    if before.type != TASK_DEFINITION:
        # On these types a finding accounts for its own input, unless it names others.
        inputs = {address[0] for finding in findings_of(rule) for address in finding.explains or [finding.place]}
        cured = {name for name in inputs if after.ignores(name) or after[name].value != before[name].value}
        if after.program.ignore_changes != before.program.ignore_changes:
            cured |= inputs & {"ignoreChanges"}
        assert cured == inputs != set()
        return
    predicts = "perpetual-diff" in rule.tags and rule.scope == "resource"
    assert bool(explains) == predicts
    if predicts:
        differences = [set(enclosing(each.address)) for each in compare_resources(after, before).differences]
        assert {bool(places & explains) for places in differences} == {True}
        assert explains <= set().union(*differences)


def test_it_changes_something_if_and_only_if_it_claims_a_remediation(rule):
    before = rule.example.before[0]
    assert any(finding.is_remediable for finding in findings_of(rule)) == bool(rule.remediates)
    if rule.remediates:
        assert mended(before).inputs != before.inputs
        assert results(mended(before)) == []


def test_it_has_a_file_that_opens_with_what_it_flags_and_why(rule):
    assert rule.check.__module__ == f"policies.rules.{rule.name.replace('-', '_')}"
    what, why = rule.why.split("\n\n", 1)
    assert (what.startswith("Flags "), bool(why), bool(rule.tags), bool(rule.evidence)) == (True, True, True, True)


def test_each_type_that_it_reads_has_a_row_that_says_so(rule):
    assert rule.types
    assert [token for token in rule.types | rule.reads if "rules" not in about(token).read_by] == []
