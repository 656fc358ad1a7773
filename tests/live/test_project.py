"""What `why` refuses to pass on, and how it reads the project."""

import pytest

from policies.live.project import config_file_in, refusal, setting_of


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


@pytest.mark.parametrize(
    ("text", "runtime"),
    [
        (b"\xef\xbb\xbfruntime: python\r\nname: shop\r\n", "python"),
        ("runtime: nodejs\n".encode("utf-16"), "nodejs"),
        (b"'runtime': 'python'", "python"),
        (b"  name: shop\n  runtime:\n    options: {typescript: false}\n    name: nodejs\n", "nodejs"),
        (b"description: |\n  runtime: python\nruntime: go # not nodejs\n", "go"),
        (b"runtime: [", None),
        (b"", None),
    ],
)
def test_the_runtime(tmp_path, text, runtime):
    (tmp_path / "Pulumi.yaml").write_bytes(text)
    assert setting_of(tmp_path / "Pulumi.yaml", "runtime") == runtime


@pytest.mark.parametrize(
    ("arguments", "file"), [("--config-file a --diff --config-file=b=c", "b=c"), ("-m a=--config-file -r", None)]
)
def test_the_config_file(arguments, file):
    assert config_file_in(arguments.split()) == file
