"""Services that move back to an older revision."""

import pytest

from policies.model import SERVICE

from ..pulumi_files import preview, state, step


def service_step(running, planned, *reasons):
    old = state({"taskDefinition": planned}, {"taskDefinition": running}, type_=SERVICE)
    return step("update", old, state({"taskDefinition": planned}, type_=SERVICE), *reasons)


def test_a_service_that_moves_back_to_an_older_revision(cli):
    files = {"p.json": preview(service_step("arn:aws:ecs:r:1:task-definition/api:10", "api:9", "taskDefinition"))}
    done = cli("explain", "p.json", files=files)
    assert done.code == 1
    assert "this run takes it off revision 10" in done.out
    [rollback] = cli("explain", "p.json", "--format", "json").json["rollbacks"]
    assert (rollback["from"], rollback["to"]) == (10, 9)


@pytest.mark.parametrize(
    ("running", "planned", "reason"),
    [
        ("api:9", "api:10", "taskDefinition"),
        ("api:9", "other:1", "taskDefinition"),
        ("api:9", "api", "taskDefinition"),
        ("api:9", "api:1", "desiredCount"),
    ],
)
def test_what_is_no_rollback(cli, running, planned, reason):
    done = cli("explain", "p.json", "--format=json", files={"p.json": preview(service_step(running, planned, reason))})
    assert (done.code, done.json["rollbacks"]) == (0, [])
