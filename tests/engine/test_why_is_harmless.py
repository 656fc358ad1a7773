"""`why` touches no file, shows no secret and does not fall over."""

import json
import shutil

import pytest

from standin.account import Account

from .programs import program
from .test_why import causes, why

CANARY = "Q2FuYXJ5"
SECRET_FAULT = 'task("api", [web(user=Output.secret("hunter2"), environment=NO_VALUE)])'
FROM_THE_CONFIG = """
config = pulumi.Config()
url = f"pg://{config.require_object('db')['password']}@db"
values = dict(PW=config.require("pw"), URL=url, MODE=config.require("mode"))
task("api", json.dumps([web(environment=[dict(name=name, value=value) for name, value in values.items()])]))
"""
LOGS_COMMANDS = "print(*args, file=open(os.environ['STANDIN_FOLDER'] + '/commands', 'a'))"


def deploy(stack, body):
    stack.write_program(program(body))
    run = stack.up(pack=None)
    assert run.exit_code == 0, run.display


def everything_said(stack, *options):
    runs = [stack.guard("why", "--format", format_, *options) for format_ in ("text", "json")]
    return "".join(done.stdout + done.stderr for done in runs)


def test_what_is_written_to_other_stacks_configs_meanwhile_stays(stack):
    written = {"Pulumi.prod.yaml": "encryptionsalt: v1:new\n", "Pulumi.test.yaml": "encryptionsalt: v1:changed\n"}
    stack.write_program("encryptionsalt: v1:old\n", "Pulumi.test.yaml")
    stack.write_program(f"import pathlib\nfor name, text in {written}.items(): pathlib.Path(name).write_text(text)")
    stack.guard("why")
    found = {file.name: file.read_text(encoding="utf-8") for file in stack.project.glob("Pulumi.[pt]*.yaml")}
    assert found == written


def test_behind_a_launcher_that_passes_on_no_descriptor(stack):
    """Each low descriptor is a scratch file, where the CLI's own log would be."""
    deploy(stack, SECRET_FAULT)
    scratch = stack.folder / "scratch"
    scratch.touch()
    stack.wrap_pulumi(f"""
os.set_inheritable(file := os.open({str(scratch)!r}, os.O_WRONLY), True)
for number in range(3, 64): os.dup2(file, number)""")
    _, answer = why(stack)
    assert scratch.read_bytes() == b""
    assert causes(answer) == [("TaskDefinition api", "environment[FLAG]", "perpetual")]


def test_where_pulumi_cannot_reach_the_pipe_it_goes_on_and_says_so(stack):
    deploy(stack, 'task("vault", [web(user=Output.secret("hunter2"))])')
    stack.wrap_pulumi(f"args = [arg.replace('--save-plan=', '--save-plan={stack.folder}/elsewhere') for arg in args]")
    code, answer = why(stack)
    assert (code, answer["errors"]) == (0, [])
    assert "could reach no pipe" in answer["notes"][0]


@pytest.fixture
def rotated(stack):
    def configure(age):
        stack.set_secret("pw", f"{CANARY}{age}")
        stack.output("config", "set", "--secret", "--path", "db.password", f"{age}{CANARY}")
        stack.output("config", "set", "mode", f"mode-{age}")

    configure("old")
    deploy(stack, FROM_THE_CONFIG)
    configure("new")
    return stack


def test_a_config_secret_that_was_read_as_plain_text_is_masked_on_both_sides(rotated):
    said = everything_said(rotated, "--show-values", "--full")
    assert CANARY not in said
    assert "mode-old" in said


def test_the_config_is_decrypted_once_and_from_the_same_file(rotated):
    shutil.copy(rotated.project / "Pulumi.dev.yaml", rotated.project / "other.yaml")
    rotated.set_secret("pw", "unrelated")
    rotated.wrap_pulumi(LOGS_COMMANDS)
    rotated.guard("why", "--", "--config-file", "other.yaml")
    assert (rotated.folder / "commands").read_text(encoding="utf-8").count("config --json") == 1
    assert CANARY not in everything_said(rotated, "--show-values", "--", "--config-file", "other.yaml")


def test_if_the_config_cannot_be_decrypted_no_value_is_printed(rotated):
    rotated.wrap_pulumi("if args[0] == 'config': sys.exit(255)")
    said = everything_said(rotated, "--show-values", "--full")
    assert [word for word in (CANARY, "mode-old", "No value is shown") if word in said] == ["No value is shown"]


def test_no_key_inside_a_secret_is_printed(stack):
    source = """
    import pulumi_docker_build as docker_build
    key = "{}"
    image = docker_build.Image("image", push=True, build_args=Output.secret({{key: "1"}}))
    logs = dict(logDriver="awslogs", options={{key: "1"}})
    variables = [dict(name=key, value=None), dict(name="DB_HOST", value=None), dict(name=key + "+", value=image.ref)]
    container = web(dockerLabels={{key: "1"}}, logConfiguration=logs, environment=variables)
    task("api", Output.secret(Output.json_dumps([container])))
    """
    deploy(stack, source.format(f"{CANARY}b2xk"))
    stack.write_program(program(source.format(f"{CANARY}bmV3")))
    said = everything_said(stack, "--full")
    assert CANARY not in said
    assert [word for word in ("DB_HOST", "dockerLabels", "buildArgs") if word not in said] == []


def test_an_import(stack):
    source = 'aws.cloudwatch.LogGroup("logs", name="old", opts=ResourceOptions(import_="old"))\ntask("api", [web()])'
    stack.write_program(program(source))
    Account(stack.folder).set_outside("logs", {"name": "old"})
    code, answer = why(stack)
    assert (code, answer["errors"]) == (0, [])


def test_text_before_the_json_and_a_streaming_preview(stack):
    deploy(stack, SECRET_FAULT)
    stack.wrap_pulumi("print('Installing policy pack {acme} 1...\\n{', flush=True)")
    stack.env["PULUMI_ENABLE_STREAMING_JSON_PREVIEW"] = "true"
    assert causes(why(stack)[1]) == [("TaskDefinition api", "environment[FLAG]", "perpetual")]


@pytest.mark.parametrize(
    "text",
    ["\ufeffruntime: python\nname: shop\n", "name: shop\n'runtime': python\n", "  name: shop\n  runtime: python\n"],
)
def test_a_project_file_as_people_save_it_gets_the_hook(stack, text):
    stack.write_program(text, "Pulumi.yaml")
    stack.write_program(program('task("api", [web(image=aws.ecr.Repository("r").repository_url)])'))
    stack.initialise()
    stack.write_program(text, "Pulumi.yaml")
    assert [each["checked"] for each in why(stack)[1]["resources"]] == [True]


def test_a_program_that_fails_once_is_not_blamed_on_the_hook(stack):
    source = """
    import pathlib, sys
    task("api", [web()])
    if not (mark := pathlib.Path("../failed")).exists():
        mark.touch()
        print("noise\\n" * 50, file=sys.stderr)
        raise OSError("the\\tnetwork is down")
    """
    stack.write_program(program(source))
    done = stack.guard("why", "--format=json")
    assert json.loads(done.stdout)["notes"] == [
        "A preview failed, and passed when it was run again. Its error is on standard error, in the job's log."
    ]
    assert "network is down" not in done.stdout
    assert "OSError: the\tnetwork is down" in done.stderr.partition("| noise")[0]


@pytest.mark.nodejs
def test_a_program_that_exits_early_is_not_blamed_on_the_hook(stack):
    stack.use_nodejs()
    stack.write_program("process.exit(0);", "index.ts")
    said = stack.guard("why").stdout
    assert [word for word in ("hook", "Checked") if word in said] == []


# What the program does, which it writes to `../seen`. `image` is unknown, and the text goes into a task definition.
SAME_PROGRAM = {
    "an encoder": {
        "python": "text = Output.json_dumps([web(image=image, user=object())], default=lambda _: see('ran'))",
        "nodejs": "const text = pulumi.jsonStringify([{ image }], (_, value) => (see('ran'), value));",
    },
    "a value that makes its own text": {
        "python": """
class Own:
    def __format__(self, _): return see("ran")
text = Output.format("{0}{1}", image, Own())""",
        "nodejs": "const text = pulumi.jsonStringify([{ image, user: { toJSON: () => see('ran') } }]);",
    },
    "a callback": {
        "python": "text = image.apply(see)",
        "nodejs": "const text = image.apply(see);",
    },
    "a value that counts its readers": {
        "python": """
async def user(): return see("ran")
text = Output.json_dumps([web(image=image, user=user())])""",
        "nodejs": "const text = pulumi.jsonStringify([{ name: 'a', image: 'a', get user() { return see('ran'); } }]);",
    },
    "a mixin": {
        "python": """
class Counted:
    def __new__(cls, name, *_): return see(name) and super().__new__(cls)
class Component(pulumi.ComponentResource, Counted): pass
Component("shop:index:Component", "c")
text = image""",
        "nodejs": """
const counted = (Base) => class extends Base { constructor(...args) { super(...args); see(new.target.name); } };
new (class Component extends counted(pulumi.ComponentResource) {})("shop:index:Component", "c");
const text = image;""",
    },
    "a function that is serialised": {
        "python": """
import dill
secret = Output.secret
see(dill.dumps(lambda: (secret("p"), Output.all(), pulumi.runtime.invoke)).hex())
text = image""",
        "nodejs": """
const { output } = pulumi, held = { join: pulumi.concat };
const named = () => [pulumi.secret("p"), output(1), held.join("a")];
pulumi.runtime.serializeFunction(named).then((made) => see(made.text));
const text = image;""",
    },
}
AROUND = {
    "python": program("""
def see(text):
    print(text, file=open("../seen", "a"))
    return text
image = aws.ecr.Repository("r").repository_url
CASE
task("api", text)"""),
    "nodejs": """
const pulumi = require("@pulumi/pulumi");
const see = (text) => (require("fs").appendFileSync("../seen", text + "\\n"), text);
const image = new pulumi.CustomResource("aws:ecr/repository:Repository", "r", { arn: undefined }).arn;
CASE
new pulumi.CustomResource("aws:ecs/taskDefinition:TaskDefinition", "a", { family: "a", containerDefinitions: text });
""",
}


@pytest.mark.parametrize("language", ["python", pytest.param("nodejs", marks=pytest.mark.nodejs)])
@pytest.mark.parametrize("case", SAME_PROGRAM)
def test_the_program_does_what_it_does_in_a_plain_preview(stack, language, case):
    if language == "nodejs":
        stack.use_nodejs()
    source = AROUND[language].replace("CASE", SAME_PROGRAM[case][language])
    stack.write_program(source, "index.js" if language == "nodejs" else "__main__.py")
    seen = stack.folder / "seen"
    seen.touch()
    run = stack.preview(pack=None)
    assert run.exit_code == 0, run.display
    plain = seen.read_text(encoding="utf-8")
    seen.write_bytes(b"")
    _, answer = why(stack)
    assert answer["notes"] == []
    assert seen.read_text(encoding="utf-8") == plain * answer["previews"]


@pytest.mark.nodejs
def test_a_dynamic_provider_does_not_change(stack):
    stack.use_nodejs()
    source = """
    const provider = { async create() { return { id: "1", outs: { out: "x", n: pulumi.secret("p") && 1 } }; } };
    const { out } = new pulumi.dynamic.Resource(provider, "d", { out: undefined });
    const text = pulumi.jsonStringify([{ name: "app", image: out, memory: 128 }]);"""
    stack.write_program(AROUND["nodejs"].replace("CASE", source), "index.js")
    run = stack.up(pack=None)
    assert run.exit_code == 0, run.display
    code, answer = why(stack, "--fail-on=edit")
    assert code == 0, json.dumps(causes(answer))
