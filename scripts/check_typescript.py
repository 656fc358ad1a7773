"""`make typescript`: lints, builds and tests the npm package, and type-checks the docs' TypeScript. It needs npm."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from standin.stack import Stack
from standin.tools import ROOT, TOOLS

from .bootstrap import STAMP, ensure

PACKAGE = ROOT / "typescript"
BUILD = PACKAGE / "build"
HOOK = ROOT / "policies" / "live" / "hook" / "node"
_GENERATED = "// Generated from typescript/src by `make generate`. Do not edit.\n"
PAGES = ("library.md", "recipes.md", "unit-tests.md")
OPTIONS = {"strict": True, "noEmit": True, "skipLibCheck": True, "target": "es2022", "module": "node16"}


def run(program: str, *args: str | Path, env: dict[str, str] | None = None) -> None:
    command = [shutil.which(program) or sys.exit("Put Node.js 20.19 or later on PATH, with npm."), *args]
    if subprocess.run(command, cwd=PACKAGE, env=env, check=False).returncode:
        sys.exit(f"This command failed in typescript/: {program} {' '.join(map(str, args))}")


def check_snippets() -> None:
    """Type-checks each piece of TypeScript in the manual as a whole file, with its own imports."""
    pages = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in PAGES)
    snippets = re.findall(r"(?ms)^```ts\n(.*?)^```", pages) or sys.exit("The docs hold no TypeScript.")
    (BUILD / "docs").mkdir(parents=True)
    for number, code in enumerate(snippets, 1):
        (BUILD / "docs" / f"snippet{number}.ts").write_text(code, encoding="utf-8")
    (BUILD / "docs" / "tsconfig.json").write_text(json.dumps({"compilerOptions": OPTIONS}), encoding="utf-8")
    run("npx", "tsc", "--project", BUILD / "docs")
    print(f"{len(snippets)} snippets of the docs type-check.", flush=True)


def compiled_hook() -> dict[Path, str]:
    """The hook is committed as JavaScript, so that installing the wheel from a git URL needs no Node.js."""
    run("npx", "tsc", "--project", "src/hook")
    files = {HOOK / "package.json": '{"type": "commonjs"}\n'}  # whatever a folder above the wheel says
    for file in (BUILD / "hook").rglob("*.js"):
        files[HOOK / file.relative_to(BUILD / "hook")] = _GENERATED + file.read_text(encoding="utf-8")
    return files


def install_tools() -> None:
    """`NODE_SDK`, such as `latest`, takes the place of the pinned version of @pulumi/pulumi."""
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--cache", str(TOOLS / "npm-cache")]
    modules, lock = PACKAGE / "node_modules", ["typescript/package-lock.json"]
    ensure("the TypeScript tools", modules, lock, lambda: run("npm", "ci", *options))
    if version := os.environ.get("NODE_SDK"):
        (modules / STAMP).unlink()  # so that the next run goes back to the lock file
        run("npm", "install", "--no-save", *options, f"@pulumi/pulumi@{version}")
    shutil.rmtree(BUILD, ignore_errors=True)


def generate() -> None:
    install_tools()
    shutil.rmtree(HOOK, ignore_errors=True)
    for file, text in compiled_hook().items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="\n")


def main() -> None:
    install_tools()
    if compiled_hook() != {file: file.read_text(encoding="utf-8") for file in HOOK.rglob("*") if file.is_file()}:
        sys.exit("policies/live/hook/node is out of date. Run `make generate`.")
    run("npm", "run", "--silent", "lint")
    run("npm", "run", "--silent", "build")
    check_snippets()
    run("npx", "tsc", "--project", "test/types")
    run("npx", "tsc", "--project", "test")
    with tempfile.TemporaryDirectory() as folder:
        run(
            "node", "--test", "--test-reporter=spec", *sorted(BUILD.glob("test/*.test.js")), env=Stack(Path(folder)).env
        )


if __name__ == "__main__":
    generate() if sys.argv[1:] == ["generate"] else main()
