"""Mock resources, and the examples that use them."""

import subprocess
import sys

import pytest

from policies import testing

from ..helpers import ROOT, web


def test_mock_inputs_are_as_the_engine_sends_them():
    mock = testing.task_definition([web()], ephemeral_storage={"size_in_gib": 21}, tags={"a_b": "c"}, cpu=None)
    inputs = testing.remediate(mock)
    assert repr((inputs["ephemeralStorage"], inputs["tags"])) == "({'sizeInGib': 21.0}, {'a_b': 'c'})"
    assert "cpu" not in inputs


def test_mistakes_in_a_test_are_errors():
    with pytest.raises(ValueError, match="there is no policy"):
        testing.check(testing.service(), config={"nope": "advisory"})
    with pytest.raises(ValueError, match="provider_version"):
        testing.service(provider_version="latest")


def test_the_examples_pass():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "."]
    done = subprocess.run(command, cwd=ROOT / "examples" / "unit-tests", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
