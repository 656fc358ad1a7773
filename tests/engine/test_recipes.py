"""The programs of docs/recipes.md."""

import json

import pytest

from standin.account import Account

from .programs import created, example, fired


@pytest.mark.parametrize(
    ("name", "cure", "mistake", "policy"),
    [
        ("codedeploy", '["taskDefinition", "loadBalancers"]', "[]", "service-external-deploys"),
        ("codedeploy-awsx", "transforms=[leave_to_code_deploy], ", "", "service-external-deploys"),
        ("codedeploy", '["actions"]', "[]", "blue-green-listener"),
        ("blue-green", '["actions"]', "[]", "blue-green-listener"),
        ("autoscaling", '["desiredCount"]', "[]", "service-autoscaling"),
    ],
)
def test_a_recipe_has_no_finding_and_needs_its_option(stack, name, cure, mistake, policy):
    stack.load_example(name)
    run = stack.preview()
    assert (run.exit_code, run.violations) == (0, [])
    stack.write_program(example(name).replace(cure, mistake))
    assert fired(stack.preview()) == [("api", policy, "advisory")]


def test_the_ways_to_see_through_unknown_values(stack):
    stack.load_example("unknown-values")
    run = stack.preview()
    assert (run.exit_code, run.violations) == (0, [])
    stack.env["ECS_DIFF_GUARD_PLACEHOLDERS"] = "off"
    [unread] = stack.preview().violations
    assert "4 of 4 task definitions were not checked" in unread.message


def test_ci_deploys_the_image_and_pulumi_owns_the_rest(stack):
    account = Account(stack.folder)
    stack.load_example("ci-deploys-image")
    stack.env["FIRST_DEPLOYMENT"] = "1"
    for run in (stack.preview(), stack.up()):
        assert (run.exit_code, run.violations) == (0, [])
    assert created(run)["api"][0]["image"] == "nginx:1.27"
    del stack.env["FIRST_DEPLOYMENT"]

    account.deploy_from_outside("api-dev", "api", "web:from-ci")
    assert stack.preview("--refresh=false").changes == [("replace", "api"), ("update", "api")]
    run = stack.up()
    assert (run.exit_code, run.violations, run.calls) == (0, [], [])

    stack.write_program(example("ci-deploys-image").replace('"512"', '"1024"'))
    run = stack.up()
    assert (run.exit_code, run.violations) == (0, [])
    _, from_ci, edited = account.active_revisions("api-dev")
    assert from_ci["revision"] == 2
    assert (edited["memory"], json.loads(edited["containerDefinitions"])[0]["image"]) == ("1024", "web:from-ci")
    assert account.running("api") == edited["arn"]

    # The real provider words a denied lookup like a missing family.
    stack.env["STANDIN_LOOKUP_ERROR"] = "couldn't find resource"
    run = stack.up()
    assert (run.exit_code != 0, run.calls) == (True, [])
    assert "`ecs:DescribeTaskDefinition` was denied" in run.display


def test_explain_says_that_a_service_would_roll_back(stack, cli):
    stack.load_example("autoscaling")
    assert stack.up(pack=None).exit_code == 0
    Account(stack.folder).deploy_from_outside("api", "api", "web:from-ci")
    done = cli("explain", "p.json", files={"p.json": stack.output("preview", "--json", "--refresh")})
    assert done.code == 1
    assert "this run takes it off revision 2" in done.out
