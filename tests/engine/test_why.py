"""`why`, through the real engine."""

import gzip
import json
import re

import pytest

from .programs import program

MARKER = "hunter2-marker"
HELPERS = """
import os, time, uuid
import pulumi_docker_build as docker_build

class Command(pulumi.CustomResource):
    def __init__(self, name, **variables):
        inputs = dict(environment=variables, stdout=None)
        super().__init__("command:local:Command", name, inputs, ResourceOptions(version="1.0.0"))

def variables(**values):
    return [dict(name=name, value=value) for name, value in values.items()]

def served(definition, **inputs):
    aws.ecs.Service("api", task_definition=definition.arn, **inputs)

RANDOM, SECRET = str(uuid.uuid4()), Output.secret(os.environ["MARKER"])
"""
CHAIN = """
context = Command("context", BUILD_ID={build})
image = docker_build.Image("image", push=True, build_args=dict(CONTEXT=context.stdout))
Command("elsewhere", ID=RANDOM)
logs = aws.cloudwatch.LogGroup("logs", tags=dict(run=RANDOM))
served(task("api", [web(image=image.ref, environment=variables(LOGS=logs.name))]))
"""


@pytest.fixture
def stack(stack):
    stack.env["MARKER"] = MARKER
    return stack


def write(stack, body):
    stack.write_program(program(HELPERS) + body)


def deploy(stack, body):
    write(stack, body)
    run = stack.up(pack=None)
    assert run.exit_code == 0, run.display


def why(stack, *args):
    done = stack.guard("why", "--format=json", *args)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def name_of(urn):
    return re.sub(r".*:(\w+)::", r"\1 ", urn)


def causes(answer):
    return [
        (name_of(entry["resource"]), each["path"], each["origin"])
        for entry in (*answer["resources"], *answer["related"])
        for each in entry["differences"]
        if each["origin"] != "follows"
    ]


def roots(answer):
    entries = (*answer["resources"], *answer["related"])
    return {name_of(entry["resource"]): list(map(name_of, entry["follows"])) for entry in entries}


def files_of(stack):
    folders = (stack.project, stack.folder / "home" / ".pulumi", stack.folder / "home" / "workspaces")
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def test_beside_a_secret(stack, tmp_path):
    source = 'served(task("api", [web(memory={}, environment=variables(TOKEN=SECRET, {}))]))'
    deploy(stack, source.format(128, ""))
    code, answer = why(stack)
    assert (code, answer["previews"], [entry["checked"] for entry in answer["resources"]]) == (0, 1, [True])

    write(stack, source.format(256, ""))
    code, answer = why(stack)
    assert (code, answer["previews"], causes(answer)) == (0, 2, [("TaskDefinition api", "memory", "edit")])
    assert roots(answer) == {"TaskDefinition api": [], "Service api": ["TaskDefinition api"]}

    write(stack, source.format(256, "RUN=RANDOM"))
    code, answer = why(stack)
    assert (code, [cause[1:] for cause in causes(answer)]) == (
        1,
        [("environment[RUN].value", "perpetual"), ("memory", "edit")],
    )

    deploy(stack, source.format(128, "FLAG=None"))
    code, answer = why(stack, "--refresh")
    assert (code, answer["previews"], causes(answer)) == (
        1,
        1,
        [("TaskDefinition api", "environment[FLAG]", "perpetual")],
    )
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"env-value-missing": {"exempt": [{"resource": "api", "reason": "known"}]}}), "utf-8")
    code, answer = why(stack, "--config", config)
    assert (code, len(answer["exempted"]), answer["resources"][0]["differences"][0]["exempted"]["reason"]) == (
        0,
        1,
        "known",
    )


def test_a_secret_reaches_no_output_and_no_file_and_nothing_is_changed(stack):
    source = """
import local
context = Command("context", TOKEN=Output.concat(SECRET, RANDOM))
role = Output.concat(SECRET, "{0}")
container = web(user=role, command=role.apply(lambda text: [text]), environment=variables(FLAG=None, TOKEN=SECRET))
container["portMappings"] = [dict(containerPort=80, protocol=SECRET)]
served(task("api", [container], task_role_arn=role), triggers=dict(at=role, context=context.stdout))
"""
    stack.write_program("", "local.py")
    stack.env["PYTHONDONTWRITEBYTECODE"] = "1"
    deploy(stack, source.format("old"))
    del stack.env["PYTHONDONTWRITEBYTECODE"]
    write(stack, source.format("new"))
    before = files_of(stack)
    for format_ in ("text", "json", "github", "markdown"):
        for options in ([], ["--show-values", "--full"]):
            done = stack.guard("why", "--format", format_, *options)
            said = done.stdout + done.stderr
            assert (done.returncode, "environment.TOKEN" in said, "taskRoleArn" in said, MARKER in said) == (
                1,
                True,
                True,
                False,
            )
    assert files_of(stack) == before
    of_the_stand_ins = ("calls.jsonl", "events.jsonl", "account")
    files = [
        path for path in stack.folder.rglob("*") if path.is_file() and set(of_the_stand_ins).isdisjoint(path.parts)
    ]
    contents = (path.read_bytes() for path in files)
    unpacked = [gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data for data in contents]  # the CLI's logs
    assert [path for path, data in zip(files, unpacked, strict=True) if MARKER.encode() in data] == []


def test_a_random_input_two_resources_upstream_is_the_root(stack, tmp_path):
    deploy(stack, CHAIN.format(build="RANDOM"))
    code, answer = why(stack)
    assert (code, causes(answer)) == (1, [("Command context", "environment.BUILD_ID", "perpetual")])
    followers = dict.fromkeys(["TaskDefinition api", "Image image", "Service api"], ["Command context"])  # noqa: RUF024
    assert roots(answer) == {"Command context": [], **followers}
    said = stack.guard("why").stdout
    assert said.startswith("shop/dev: api is redeployed on every run.\n\n  api   redeployed on every run   ")
    assert "(reason 1)\n" in said
    assert ("elsewhere" in said, "logs" in said) == (False, False)

    config = tmp_path / "config.json"
    config.write_text(
        json.dumps({"changing-values": {"exempt": [{"resource": "context", "reason": "meant"}]}}), "utf-8"
    )
    assert why(stack, "--config", config)[0] == 0


def test_an_edit_upstream_passes_and_a_providers_own_diff_is_only_named(stack):
    deploy(stack, CHAIN.format(build='"1"'))
    code, answer = why(stack)
    assert (code, answer["previews"], answer["related"]) == (0, 1, [])

    write(stack, CHAIN.format(build='"2"'))
    code, answer = why(stack)
    assert (code, causes(answer)) == (0, [("Command context", "environment.BUILD_ID", "edit")])

    write(stack, CHAIN.format(build='"1"'))
    stack.env["STANDIN_CONTEXT_HASH"] = "2"
    code, answer = why(stack)
    assert (code, answer["previews"], causes(answer)) == (0, 2, [("Image image", "contextHash", None)])
    assert ".dockerignore" in answer["related"][0]["differences"][0]["fix"]


def test_before_the_first_deployment_a_generated_name_is_not_blamed(stack):
    stack.env["STANDIN_RANDOM_NAMES"] = "1"
    source = """
logs = aws.cloudwatch.LogGroup("logs", tags=dict(run=RANDOM))
definition = task("api", [web(environment=variables(LOGS=Output.concat(logs.name, "stream"), {}))])
served(definition, cluster=aws.ecs.Cluster("c").name)
awsx("FargateTaskDefinition", "packaged", dict(container=web()))
"""
    write(stack, source.format(""))
    code, answer = why(stack)
    assert (code, answer["previews"], causes(answer)) == (0, 2, [])
    write(stack, source.format("AT=str(time.time())"))
    code, answer = why(stack)
    assert (code, causes(answer)) == (1, [("TaskDefinition api", "environment[AT].value", "perpetual")])


def test_triggers_are_named_and_the_same_mistake_from_one_line_is_one_entry(stack):
    deploy(
        stack,
        """
for name in "abc":
    definition = task(name, [web(name=name, environment=NO_VALUE)])
served(definition, triggers=dict(at=RANDOM))
""",
    )
    said = stack.guard("why").stdout
    assert (re.findall(r"(?m)^\d\.", said), "`triggers.at` differs" in said) == (["1.", "2."], True)
    assert re.findall(r'(\w) \(task definition, container "\1"\)', said) == ["a", "b", "c"]


def test_a_renamed_definition_is_one_resource_and_a_changing_tag_is_said_once(stack):
    source = """
text = Output.json_dumps([web(user=SECRET)])
aws.ecs.TaskDefinition("{}", family="api", container_definitions=text, tags=dict(at={}), opts=ResourceOptions({}))
"""
    deploy(stack, source.format("old", "'1'", ""))
    write(stack, source.format("new", "'1'", "aliases=[pulumi.Alias(name='old')]"))
    code, answer = why(stack, "--refresh")
    assert (code, roots(answer), answer["resources"][0]["checked"]) == (0, {"TaskDefinition new": []}, True)

    write(stack, source.format("old", "RANDOM", ""))
    said = stack.guard("why").stdout
    assert ("`tags.at` differs" in said, said.count("In: old (task definition)")) == (True, 1)


def test_from_another_folder_on_a_stack_that_is_not_selected_and_has_no_config_file(stack):
    write(stack, 'task("api", [web(environment=NO_VALUE)])')
    stack.initialise()
    stack.output("stack", "unselect")
    (stack.project / "Pulumi.dev.yaml").unlink()
    before, project = files_of(stack), stack.project
    stack.project = stack.folder
    code, answer = why(stack, "--cwd=project", "--stack=dev")
    assert (code, answer["findings"][0]["source"]["file"]) == (1, "project/__main__.py")
    stack.project = project
    assert {path.name for path in files_of(stack).keys() ^ before.keys()} <= {"Pulumi.dev.yaml"}  # with Pulumi's salt


def test_replay_says_that_it_cannot_work_in_another_language(stack):
    write(stack, CHAIN.format(build='"1"'))
    (stack.folder / "Pulumi.yaml").write_text("name: shop\nruntime: go\n", encoding="utf-8")
    stack.wrap_pulumi(f"os.chdir({str(stack.project)!r})")  # no Go host is installed, so the Python program runs
    _, answer = why(stack, "--replay", "--cwd", stack.folder)
    assert answer["notes"] == ["--replay does nothing here: it works only in Node.js and Python programs."]
