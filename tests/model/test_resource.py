"""A resource's parts must make sense together."""

from dataclasses import replace

import pytest

from policies.model import SERVICE, Deployed, InFile

from ..helpers import task, web


@pytest.mark.parametrize("senseless", [{"deployed": Deployed({})}, {"type": SERVICE}])
def test_a_file_holds_only_task_definitions_that_are_not_deployed(senseless):
    with pytest.raises(ValueError, match="a definition file"):
        replace(task(web()), written=InFile(), **senseless)
