"""Checks mock resources, with no Pulumi at all."""

import json

from ecs_diff_guard.testing import UNKNOWN, check, remediate, task_definition

WEB = {"name": "web", "image": "nginx", "memory": 128}


def test_a_variable_without_a_value_is_found():
    task = task_definition([{**WEB, "environment": [{"name": "FLAG", "value": None}]}])
    assert [(found.policy, found.path) for found in check(task)] == [("env-value-missing", "environment[0].value")]


def test_remediation_removes_it():
    task = task_definition([{**WEB, "environment": [{"name": "FLAG", "value": None}]}])
    assert json.loads(remediate(task)["containerDefinitions"]) == [{**WEB, "environment": []}]


def test_an_image_that_is_not_built_yet_blocks_nothing():
    task = task_definition([{**WEB, "image": UNKNOWN}])
    assert [found.level for found in check(task, config={"all": "mandatory"})] == ["advisory"]


def test_the_provider_version_and_options_count():
    task = task_definition([{**WEB, "healthCheck": {"command": ["CMD", "true"]}}], provider_version="7.0.0")
    assert check(task, config={"health-check-defaults": {"onlyAffectedProviders": True}}) == []
