"""Which line of a program writes a variable or a field.

In each program, `@made` marks the line that makes the task, `@caller` the line that leads there, and `@here` the line
that must be named. Without `@here`, no line may be named.
"""

import re
import subprocess
from pathlib import Path

import pytest

from policies.live.lines import LineFinder
from policies.model import Named
from policies.model.resource import SourceLine

from ..helpers import ROOT, env, task, web

FLAG = (Named("web"), "environment", Named("FLAG"), "value")
FAULTY = web(environment=env(("FLAG", None)))
TS_ENTRY, PY_ENTRY = '{ name: "FLAG", value: process.env.X }', '{"name": "FLAG", "value": os.getenv("X")}'
TS_PAIRS = "Object.entries(env).map(([name, value]) => ({ name, value }))"
PY_PAIRS = '[{"name": k, "value": v} for k, v in env.items()]'


def ts(environment):
    containers = f'JSON.stringify([{{ name: "web", environment: {environment} }}])'
    return f'new aws.ecs.TaskDefinition("api", {{ containerDefinitions: {containers} }}); @made\n'


def py(environment):
    containers = f'json.dumps([{{"name": "web", "environment": {environment}}}])'
    return f'aws.ecs.TaskDefinition("api", container_definitions={containers}) @made\n'


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check_line(files, address=FLAG, container=FAULTY, **inputs):
        marked = {"made": [], "caller": [], "here": []}
        for name, text in ({"Pulumi.yaml": "name: shop"} | files).items():
            for number, line in enumerate(text.split("\n"), 1):
                for mark in re.findall("@(made|caller|here)", line):
                    marked[mark].append(SourceLine(name, number))
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(re.sub(" ?@(made|caller|here)", "", text).encode())
        frames = {"source": next(iter(marked["made"]), None), "callers": tuple(marked["caller"])}
        made = task(container, **inputs).with_program(**frames)
        finder = LineFinder(tmp_path, [Path("Pulumi.yaml"), Path("Pulumi.dev.yaml")], [made])
        assert finder.written_at(made, address) == next(iter(marked["here"]), None)

    return check_line


TYPESCRIPT = {
    "in the call": ts(f"[{TS_ENTRY}]").replace("@made", "@made @here"),
    "a list above": f"\ufeffconst env: Array<Pair<A, B>> = [\r\n{TS_ENTRY}, @here\r\n]\r\n" + ts("env"),
    "a map above": "const env: Record<string, string> = {\nFLAG: flag!, @here\n};\n" + ts(TS_PAIRS),
    "a member that is set": "const env = {};\nif (on) {\nenv.FLAG = flag; @here\n}\n" + ts(TS_PAIRS),
    "a push": f"const env = [];\nif (on) env.push({TS_ENTRY}); @here\n" + ts("env"),
    "a loop": "const map = {\nFLAG: x }; @here\nconst env = [];\nfor (const [name, value] of Object.entries(map)) {\n"
    "env.push({ name, value });\n}\n" + ts("env"),
    "a helper": 'const v = (name: string, value?: string) => ({ name, value });\nconst e = [v("FLAG", x)]; @here\n'
    + ts("e"),
    "an apply": f"const a = [{TS_ENTRY}];\nconst b = [{TS_ENTRY}]; @here\n"
    + ts("pulumi.all([a, b]).apply(([x, y]) => y)"),
    "a list of names": 'const HELP = "optional (FLAG: a flag)";\nconst names = ["A", "FLAG"]; @here\n'
    + ts("names.map(name => ({ name, value: process.env[name] }))"),
    "a component": "class App extends pulumi.ComponentResource {\nconstructor(name: string, private args: Args) {\n"
    f"super(name);\n{ts('this.variables()')}}}\nprivate variables(): Pair[] {{ return this.args.env ?? []; }}\n}}\n"
    f'new App("a", {{ env: [{TS_ENTRY}] }});\nnew App("b", {{ @caller\nenv: [{TS_ENTRY}] }}); @here',
    "a default": f"function make({{ env = [{TS_ENTRY}] }}) {{ @here\n{ts('env')}}}\nmake({{}}); @caller",
    "an overridden default": f"function make(env = [{TS_ENTRY}]) {{\n{ts('env')}}}\nmake(load()); @caller",
    "a key is overridden": "const base = { FLAG: a };\nconst env = { ...base,\nFLAG: b }; @here\n" + ts(TS_PAIRS),
    "a key may be overridden": "const env = { FLAG: a, ...load() };\n" + ts(TS_PAIRS),
    "a help text": "const help = `\nFLAG: a flag ${`x`}`;\n" + ts("load(help)"),
    "another service's list": f"const lists = {{ a: [{TS_ENTRY}], b: load() }};\n" + ts("lists.b"),
    "another block": f"{{ const env = [{TS_ENTRY}]; }}\nconst env = load();\n" + ts("env"),
    "a function that is not called": f"const env = load();\nfunction old() {{ env.push({TS_ENTRY}); }}\n" + ts("env"),
    "a branch that never runs": f"const env = load();\nif (false) {{ env.push({TS_ENTRY}); }}\n" + ts("env"),
    "a push that comes too late": f"const env = load();\n{ts('env')}env.push({TS_ENTRY});",
    "a label": ts("load(), dockerLabels: { FLAG: a }"),
    "a function's variable": "const f = new aws.lambda.Function('f', { environment: { FLAG: a } });\n"
    + ts("[...load(), { name: 'F', value: f.arn }]"),
    "another container": ts(f'load() }}, {{ name: "other", environment: [{TS_ENTRY}]'),
    "another value": ts('[{ name: "FLAG", value: "on" }, ...load()]'),
    "two branches": f"const env = on ? [{TS_ENTRY}]\n: [{TS_ENTRY}];\n" + ts("env"),
    "a branch beside an unknown one": ts(f"[...(on ? [{TS_ENTRY}] : load())]"),
    "a filtered map": "const all = { FLAG: x }; @here\n"
    "const env = Object.fromEntries(Object.entries(all).filter(isWanted));\n" + ts(TS_PAIRS),
    "a pattern with a quote": f"const p = /['(]/;\nconst env = [{TS_ENTRY}]; @here\n" + ts("env"),
    "JSON in a template": 'new TaskDefinition("a", { containerDefinitions: pulumi.interpolate`[{ @made\n'
    '"name": "web", "image": "${image}", "environment": [\n{"name": "FLAG"}]}]` }); @here',
    "a recursion": "const f = (x) => [...f(x), ...f(x), ...f(x), ...f(x), ...f(x)];\n" + ts("f(1)"),
    "deep brackets": ts("[" * 5000 + "]" * 5000),
}
PYTHON = {
    "in the call": py('[Args(name="FLAG", value=x)]').replace("@made", "@made @here"),
    "a map above": "env = dict(\nFLAG=flag) @here\n" + py(PY_PAIRS),
    "a key that is set": 'env = {}\nif on:\n  env["FLAG"] = flag @here\n' + py(PY_PAIRS),
    "a sum": f"a = [{PY_ENTRY}] @here\n" + py("load() + a"),
    "a list of names": 'HELP = "optional (FLAG: a flag)"\nNAMES = ["A", "FLAG"] @here\n'
    + py('[{"name": n, "value": os.getenv(n)} for n in NAMES]'),
    "a helper": f"def make(name, env=None):\n  {py('env or []')}make('a', [{PY_ENTRY}])\n"
    f"make('b', @caller\n env=[{PY_ENTRY}]) @here",
    "a component": f"class App:\n def __init__(self, name, args):\n  self.env = args.env\n  {py('self.env')}"
    f"App('a', Args(env=[{PY_ENTRY}]))\nApp('b', @caller\n Args(env=[{PY_ENTRY}])) @here",
    "an apply": f"env = [{PY_ENTRY}] @here\n" + py("Output.all(url, env).apply(lambda a: a[1])"),
    "a name that is used again": f"env = [{PY_ENTRY}]\nenv = [{PY_ENTRY}] @here\n{py('env')}env = [{PY_ENTRY}]",
    "a default is overridden": f"def make(env=[{PY_ENTRY}]):\n  {py('env')}make(load()) @caller",
    "a key may be overridden": 'env = {"FLAG": a}\nenv.update(load())\n' + py(PY_PAIRS),
    "a branch that never runs": f"env = load()\nif False:\n  env.append({PY_ENTRY})\n" + py("env"),
    "another service's list": f"other = [{PY_ENTRY}]\n" + py("load()"),
    "a loop over services": f"for each in [{{'env': [{PY_ENTRY}]}}, {{'env': load()}}]:\n  " + py("each['env']"),
    "a table of stacks": f"table = {{'prod': [{PY_ENTRY}], 'dev': load()}}\n" + py("table[stack]"),
    "a table of known lists": f"table = {{'prod': [{PY_ENTRY}], 'dev': []}} @here\n" + py("table[stack]"),
    "a method that is not called": f"class App:\n def __init__(self):\n  self.env = load()\n  {py('self.env')}"
    f" def old(self):\n  self.env.append({PY_ENTRY})",
    "a syntax error": "def (\n" + py(f"[{PY_ENTRY}]"),
}
CONFIG = "config:\n  shop:other:\n    - name: FLAG\n  shop:env:\n    - name: FLAG"
SEVERAL_FILES = {
    "an export": {
        "a.ts": 'import { list as env } from "@/b";\nimport "./a.test";\n' + ts("env"),
        "src/b.ts": 'export * from "./c.js";',
        "src/c.ts": f"export const other = [{TS_ENTRY}];\nexport const list = [{TS_ENTRY}]; @here",
        "a.test.ts": f"const env = [{TS_ENTRY}];",
    },
    "CommonJS": {
        "a.js": 'const { env } = require("./b");\n' + ts("env"),
        "b/index.js": f"const env = [{TS_ENTRY}]; @here\nmodule.exports = {{ env }};",
    },
    "imported JSON": {"a.ts": 'import env from "./e.json";\n' + ts(TS_PAIRS), "e.json": '{\n"FLAG": null} @here'},
    "a library": {
        "a.ts": 'import { env } from "./node_modules/b";\n' + ts("env"),
        "node_modules/b.js": f"export const env = [{TS_ENTRY}];",
    },
    "a package": {
        "a.py": "from lib import b\n" + py("b.variables()"),
        "lib/b.py": "from .c import *\ndef variables():\n  return ENV",
        "lib/c.py": f"ENV = [{PY_ENTRY}] @here",
    },
    "a data file": {
        "a.py": 'with open(Path(__file__).parent / "e.yaml") as f:\n  env = yaml.safe_load(f)\n' + py(PY_PAIRS),
        "e.yaml": "A: b\nFLAG: @here",
    },
    "a data file that is not used": {"a.py": 'open("e.json")\n' + py("load()"), "e.json": '[{"name": "FLAG"}]'},
    "the config": {"a.ts": ts('new pulumi.Config().requireObject<P[]>("env")'), "Pulumi.dev.yaml": CONFIG + " @here"},
    "the config in Python": {"a.py": py('Config().get_object("env") or []'), "Pulumi.dev.yaml": CONFIG + " @here"},
    "a config that is not read": {"a.py": py("load()"), "Pulumi.dev.yaml": CONFIG},
    "YAML": {
        "Pulumi.yaml": "resources:\n api:\n  properties:\n   containerDefinitions:\n    fn::toJSON:\n"
        "    - name: web\n      environment:\n      - name: FLAG @here"
    },
    "Go": {
        "a.go": 'func main() {\n_, err := ecs.NewTaskDefinition(ctx, "a", &ecs.Args{ @made\n'
        'ContainerDefinitions: pulumi.String(`[{"name": "web", "environment": [\n{"name": "FLAG"}]}]`)}) @here\n}'
    },
}


@pytest.mark.parametrize("case", TYPESCRIPT)
def test_typescript(check, case):
    check({"a.ts": TYPESCRIPT[case]})


@pytest.mark.parametrize("case", PYTHON)
def test_python(check, case):
    check({"a.py": PYTHON[case]})


@pytest.mark.parametrize("case", SEVERAL_FILES)
def test_several_files(check, case):
    check(SEVERAL_FILES[case])


@pytest.mark.parametrize(("file", "pattern"), [("b.ts", "b.ts"), ("dist/a/b.ts", "dist/"), ("lib/b.ts", "b.ts")])
def test_what_git_ignores_is_not_named(check, file, pattern):
    subprocess.run(["git", "init", "--quiet"], check=True)
    program = f'import {{ env }} from "./{file}";\n' + ts("env")
    check({"a.ts": program, file: f"export const env = [{TS_ENTRY}];", ".gitignore": pattern})


def test_a_workspaces_package_is_the_programs_own(check):
    Path("node_modules").mkdir()
    Path("node_modules/shared").symlink_to("../packages/shared")
    Path("loop").symlink_to("loop")
    program = 'import { env } from "shared"; import { more } from "../loop";\n' + ts("[...env, ...more]")
    check({"infra/a.ts": program, "packages/shared/src/index.ts": f"export const env = [{TS_ENTRY}]; @here"})


@pytest.mark.parametrize(
    ("address", "line"),
    [
        (("memory",), 1),
        ((Named("web"), "memory"), 2),
        ((Named("web"), "healthCheck", "timeout"), 3),
        ((Named("web"), "cpus"), 4),
    ],
)
def test_a_field(check, address, line):
    lines = ["make( @made", 'memory="1 GB",', 'container={"memory": 128,', '"health_check": {},', '"cpus": 1})']
    lines[line] += " @here"
    check({"a.py": "\n".join(lines)}, address, web(healthCheck={"command": ["a"]}, cpus=1), memory="1 GB")


SUBNETS = ("networkConfiguration", "subnets")
PY_NET, PY_MAKE = 'net = {"subnets": usual()}\n', "make(network_configuration=net) @made"
TS_NET, TS_MAKE = "let net = { subnets: usual() };\n", "make({ networkConfiguration: net }); @made"
PY_CLASS = (
    f"class A:\n def __init__(self):\n  self.{PY_NET} def make(self):\n  {PY_MAKE.replace('=net', '=self.net')}\n"
)
TS_CLASS = f"class A {{\nnet = {{ subnets: usual() }};\nmake() {{ {TS_MAKE.replace(': net', ': this.net')}\n}}\n"
DEFAULTS = {
    "py: an item, in a method": PY_CLASS + ' def tune(self):\n  self.net["subnets"] = load()',
    "py: a union, in a method": PY_CLASS + " def tune(self):\n  self.net |= load()",
    "py: an update, in a method": PY_CLASS + " def tune(self):\n  self.net.update(subnets=load())",
    "py: a member, in a method": PY_CLASS + " def tune(self):\n  self.net = load()",
    "py: from outside the class": PY_CLASS + 'a = A()\na.net["subnets"] = load()',
    "py: an alias": PY_NET + "alias = net\nalias.update(load())\n" + PY_MAKE,
    "py: a holder": PY_NET + 'all = {"n": net}\nall["n"]["subnets"] = load()\n' + PY_MAKE,
    "py: a parameter": PY_NET + "def tune(n):\n n.update(load())\ntune(net)\n" + PY_MAKE,
    "py: another key": PY_NET.replace("\n", " @here\n") + 'alias = net\nalias["x"] = load()\n' + PY_MAKE,
    "py: another map": PY_NET.replace("\n", " @here\n") + 'other = {}\nother["subnets"] = load()\n' + PY_MAKE,
    "py: more keywords": PY_NET.replace("\n", " @here\n") + PY_MAKE.replace("=net", "=net, **load()"),
    "py: the list that is sent": 'net = {"subnets": ["b", "a"]} @here\n' + PY_MAKE,
    "py: a shorter list": 'net = {"subnets": ["a"]}\n' + PY_MAKE,
    "py: a longer list": 'net = {"subnets": ["a", "b", "c"]}\n' + PY_MAKE,
    "py: other items": 'net = {"subnets": ["a", "c"]}\n' + PY_MAKE,
    "ts: a member, in a method": TS_CLASS + "tune() { this.net.subnets = load(); } }",
    "ts: Object.assign, in a method": TS_CLASS + "tune() { Object.assign(this.net, load()); } }",
    "ts: an alias": TS_NET + "const alias = net;\nalias.subnets = load();\n" + TS_MAKE,
    "ts: an outer variable": TS_NET + "function tune() { net = load(); }\ntune();\n" + TS_MAKE,
    "ts: a later spread": TS_NET + TS_MAKE.replace(": net", ": net, ...load()"),
    "ts: an earlier spread": TS_NET.replace("\n", " @here\n") + TS_MAKE.replace("({", "({ ...load(),"),
}


@pytest.mark.parametrize("case", DEFAULTS)
def test_a_default_that_may_be_overwritten_is_not_named(check, case):
    check({f"a.{case[:2]}": DEFAULTS[case]}, SUBNETS, networkConfiguration={"subnets": ["a", "b"]})


def test_a_variable_that_an_alias_overwrites_is_not_named(check):
    check({"a.py": 'env = {"FLAG": a}\nalias = env\nalias["FLAG"] = b\n' + py(PY_PAIRS)})


def test_the_truth_programs_default_subnets_are_not_named(check):
    program = (ROOT / "scripts" / "truth" / "program.py").read_text(encoding="utf-8")
    program, count = re.subn(r'(make\("aws:ecs/service:Service".*)', r"\1 @made", program)
    assert count == 1
    subnets = [f"subnet-{each}" for each in "fedcba"]
    check({"a.py": program}, SUBNETS, networkConfiguration={"subnets": subnets})


@pytest.mark.parametrize(("timeout", "mark"), [(5, " @here"), (9, "")])
def test_a_map_is_named_only_if_its_content_is_sent(check, timeout, mark):
    program = f"make({{ container: {{ @made\nhealthCheck: {{ timeout: {timeout} }} }} }});{mark}"
    check({"a.ts": program}, (Named("web"), "healthCheck"), web(healthCheck={"timeout": 5}))
