"""`make demo`: the real Pulumi CLI runs the pack against real `pulumi_aws` programs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from standin.stack import Run, Stack
from standin.tools import ROOT

FAULTS = {"env-value-missing", "env-name-duplicate", "health-check-defaults"}
PASSWORD = "made-up-for-the-demo"


def preview(stack: Stack, title: str, example: str) -> Run:
    print(f"\n=== {title}: examples/{example}\n\n$ pulumi preview --policy-pack ecs-diff-guard", flush=True)
    stack.load_example(example)
    run = stack.preview()
    print(tidy(run.display, stack), flush=True)
    return run


def tidy(display: str, stack: Stack) -> str:
    """The pack's path depends on where the clone is."""
    return display.replace(os.path.relpath(ROOT, stack.project), "ecs-diff-guard").replace(str(ROOT), "ecs-diff-guard")


def expect(outcome: bool, description: str) -> None:
    if not outcome:
        sys.exit(f"The demo went wrong: {description}.")


def explain_noisy_diff(stack: Stack) -> None:
    print("=== 4. A stack deployed without the pack, and left unchanged: examples/noisy\n", flush=True)
    stack.load_example("noisy")
    expect(stack.up(pack=None).exit_code == 0, "the deployment should succeed")
    print("$ pulumi preview --json | ecs-diff-guard explain -", flush=True)
    command = [sys.executable, "-m", "policies", "explain", "-"]
    done = subprocess.run(
        command, input=stack.output("preview", "--json").encode(), stdout=subprocess.PIPE, check=False
    )
    print(said := done.stdout.decode(), end="")
    expect(done.returncode == 1 and "(reason 1)\n" in said, "`explain` should find one cause")


def ask_why(stack: Stack) -> None:
    print("\n=== 5. A deployed stack with a secret, after an edit of `desired_count`: examples/redeploys\n", flush=True)
    stack.load_example("redeploys")
    stack.set_secret("dbPassword", PASSWORD)
    expect(stack.up(pack=None).exit_code == 0, "the deployment should succeed")
    stack.write_program((stack.project / "__main__.py").read_text(encoding="utf-8").replace("count=2", "count=3"))
    print("$ ecs-diff-guard why", flush=True)
    done = stack.guard("why")
    print(said := done.stdout + done.stderr, end="")
    is_right = "(reason 2); `desiredCount` 2 -> 3" in said and PASSWORD not in said
    expect(done.returncode == 1 and is_right, "`why` should find two roots and an edit, and keep the secret")


def main() -> None:
    print("The Pulumi CLI and the pulumi_aws SDK are real. The providers are stand-ins, so nothing reaches AWS.")
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder, "faulty"))
        faulty = preview(stack, "1. A program with three faults", "faulty")
        fired = {violation.policy for violation in faulty.violations}
        expect(faulty.exit_code != 0 and fired == FAULTS, "the first preview should fail on three policies")
        fixed = preview(stack, "2. The same program, fixed", "fixed")
        expect(fixed.exit_code == 0 and not fixed.violations, "the second preview should pass with no finding")
        built = preview(stack, "3. A fault beside an image that is not built yet", "built-image")
        caught = [violation.policy for violation in built.violations] == ["env-value-missing"]
        expect(built.exit_code != 0 and caught, "the third preview should fail, although the image is unknown")
        explain_noisy_diff(Stack(Path(folder, "noisy")))
        ask_why(Stack(Path(folder, "redeploys")))


if __name__ == "__main__":
    main()
