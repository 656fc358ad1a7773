"""`why` sees inside the unknown definitions of programs that import nothing of ours."""

import json
from pathlib import Path

import pytest

from ..helpers import ROOT
from .programs import program
from .test_why import causes, roots, why

PROGRAMS = Path(__file__).with_name("unedited")
FILES = {"python": ("program.py", "__main__.py"), "nodejs": ("index.ts", "index.ts")}
NODEJS = pytest.param("nodejs", marks=pytest.mark.nodejs)
NO_VALUE = "env-value-missing"


@pytest.fixture(params=["python", NODEJS])
def language(request, stack):
    source, target = FILES[request.param]
    if request.param == "nodejs":
        stack.use_nodejs()
    stack.write_program((PROGRAMS / source).read_text(encoding="utf-8"), target)
    stack.env["SIDE_EFFECT"] = str(stack.folder / "side-effect")
    return request.param


def ask(stack, case, *args):
    stack.env["CASE"] = case
    return why(stack, *args)


def name(entry):
    return entry["resource"].rpartition("::")[2]


def findings(answer):
    return sorted((name(each), each["policy"], each["level"]) for each in answer["findings"])


def unchecked(answer):
    return sorted(name(each) for each in answer["resources"] if not each["checked"])


def with_a_placeholder(stack):
    return {
        call["urn"].split("::")[-2].rpartition("$")[2] for call in stack.calls() if "known after up" in json.dumps(call)
    }


def test_the_sdks_builders_and_awsx_are_seen_with_their_lines(stack, language):
    names = ["concat", "direct", "format", "known", "packaged"]
    for options in ([], ["--replay"]):
        code, answer = ask(stack, "builders", "--show-values", *options)
        assert (code, findings(answer), unchecked(answer)) == (1, [(each, NO_VALUE, "mandatory") for each in names], [])
        assert ("hunter2" in json.dumps(answer), causes(answer), answer["notes"]) == (False, [], [])
    source, target = FILES[language]
    lines = (PROGRAMS / source).read_text(encoding="utf-8").splitlines()
    places = {
        name(each): (each["source"]["file"], lines[each["source"]["line"] - 1].strip()) for each in answer["findings"]
    }
    for each, constructor in (("direct", "aws.ecs.TaskDefinition("), ("packaged", "awsx.ecs.FargateService(")):
        assert (places[each][0], constructor in places[each][1]) == (target, True)

    stack.env["ECS_DIFF_GUARD_PLACEHOLDERS"] = "off"
    code, answer = ask(stack, "builders")
    assert (code, unchecked(answer), answer["notes"], with_a_placeholder(stack)) == (0, names, [], set())


@pytest.mark.usefixtures("language")
def test_a_callback_runs_only_with_replay_and_hides_only_its_own_definition(stack):
    stack.env["CASE"], side_effect = "callbacks", stack.folder / "side-effect"
    done = stack.guard("why")
    assert (done.returncode, side_effect.exists()) == (0, False)
    assert done.stdout.endswith("Checked 1 task definition in 2 previews.\n")
    assert "To check it, pass --replay" in done.stdout

    code, answer = ask(stack, "callbacks", "--replay")
    assert (code, findings(answer), answer["notes"]) == (0, [("callback", NO_VALUE, "advisory")], [])
    assert "seen in a replay" in answer["findings"][0]["message"]
    assert (unchecked(answer), side_effect.exists()) == (["lookup", "number", "raises", "resource"], True)
    assert with_a_placeholder(stack) == {"aws:ecs/taskDefinition:TaskDefinition"}
    assert [call for call in stack.calls() if call["call"] == "Invoke"] == []


@pytest.mark.usefixtures("language")
def test_secrets_that_are_ordinary_words_change_no_answer(stack):
    _, before = ask(stack, "callbacks", "--replay")
    words = ["event", "frames", "callback", "replayed", "places", "ecs", "environment", "FLAG", "create"]
    stack.output("config", "set-all", *(f"--secret=word{index}={word}" for index, word in enumerate(words)))
    code, after = ask(stack, "callbacks", "--replay")
    assert (code, after["errors"]) == (0, [])
    assert [(each["policy"], each["level"]) for each in after["findings"]] == [(NO_VALUE, "advisory")]
    assert [each["source"] for each in after["findings"]] == [each["source"] for each in before["findings"]]
    assert len(unchecked(after)) == len(unchecked(before))
    assert list((stack.folder / "tmp").glob("ecs-diff-guard-*")) == []


@pytest.mark.usefixtures("language")
def test_where_the_program_cannot_reach_the_notes_the_hook_stands_back(stack):
    stack.wrap_pulumi("""
if settings := os.environ.get("ECS_DIFF_GUARD_HOOK"):
    os.environ["ECS_DIFF_GUARD_HOOK"] = settings.replace('/notes"', '/elsewhere"')""")
    code, answer = ask(stack, "callbacks", "--replay")
    assert (code, answer["errors"], findings(answer), with_a_placeholder(stack)) == (0, [], [], set())
    assert ["cannot reach the temporary folder" in note for note in answer["notes"]] == [True]


def test_nothing_else_gets_a_placeholder_and_the_users_environment_is_kept(stack, language):
    own = stack.folder / "own"
    own.mkdir()
    (own / "sitecustomize.py").write_text("import sys\nsys.customised = True\n", encoding="utf-8")
    (own / "run.js").write_text(
        'global.customised = true; require(require.resolve("@pulumi/pulumi/cmd/run", { paths: [process.cwd()] }));',
        "utf-8",
    )
    of_nodejs = {"NODE_OPTIONS": "--no-deprecation", "PULUMI_LANGUAGE_NODEJS_RUN_PATH": str(own / "run.js")}
    variables = of_nodejs if language == "nodejs" else {"PYTHONPATH": str(own)}
    stack.env |= variables
    code, answer = ask(stack, "others")
    assert (code, unchecked(answer), answer["notes"]) == (0, [], [])
    assert with_a_placeholder(stack) == {"aws:ecs/taskDefinition:TaskDefinition"}
    seen = json.loads((stack.folder / "side-effect").read_bytes())
    assert (seen["customised"], variables.items() <= seen["child"].items()) == (True, True)
    assert [key for key, value in seen["child"].items() if "live/hook" in value or "HOOK" in key] == []


@pytest.mark.usefixtures("language")
def test_a_rebuilt_image_is_the_root_and_hides_no_perpetual_cause(stack):
    stack.env["CASE"] = "rebuilt"
    assert stack.up(pack=None).exit_code == 0
    stack.env["STANDIN_CONTEXT_HASH"] = "2"
    code, answer = ask(stack, "rebuilt")
    expected = [("TaskDefinition api", "environment[FLAG]", "perpetual"), ("Image image", "contextHash", None)]
    assert (code, answer["previews"], causes(answer), unchecked(answer)) == (1, 2, expected, [])
    assert roots(answer)["TaskDefinition api"] == ["Image image"]


@pytest.mark.usefixtures("language")
def test_a_definition_made_inside_an_apply_is_not_passed_in_silence(stack):
    code, answer = ask(stack, "inside")
    assert (code, ["inside an `apply`" in gap["reason"] for gap in answer["unchecked"]]) == (0, [True])


def test_a_service_in_a_skipped_callback_only_may_be_deleted(stack, language):
    stack.env |= {"CASE": "skipped", "SERVICE": "1"}
    assert stack.up(pack=None).exit_code == 0
    stack.env["STANDIN_CONTEXT_HASH"] = "2"
    source, target = FILES[language]
    lines = (PROGRAMS / source).read_text(encoding="utf-8").splitlines()
    [line] = [number for number, text in enumerate(lines, 1) if text.endswith(" skipped")]
    code, answer = ask(stack, "skipped", "--replay")
    assert [(each["fate"], each["certain"]) for each in answer["services"]] == [("deleted", False)]
    assert [note.partition(",")[0] for note in answer["notes"]] == [
        f"The preview skipped the `apply` at {target}:{line}"
    ]
    assert code == 0

    del stack.env["SERVICE"]  # what is left goes into an input or an invoke, or only computes a value
    _, answer = ask(stack, "skipped")
    assert [(each["fate"], each["certain"]) for each in answer["services"]] == [("deleted", True)]
    assert answer["notes"] == []


def test_with_an_sdk_that_it_does_not_understand_it_stands_back(stack, language):
    changed = (
        "import pulumi.runtime.resource as r\nreal = r.prepare_resource\nr.prepare_resource = lambda *a: real(*a)\n"
    )
    (stack.folder / "sitecustomize.py").write_text(changed, encoding="utf-8")
    (stack.folder / "run.js").write_text(
        """const from = (name) => require(require.resolve(`@pulumi/pulumi/${name}`, { paths: [process.cwd()] }));
        from("cmd/run");
        const resources = from("runtime/resource"), real = resources.registerResource;
        resources.registerResource = (...args) => real(...args);""",
        encoding="utf-8",
    )
    stack.env |= {"PYTHONPATH": str(stack.folder), "PULUMI_LANGUAGE_NODEJS_RUN_PATH": str(stack.folder / "run.js")}
    code, answer = ask(stack, "rebuilt")
    assert (code, unchecked(answer), ["stood back" in note for note in answer["notes"]]) == (0, ["api"], [True])


@pytest.mark.nodejs
@pytest.mark.parametrize("language", ["nodejs"], indirect=True)
def test_classic_awsx(stack, language):
    stack.initialise()
    stack.output("config", "set", "aws:region", "us-east-1")
    code, answer = ask(stack, "classic")
    assert (code, findings(answer), causes(answer)) == (1, [("classic", NO_VALUE, "mandatory")], [])


@pytest.mark.nodejs
@pytest.mark.parametrize(
    ("kind", "imports"),
    [
        ("commonjs", 'const aws = require("@pulumi/aws"), { jsonStringify } = require("@pulumi/pulumi");'),
        ("module", 'import * as aws from "@pulumi/aws"; import { jsonStringify } from "@pulumi/pulumi";'),
    ],
    ids=["commonjs", "module"],
)
def test_javascript(stack, kind, imports):
    stack.use_nodejs()
    stack.write_program("name: shop\nruntime:\n  options: {typescript: false}\n  name: nodejs\n", "Pulumi.yaml")
    stack.write_program(json.dumps({"type": kind, "main": "index.js"}), "package.json")
    source = """
    const image = new aws.ecr.Repository("r").repositoryUrl;
    const web = { name: "web", memory: 1, image, environment: [{ name: "A" }] };
    new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions: jsonStringify([web]) });"""
    stack.write_program(imports + source, "index.js")
    code, answer = why(stack)
    assert (code, findings(answer)) == (1, [("api", NO_VALUE, "mandatory")])


@pytest.mark.nodejs
@pytest.mark.parametrize("kind", ["commonjs", "module"])
def test_under_tsx_the_line_is_that_of_the_source(stack, kind):
    stack.use_nodejs()
    stack.env["NODE_OPTIONS"] = "--import tsx"  # the stand-in for the language host takes no `nodeargs`
    stack.write_program("name: shop\nruntime:\n  options: {typescript: false}\n  name: nodejs\n", "Pulumi.yaml")
    stack.write_program(json.dumps({"type": kind, "main": "index.ts"}), "package.json")
    source = """import * as aws from "@pulumi/aws";

    interface Container { name: string; memory: number; image: string; environment: object[] }
    const web: Container = { name: "web", memory: 1, image: "nginx", environment: [{ name: "A" }] };

    const api = new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions: JSON.stringify([web]) });
    api.arn.apply((taskDefinition) => new aws.ecs.Service("api", { taskDefinition }));"""
    stack.write_program(source, "index.ts")
    _, answer = why(stack)
    assert answer["errors"] == []
    assert [each["source"] for each in answer["findings"]] == [{"file": "index.ts", "line": 6}]
    assert ["`apply` at index.ts:7," in note for note in answer["notes"]] == [True]


def test_a_preview_that_fails_only_with_the_hook_is_run_without_it(stack):
    source = """
    import sys
    task("api", [web(image=aws.ecr.Repository("r").repository_url)])
    assert "_ecs_diff_guard_hook" not in sys.modules, "not with a hook"
    """
    stack.write_program(program(source))
    code, answer = why(stack)
    assert (code, answer["errors"], ["fails only with the hook" in note for note in answer["notes"]]) == (0, [], [True])


def test_beside_the_helpers_and_a_dynamic_provider(stack):
    source = """
    from ecs_diff_guard.program import container_definitions, preview_awsx_containers, previewable
    from pulumi import dynamic
    preview_awsx_containers()
    class Provider(dynamic.ResourceProvider):
        def check(self, olds, news):
            import sys
            assert "_ecs_diff_guard_hook" not in sys.modules
            return dynamic.CheckResult(news, [])
    class Dynamic(dynamic.Resource):
        pass
    Dynamic(Provider(), "dynamic", {})
    image = aws.ecr.Repository("r").repository_url
    task("wrapped", previewable([web(image=image, environment=NO_VALUE)]))
    task("mended", container_definitions([web(image=image, environment=NO_VALUE)]))
    awsx("FargateTaskDefinition", "packaged", dict(container=web(image=image, environment=[dict(name="A")])))
    """
    stack.write_program(program(source))
    code, answer = why(stack)
    assert (code, unchecked(answer), answer["notes"], answer["errors"]) == (1, [], [], [])
    assert findings(answer) == [(each, NO_VALUE, "mandatory") for each in ("packaged", "wrapped")]


MENDED = {
    "python": """
    from ecs_diff_guard.program import container_definitions, stable_containers
    image = aws.ecr.Repository("r").repository_url
    variables = [dict(name="A"), dict(name="IMAGE", value=image)]
    for name, environment in dict(plain=variables, wrapped=pulumi.Output.from_input(variables)).items():
        container = web(image=image, environment=environment, memori=1)
        task(name, container_definitions([container]))
        awsx("FargateTaskDefinition", name + "-awsx", dict(container=stable_containers(container)))
    """,
    "nodejs": """
    import * as aws from "@pulumi/aws";
    import * as awsx from "@pulumi/awsx";
    import * as pulumi from "@pulumi/pulumi";
    const { containerDefinitions, stableContainers } = require(process.env.HELPERS);
    const image = new aws.ecr.Repository("r").repositoryUrl;
    const variables = [{ name: "A" }, { name: "IMAGE", value: image }];
    for (const [name, environment] of Object.entries({ plain: variables, wrapped: pulumi.output(variables) })) {
        const container = { name: "web", image, memory: 1, environment, memori: 1 };
        new aws.ecs.TaskDefinition(name, { family: name, containerDefinitions: containerDefinitions([container]) });
        new awsx.ecs.FargateTaskDefinition(name + "-awsx", { container: stableContainers(container) });
    }""",
}


def test_it_sees_through_the_mending_helpers_and_reports_nothing_that_they_mend(stack, language):
    source = MENDED[language]
    stack.write_program(program(source) if language == "python" else source, FILES[language][1])
    stack.env["HELPERS"] = str(ROOT / "typescript")
    code, answer = why(stack)
    names = ["plain", "plain-awsx", "wrapped", "wrapped-awsx"]
    assert (code, findings(answer)) == (0, [(each, "unknown-fields", "advisory") for each in names])
