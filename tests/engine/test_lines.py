"""`why` names the line to edit."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .programs import program
from .test_why import why

SHARED = Path(__file__).with_name("shared_component")
nodejs = pytest.mark.nodejs


def lines_with(words, *files, start):
    texts = {file: file.read_text(encoding="utf-8").splitlines() for file in files}
    return {f"{start(file)}:{number}" for file in files for number, line in enumerate(texts[file], 1) if words in line}


def places(said):
    return re.findall(r"(?m)^\d+\. (\S+:\d+): ", said)


def line_of(entry, key="source"):
    return entry[key] and f"{entry[key]['file']}:{entry[key]['line']}"


@nodejs
def test_five_mistakes_behind_a_shared_component_are_five_entries_on_their_lines(stack):
    stack.use_nodejs()
    shutil.copytree(SHARED / "infra", stack.project, dirs_exist_ok=True)
    shutil.copytree(SHARED / "lib", stack.folder / "lib")
    (stack.folder / "node_modules").symlink_to(stack.project / "node_modules")
    stack.write_program('const unused = [{ name: "DB_REPLICA", value: undefined }];', "not-imported.ts")
    mistakes = lines_with(
        "// mistake", *SHARED.glob("*/*.ts"), start=lambda file: "../lib/" * (file.parent.name == "lib") + file.name
    )
    assert sorted(places(stack.guard("why").stdout)) == sorted(mistakes)
    assert stack.up(pack=None).exit_code == 0
    assert sorted(places(stack.guard("why").stdout)) == sorted(mistakes)
    worker = next(each for each in why(stack)[1]["services"] if each["resource"].endswith("::worker"))
    assert (line_of(worker), worker["callers"][0]) == ("../lib/service.ts:21", {"file": "workers.ts", "line": 3})


def test_one_cause_in_three_tasks_is_one_entry_and_no_edit(stack):
    source = program("""
    import os
    SHARED = [{"name": "HOST", "value": os.environ.get("HOST_NAME")}]
    task("web", [web(environment=SHARED)])
    task("worker", [web(name="worker", environment=SHARED)])
    task("beat", [web(environment=SHARED)])
    """)
    stack.write_program(source)
    stack.env["HOST_NAME"] = "x"
    assert stack.up(pack=None).exit_code == 0
    del stack.env["HOST_NAME"]
    said = stack.guard("why").stdout
    assert places(said) == [*lines_with("SHARED = ", stack.project / "__main__.py", start=lambda file: file.name)]
    assert "edit" not in said


@nodejs
def test_a_resource_that_is_made_inside_an_apply(stack):
    stack.use_nodejs()
    source = """import * as aws from "@pulumi/aws";
    const task = new aws.ecr.Repository("r").repositoryUrl.apply((image) => {
        return new aws.ecs.TaskDefinition("api", { family: "api",
            containerDefinitions: JSON.stringify([{ name: "web", image, memory: 128 }]) });
    });
    new aws.ecs.Service("api", { taskDefinition: task.arn });"""
    stack.write_program(source, "index.ts")
    said = stack.guard("why").stdout
    assert re.search(r"Not checked: api \(service\) at index.ts:6\n.*\n.*run this again after `pulumi up`", said), said
    assert stack.up(pack=None).exit_code == 0
    assert list(map(line_of, why(stack)[1]["resources"])) == ["index.ts:3"]


@nodejs
def test_an_es_module(stack):
    stack.use_nodejs()
    stack.write_program('{"type": "module", "main": "bin/index.js"}', "package.json")
    source = """import * as aws from "@pulumi/aws";
    interface Settings {
        image: string;
    }

    const settings: Settings = { image: "nginx" }, containerDefinitions = JSON.stringify([{ name: "a", ...settings }]);
    new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions });"""
    stack.write_program(source, "index.ts")
    options = ["--module", "NodeNext", "--noCheck", "--noResolve", "--inlineSourceMap", "--outDir", "bin"]
    subprocess.run(["node_modules/.bin/tsc", *options, "index.ts"], cwd=stack.project, check=True)
    assert list(map(line_of, why(stack)[1]["resources"])) == ["index.ts:7"]
