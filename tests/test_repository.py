"""Generated files, dependencies and the direction of imports."""

import ast
import re

import jsonschema
import pytest

from policies import __version__
from policies.ecs.shapes import SCHEMA
from policies.model.resource_types import TYPES
from policies.rules import RULES
from scripts import generate_cases, generate_docs, generate_schema, generate_shapes

from .helpers import ROOT, web

WAYS_IN = ["pack", "cli", "program", "testing"]
BELOW = [
    "live",
    "policy_pages",
    "diagnosis",
    "readers",
    "runner",
    "rules",
    "rulekit",
    "compare",
    "model",
    "filling",
    "provider",
    "ecs",
    "jsontext",
    "crash",
]


def may_import(layer):
    """Itself, and what stands below it. A way in imports no other."""
    if layer in BELOW:
        return BELOW[BELOW.index(layer) :]
    return {"__init__": [], "__main__": ["cli"], **{way: [way, *BELOW] for way in WAYS_IN}}[layer]


def imports(path):
    """Absolute names, with relative imports resolved."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, False) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name])), bool(node.level)


@pytest.mark.parametrize("script", [generate_schema, generate_shapes, generate_cases, generate_docs])
def test_generated_file_is_current(script):
    assert script.TARGET.read_text(encoding="utf-8") == script.render(), "run `make generate`"


def test_the_schema_stands_alone():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert validator.is_valid([web()])
    assert not validator.is_valid([web(linuxParameters={"tmpfs": [{"containerPath": "/t", "size": -1}]})])


def test_the_pack_needs_three_packages():
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert [re.match(r"[\w-]+", line)[0] for line in lines] == ["pulumi", "pulumi-policy", "jsonschema"]


def test_imports_run_one_way():
    for path in (ROOT / "policies").rglob("*.py"):
        layer = path.relative_to(ROOT / "policies").parts[0].removesuffix(".py")
        for name, relative in imports(path):
            top, _, rest = name.partition(".")
            if top == "policies":
                assert relative, f"{path} must import {name} relatively"
                assert rest.partition(".")[0] in [*may_import(layer), "__version__"], f"{path} imports {name}"
            if top.startswith("pulumi"):
                assert layer in ("pack", "program", "testing", "filling") or "hook" in path.parts, (
                    f"{path} imports {name}"
                )


def test_every_file_in_the_catalogues_folder_is_a_rule_of_the_catalogue():
    files = {path.stem for path in (ROOT / "policies" / "rules").iterdir() if not path.name.startswith("__")}
    assert files == {rule.name.replace("-", "_") for rule in RULES}


def test_the_table_of_types_claims_no_reader_that_does_not_exist():
    read = {token for rule in RULES for token in rule.types | rule.reads}
    assert {token for token, row in TYPES.items() if "rules" in row.read_by} == read


def test_the_stand_ins_do_not_import_the_product():
    names = {name.partition(".")[0] for path in (ROOT / "standin").rglob("*.py") for name, _ in imports(path)}
    assert "grpc" in names
    assert not names & {"policies", "ecs_diff_guard"}


@pytest.mark.parametrize(
    "file", ["pyproject.toml", "PulumiPolicy.yaml", "typescript/package.json", "typescript/package-lock.json"]
)
def test_the_version_is_the_same_everywhere(file):
    text = (ROOT / file).read_text(encoding="utf-8")
    assert re.search(r"(?m)^\W*version\W+([\w.]+)", text)[1] == __version__


def test_the_package_and_the_pack_ask_for_the_same_versions():
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    _, *shared = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in shared if f'"{line}"' not in project] == []


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_each_link_of_the_manual_leads_somewhere(page):
    def leads_somewhere(file, anchor):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else ()
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        return target.exists() and anchor in ("", *anchors)

    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_only_one_package_starts_a_process():
    users = {path for path in (ROOT / "policies").rglob("*.py") for name, _ in imports(path) if name == "subprocess"}
    assert users == {ROOT / "policies" / "live" / "process.py"}


@pytest.mark.parametrize("layer", ["rules", "rulekit", "compare", "diagnosis"])
def test_a_message_quotes_the_users_text_and_does_not_escape_it_itself(layer):
    """What `printable` has put into a message can no longer be told from our own words, and so cannot be hidden."""
    files = (ROOT / "policies" / layer).rglob("*.py")
    assert [path.name for path in files if "printable" in path.read_text(encoding="utf-8")] == []
