"""`make tutorial`: replays docs/tutorial.md on the stand-ins. With `--write`, it puts the real output into the page.

The page is the script. Three kinds of its fenced blocks are steps:

- A block after `<!-- file: NAME -->` shows that file of the example, which is copied into the project.
- A `diff` block edits index.ts.
- A `console` block holds commands, each after `$ `. They must succeed, unless `<!-- fails -->` comes before the block.
"""

import argparse
import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from standin.stack import Stack
from standin.tools import ROOT

PAGE = ROOT / "docs" / "tutorial.md"
EXAMPLE = ROOT / "examples" / "tutorial" / "typescript"
PACKAGE = ROOT / "typescript"
PAGE_PULUMI_VERSION = "3.125.0"  # other versions of the CLI word their display differently

_BLOCK = re.compile(
    r"^(?P<marker><!-- (?:file: (?P<file>\S+)|(?P<fails>fails)) -->\n)?"
    r"(?P<fence>`{3,})(?P<language>\w+)\n(?P<body>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
_RESOURCE_ROW = re.compile(r" (?P<sign>[-+~ ]{2}) (?P<resource>[\w-]+:\S+ \S+) (?P<status>.*)")
_FINAL_STATUS = re.compile(r"(create|update|replace|delete)d?\b(?! (replacement|original))")
_PROGRESS_OR_TIME = re.compile(r"@ |\.+$|Loading policy packs|Duration: | +(Start at|Duration) ")
# Pulumi warns that the stand-in for its Node.js language host is on PATH. A user's CLI has the real one.
_LANGUAGE_HOST_WARNING = re.compile(r".*warning: using pulumi-language-nodejs from \$PATH.*\n")
_EMPTY_DIAGNOSTICS = re.compile(r"Diagnostics:\n  pulumi:pulumi:Stack \S+\n(?!    )")


class ReplayError(Exception):
    """A step of the page did not go as the page says."""


def prepare_stack(folder: Path) -> Stack:
    """Makes what the page's install steps make, from the clone's own packages, so that the replay runs offline."""
    if not (npm := shutil.which("npm")):
        raise ReplayError("the program is in TypeScript, so it needs Node.js 20 or later, with npm.")
    if not (PACKAGE / "node_modules").exists() or not (PACKAGE / "dist").exists():
        subprocess.run([npm, "ci"], cwd=PACKAGE, check=True)
    stack = Stack(folder)
    stack.use_nodejs()
    stack.env |= {"NO_COLOR": "1", "npm_config_offline": "true", "npm_config_update_notifier": "false"}
    stack.env.pop("GITHUB_ACTIONS", None)  # with it, the tools print more than they do in a terminal
    (stack.folder / "ecs-diff-guard").symlink_to(ROOT)

    # The package is added to a folder of links, which leaves the clone's node_modules as it is.
    modules = stack.project / "node_modules"
    modules.unlink()
    shutil.copytree(PACKAGE / "dist", modules / "ecs-diff-guard" / "dist")
    shutil.copy(PACKAGE / "package.json", modules / "ecs-diff-guard")
    for module in (PACKAGE / "node_modules").iterdir():
        if module.name == ".bin" or not module.name.startswith("."):
            (modules / module.name).symlink_to(module)
    return stack


def copy_file(stack: Stack, name: str) -> str:
    """Copies a file of the example into the project, and returns its text."""
    text = (EXAMPLE / name).read_text(encoding="utf-8")
    (stack.project / name).parent.mkdir(exist_ok=True)
    stack.write_program(text, name)
    return text


def edit_program(stack: Stack, diff: str) -> None:
    """Applies a diff of one hunk to index.ts."""
    lines = diff.splitlines()
    old = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
    new = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-"))
    program = (stack.project / "index.ts").read_text(encoding="utf-8")
    if program.count(old) != 1:
        raise ReplayError(f"this edit does not fit exactly one place in index.ts:\n{diff}")
    stack.write_program(program.replace(old, new), "index.ts")


def run_command(stack: Stack, command: str, should_fail: bool) -> str:
    """Runs a command in a shell, as it is printed, and returns its tidied output."""
    done = subprocess.run(
        command,
        shell=True,
        cwd=stack.project,
        env=stack.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=500,
        check=False,
    )
    if bool(done.returncode) != should_fail:
        raise ReplayError(f"`{command}` ended with the unexpected exit code {done.returncode}:\n{done.stdout}")
    output = done.stdout.replace(os.path.relpath(ROOT, stack.project), "../ecs-diff-guard")
    return tidy(output.replace(str(stack.project), "/path/to/shop"))


def tidy(output: str) -> str:
    """Removes what differs from run to run: times, progress lines, and the order of Pulumi's rows."""
    output = _EMPTY_DIAGNOSTICS.sub("", _LANGUAGE_HOST_WARNING.sub("", output))
    lines = [line for line in output.splitlines() if not _PROGRESS_OR_TIME.match(line)]
    kept: list[str] = []
    for are_rows, group in itertools.groupby(lines, key=lambda line: bool(_RESOURCE_ROW.match(line))):
        if are_rows:
            kept += [*final_rows(list(group)), ""]
        else:
            kept += [re.sub(r" \d+ms$", "", line).rstrip() for line in group]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip("\n")
    return f"{text}\n" if text else ""


def final_rows(lines: list[str]) -> list[str]:
    """Keeps one of Pulumi's rows for each resource that changes, sorted by the resource.

    Components are left out, because Pulumi prints their last row in some runs only.
    """
    rows = {}
    for row in filter(None, map(_RESOURCE_ROW.match, lines)):
        is_component = row["resource"].startswith(("awsx:", "pulumi:"))
        if not is_component and (status := _FINAL_STATUS.match(row["status"])):
            rows[row["resource"], status[0]] = f" {row['sign']} {row['resource']} {status[0]}"
    return [rows[key] for key in sorted(rows)]


def replay(stack: Stack, page: str, show: Callable[[str], object]) -> str:
    """Takes each step of the page, and returns the page with the files and the output of this run."""

    def take_step(block: re.Match[str]) -> str:
        body = block["body"]
        if block["file"]:
            body = copy_file(stack, block["file"])
            show(f"# Write {block['file']}:\n{body}")
        elif block["language"] == "diff":
            edit_program(stack, body)
            show(f"# Edit index.ts:\n{body}")
        elif block["language"] == "console":
            transcripts = []
            for command in re.findall(r"^\$ (.*)", body, re.MULTILINE):
                transcripts.append(f"$ {command}\n{run_command(stack, command, bool(block['fails']))}")
                show(transcripts[-1])
            body = "".join(transcripts)
        return f"{block['marker'] or ''}{block['fence']}{block['language']}\n{body}{block['fence']}"

    return _BLOCK.sub(take_step, page)


def has_pulumi_of_page(stack: Stack) -> bool:
    """Whether the Pulumi CLI is the version whose display the page shows."""
    return stack.output("version").strip().removeprefix("v") == PAGE_PULUMI_VERSION


def main() -> None:
    parser = argparse.ArgumentParser(description="Replays docs/tutorial.md on the stand-ins.")
    parser.add_argument("--write", action="store_true", help="put the output into the page")
    writes = parser.parse_args().write
    print("The Pulumi CLI and the SDKs are real. The providers are stand-ins, so nothing reaches AWS.\n", flush=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            stack = prepare_stack(Path(folder))
            if writes and not has_pulumi_of_page(stack):
                print(f"{PAGE.name} is left as it is: it shows the output of Pulumi {PAGE_PULUMI_VERSION}.")
                return
            page = replay(stack, PAGE.read_text(encoding="utf-8"), lambda step: print(step, flush=True))
    except ReplayError as error:
        sys.exit(f"The tutorial stopped: {error}")
    if writes:
        PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
