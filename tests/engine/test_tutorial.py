"""The files and commands of docs/tutorial.md, as they are printed, on the stand-ins."""

import pytest

from scripts.tutorial import PAGE, has_pulumi_of_page, prepare_stack, replay


@pytest.mark.nodejs
def test_the_tutorial_goes_as_the_page_says(tmp_path):
    stack, steps = prepare_stack(tmp_path), []
    page = PAGE.read_text(encoding="utf-8")
    replayed = replay(stack, page, steps.append)  # raises if a command has another outcome than the page gives

    plain, unchecked, blocked = (step for step in steps if step.startswith("$ pulumi preview"))
    before_fix, after_fix, comment = (step for step in steps if step.startswith("$ ecs-diff-guard why"))
    assert "replace" in plain
    assert "not checked" in unchecked
    assert "env-value-missing" in blocked
    assert "LOG_LEVEL" in before_fix
    assert "LOG_LEVEL" not in after_fix
    assert "SENTRY" in comment
    if has_pulumi_of_page(stack):
        assert replayed == page, "docs/tutorial.md is stale. Run `python -m scripts.tutorial --write`."


def test_the_python_program_has_the_same_finding_and_the_same_fix(stack):
    stack.load_example("tutorial/python")
    assert [violation.policy for violation in stack.preview().violations] == ["env-value-missing"]

    program = (stack.project / "__main__.py").read_text(encoding="utf-8")
    stack.write_program(program.replace('config.get("logLevel")', 'config.get("logLevel", "info")'))
    fixed = stack.preview()
    assert (fixed.exit_code, fixed.violations) == (0, []), fixed.display
