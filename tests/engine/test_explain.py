"""`read-back`, `explain` and the helper for programs, through the real engine."""

from ..helpers import web
from .programs import created, fired, program

ONLY_READ_BACK = {"all": "disabled", "read-back": "advisory"}


def test_read_back_names_a_field_that_no_rule_knows(stack):
    stack.env["STANDIN_ECS_ADDS"] = '{"stopTimeout": 30}'
    stack.write_program(
        program("""
        task("api", [web(user=Output.secret("hunter2"))])
        task("stated", [web(stopTimeout=30)])
        task("ignored", [web()], ResourceOptions(ignore_changes=["container_definitions"]))
        """)
    )
    assert stack.preview(config=ONLY_READ_BACK).violations == []
    run = stack.up(config=ONLY_READ_BACK)
    assert (run.exit_code, fired(run)) == (0, [("api", "read-back", "advisory")])
    assert 'container "web": ECS stored `stopTimeout`; the program does not send it.' in run.display
    assert "hunter2" not in run.display
    run = stack.preview(config=ONLY_READ_BACK)
    assert (run.changes, run.violations) == ([("replace", "api")], [])


def test_explain_and_check_read_real_exports_and_previews(stack, cli):
    source = """
    task("api", [web(image="{image}", environment=NO_VALUE)], cpu="1 vCPU")
    task("secret", [web(user=Output.secret("hunter2"), environment=NO_VALUE)])
    task("ignored", [web(environment=NO_VALUE)], ResourceOptions(ignore_changes=["container_definitions"]), cpu="{cpu}")
    variables = [dict(name=name, value="1") for name in "{order}"]
    awsx("FargateTaskDefinition", "hashed", dict(container=web(environment=variables)))
    """
    stack.write_program(program(source.format(image="one", order="AB", cpu=256)))
    assert stack.up(pack=None).exit_code == 0

    def explained(*command):
        run = cli("explain", "--format=json", "in.json", files={"in.json": stack.output(*command)})
        assert run.code == 1
        return {
            entry["resource"].rpartition("::")[2]: entry["checked"]
            and [(found["path"], found["origin"], found["policy"]) for found in entry["differences"]]
            for entry in run.json["resources"]
        }

    no_value, units = ("environment[FLAG]", "perpetual", "env-value-missing"), ("cpu", "perpetual", "task-size-units")
    deployed = {"api": [no_value, units], "secret": False, "ignored": [], "hashed": []}
    assert explained("stack", "export") == deployed
    assert explained("stack", "export", "--show-secrets") == deployed | {"secret": [no_value]}
    assert "Checked 4 task definitions" in cli("check", "in.json").out

    stack.write_program(program(source.format(image="two", order="BA", cpu=512)))
    for options in ([], ["--refresh", "--show-replacement-steps"]):
        assert explained("preview", "--json", *options) == {
            "api": [("image", "edit", None), no_value, units],
            "secret": False,
            "ignored": [("cpu", "edit", None)],
            "hashed": [("family", "edit", None)],
        }
        assert "only reordered" in cli("explain", "in.json").out


def test_the_helper_fails_in_a_preview_and_settles_without_the_pack(stack):
    source = """
    from ecs_diff_guard.program import container_definitions
    variables = NO_VALUE + [dict(name="A", value=Output.secret("hunter2"))] + {extra}
    task("api", container_definitions([web(image=aws.ecr.Repository("r").repository_url, environment=variables)]))
    """
    stack.write_program(program(source.format(extra='[dict(name="A", value="other")]')))
    run = stack.preview(pack=None)
    assert run.exit_code != 0
    assert "environment[2] (A) repeats the name of entry 1" in run.display

    stack.write_program(program(source.format(extra="[]")))
    variables = [{"name": "A", "value": "hunter2"}]
    assert created(stack.up(pack=None)) == {"api": [web(image="registry.example.com/r", environment=variables)]}
    assert stack.up(pack=None).changes == []
    assert "hunter2" not in stack.output("stack", "export")
