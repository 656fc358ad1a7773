"""Which line of a program writes a variable or a field."""

import subprocess
from pathlib import Path

import pytest

from policies.live.lines import LineFinder
from policies.model import Named
from policies.model.resource import SourceLine

from ..helpers import env, task, web

FLAG = (Named("web"), "environment", Named("FLAG"), "value")
FAULTY = web(environment=env(("FLAG", None)))


@pytest.fixture
def find(tmp_path, monkeypatch):
    """The task is made on the first line of the first file."""
    monkeypatch.chdir(tmp_path)

    def written_at(files, address=FLAG, container=FAULTY, others=(), **inputs):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text.encode())
        made = [
            task(container, **inputs).with_program(source=SourceLine(*at)) for at in ((next(iter(files)), 1), *others)
        ]
        found = LineFinder(tmp_path, [Path("Pulumi.dev.yaml")], made).written_at(made[0], address)
        return found and f"{found.file}:{found.line}"

    return written_at


@pytest.mark.parametrize(
    ("file", "line"),
    [
        *(
            ("a.ts", line)
            for line in (
                '{ name: "FLAG", value: process.env.FLAG },',
                "  FLAG: flag,",
                "env.FLAG = flag;",
                'env["FLAG"] = flag;',
                'variable("FLAG", flag),',
            )
        ),
        *(
            ("a.py", line)
            for line in (
                '{"name": "FLAG", "value": config.get("flag")},',
                "Args(name='FLAG', value=flag)",
                "dict(FLAG=flag)",
                '    "FLAG": flag,',
            )
        ),
        ("a.go", '"name": pulumi.String("FLAG"),'),
    ],
)
def test_a_line_that_writes_it(find, file, line):
    assert find({file: f"\ufeffmake()\r\n{line}\r\n"}) == f"{file}:2"


@pytest.mark.parametrize(
    ("file", "line"),
    [
        *(
            ("a.ts", line)
            for line in (
                '// { name: "FLAG" }',
                "/* a\n FLAG: 1, */",
                "const FLAG = process.env.FLAG;",
                "  FLAG: string;",
                '{ name: "FLAG_2" }',
                '{ name: "MY_FLAG" }',
                '{ name: "FLAG", value: "on" }',
                "x = on ? FLAG : 0",
                'console.log("set FLAG: now")',
            )
        ),
        *(
            ("a.py", line)
            for line in (
                '# "FLAG": 1',
                '"""\n    FLAG: a flag\n"""',
                'os.environ.get("FLAG", None)',
                "FLAG = 1",
                'os.environ["FLAG"] = "1"',
            )
        ),
    ],
)
def test_a_line_that_only_looks_like_that(find, file, line):
    assert find({file: f"make()\n{line}\n"}) is None


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a.ts": "make()\n{ FLAG: a }\n{ FLAG: b }"}, None),
        ({"a.ts": "make(\n{ FLAG: a })\n{ FLAG: b }"}, "a.ts:2"),
        ({"a.ts": 'import "./b";\n{ FLAG: a }', "b.ts": "{ FLAG: b }"}, "a.ts:2"),
        (
            {"a.ts": 'import "./b.js";', "b.ts": 'require("./c")', "c/index.js": "{ FLAG: a }", "d.ts": "{ FLAG: a }"},
            "c/index.js:1",
        ),
        ({"a.py": "from lib import b", "lib/b.py": "from .c import x", "lib/c.py": "dict(FLAG=a)"}, "lib/c.py:1"),
        ({"a.py": 'open("task.json")', "task.json": '[\n{"name": "FLAG"}]'}, "task.json:2"),
        (
            {"a.py": "", "Pulumi.dev.yaml": "config:\n  shop:env:\n    - name: FLAG", "Pulumi.prod.yaml": "FLAG:"},
            "Pulumi.dev.yaml:3",
        ),
        ({"a.ts": '// import "./b";\n/*\nimport "./b";\n*/ reimport("./b")', "b.ts": "{ FLAG: a }"}, None),
        ({"a.ts": 'const url = "http://a"; require("./b"); // why', "b.ts": "{ FLAG: a }"}, "b.ts:1"),
        ({"a.ts": 'import { x } from "@/b";', "src/b.ts": "{ FLAG: a }"}, "src/b.ts:1"),
        ({"a.py": '"""\nimport b\n"""\nimport c  # not b\nprint("import b")', "b.py": "dict(FLAG=a)"}, None),
        ({"a.py": "import os, lib.b", "lib/b.py": "from .. import (\n  c,\n)", "c.py": "dict(FLAG=a)"}, "c.py:1"),
        ({"a.py": '# open("task.json")', "task.json": '{"name": "FLAG"}'}, None),
        ({"a.go": "", "b.go": '"name": pulumi.String("FLAG"),'}, "b.go:1"),
        ({"a.ts": 'import "./node_modules/b";', "node_modules/b.js": "{ FLAG: a }"}, None),
    ],
)
def test_where_it_looks(find, files, found):
    assert find(files) == found


def test_a_line_in_another_tasks_call_is_not_this_ones(find):
    assert find({"a.ts": "make(shared)\nmake(\n{ FLAG: a })"}, others=[("a.ts", 2)]) is None


@pytest.mark.parametrize(("file", "pattern"), [("b.ts", "b.ts"), ("dist/a/b.ts", "dist/"), ("lib/b.ts", "b.ts")])
def test_what_git_ignores_is_skipped(find, file, pattern):
    subprocess.run(["git", "init", "--quiet"], check=True)
    files = {"a.ts": f'import "./{file}"; import "./lib/c";', file: "{ FLAG: a }", "lib/c.ts": "{ FLAG: a }"}
    assert find(files | {".gitignore": pattern}) == "lib/c.ts:1"


def test_a_workspaces_package_is_the_programs_own(find):
    Path("node_modules").mkdir()
    Path("node_modules/shared").symlink_to("../packages/shared")
    Path("loop").symlink_to("loop")
    files = {"infra/a.ts": 'import "shared"; import "../loop";', "packages/shared/src/index.ts": "{ FLAG: a }"}
    assert find(files) == "packages/shared/src/index.ts:1"


@pytest.mark.parametrize(
    ("address", "found"),
    [
        (("memory",), 2),
        ((Named("web"), "memory"), 3),
        ((Named("web"), "healthCheck", "timeout"), 4),
        ((Named("web"), "cpus"), 5),
    ],
)
def test_a_field(find, address, found):
    source = 'make(\n  memory="1 GB",\n  containers=[{"memory": 128,\n  "health_check": {},\n  "cpus": 1}])'
    assert (
        find({"a.py": source}, address, web(healthCheck={"command": ["a"]}, cpus=1), memory="1 GB") == f"a.py:{found}"
    )
