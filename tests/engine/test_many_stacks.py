"""One run of `why` on several stacks, with several formats."""

import json

import pytest

from .programs import program

BY_STACK = """
import os
assert not os.path.exists("why.md")
if pulumi.get_stack() != "empty":
    task("api", [web(environment=NO_VALUE if pulumi.get_stack() == "prod" else [])])
"""


def test_each_stack_is_asked_and_named_in_every_format(stack):
    stack.write_program(program(BY_STACK))
    stack.initialise()
    for name in ("prod", "empty"):
        stack.output("stack", "init", name)
    stacks = [f"--stack={name}" for name in ("prod", "missing", "empty", "dev")]
    outputs = [f"--output={each}" for each in ("markdown=why.md", "json=why.json", "github=why.log")]
    done = stack.guard("why", *stacks, *outputs)
    assert done.returncode == 1
    answer = json.loads((stack.project / "why.json").read_bytes())
    assert [(each["project"], each["stack"], each["exit_code"], len(each["errors"])) for each in answer["stacks"]] == [
        ("shop", "prod", 1, 0),
        ("shop", "missing", 2, 1),
        ("shop", "empty", 0, 0),
        ("shop", "dev", 0, 0),
    ]
    for said in (done.stdout, *((stack.project / name).read_text(encoding="utf-8") for name in ("why.md", "why.log"))):
        assert [name for name in ("prod", "missing", "empty", "dev") if f"shop/{name}" not in said] == []
    assert done.stderr.startswith("error: shop/missing: pulumi has no stack of that name")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--output json=none/a", "none/a cannot be written: its folder does not exist"),
        ("--output json=.", "it is a folder"),
        ("--output json=kept --output text=./kept", "it is given twice"),
        ("--output xml=kept", "give a format and a file"),
        ("-- --config a=b", "Run `pulumi config set` first"),
        ("-s a -s b -- --config-file c", "with more than one stack"),
        ("--format json --format text -- --json", "warning: --format is given more than once"),
    ],
)
def test_what_is_refused_before_any_preview(cli, tmp_path, arguments, words):
    run = cli("why", *arguments.split(), files={"kept": "kept"})
    assert (run.code, words in run.err) == (2, True), run.err
    assert {file.name: file.read_bytes() for file in (tmp_path / "cli").iterdir()} == {"kept": b"kept"}
