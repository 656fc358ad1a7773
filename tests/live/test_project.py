"""What `why` refuses to pass on, and what it puts back."""

import pytest

from policies.live.project import refusal, stack_configs_kept


@pytest.mark.parametrize(
    "arguments",
    ["--save-plan p", "--save-plan=p", "-c a=b", "-ca=b", "-rj", "--json=false", "-v=9", "--show-secrets", "--stack x"],
)
def test_what_writes_or_takes_the_output_is_refused(cli, arguments):
    run = cli("why", "--", "--diff", *arguments.split())
    assert (run.code, "cannot be passed on" in run.err) == (2, True)


@pytest.mark.parametrize(
    "arguments", ["--config-file a.yaml", "-t urn", "-mcheck", "-p4", "-r", "--policy-pack-config=c"]
)
def test_what_only_looks_like_that_is_passed_on(arguments):
    assert refusal(arguments.split()) is None


def test_a_file_is_no_argument(cli):
    assert "`why` takes no file" in cli("why", "preview.json").err


def test_only_pulumis_own_addition_to_a_stacks_config_is_undone(tmp_path):
    salt, config = "encryptionsalt: v1:abc\n", "config:\n  a: 1\n"
    for name in ("salted", "edited"):
        (tmp_path / f"Pulumi.{name}.yaml").write_text(config, encoding="utf-8")
    with stack_configs_kept(tmp_path):
        for name, text in {"new": salt, "salted": salt + config, "edited": config + "  b: 2\n", "mine": config}.items():
            (tmp_path / f"Pulumi.{name}.yaml").write_text(text, encoding="utf-8")
    left = {file.name.split(".")[1]: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}
    assert left == {"salted": config, "edited": config + "  b: 2\n", "mine": config}
