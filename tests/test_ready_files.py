"""The ready configs and the pre-commit hook."""

import json
import re

import pytest

from policies.rules import RULES
from policies.runner.config import parse_config

from .helpers import ROOT


@pytest.mark.parametrize("name", ["audit", "preview-only", "enforce", "remediate"])
def test_a_ready_config_states_the_level_of_every_policy(name):
    config = json.loads((ROOT / "configs" / f"{name}.json").read_bytes())
    assert parse_config(config)
    expected = {rule.name: "advisory" if name == "audit" else rule.level for rule in RULES}
    if name != "audit":
        expected |= {"env-value-empty": "disabled", "ignored-edits": "disabled"}
        assert config["health-check-defaults"]["onlyAffectedProviders"] is True
    if name == "remediate":
        expected |= {rule.name: "remediate" for rule in RULES if rule.remediates}
    assert {policy: entry["enforcementLevel"] for policy, entry in config.items()} == expected


def test_no_policy_of_preview_only_blocks_during_an_update():
    config = json.loads((ROOT / "configs" / "preview-only.json").read_bytes())
    enabled = [entry for entry in config.values() if entry["enforcementLevel"] != "disabled"]
    assert {entry.get("blockDuringUpdate") for entry in enabled} == {False}


def test_the_pre_commit_hook_takes_only_definition_files():
    pattern = re.search(r"files: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))[1]
    definitions = ["taskdef.json", "api/Task-Definition.prod.json", "container_definitions.json", "containers.json"]
    others = ["package.json", "containers/package.json", ".devcontainer/devcontainer.json", "taskdef.json.tpl"]
    assert [name for name in definitions + others if re.search(pattern, name)] == definitions
