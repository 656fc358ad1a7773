"""What must hold for any input. It runs in an environment that has atheris."""

import gzip
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from random import Random

import atheris

with atheris.instrument_imports(include=["policies"]):
    import policies.cli.output.markdown  # noqa: F401 - the command line imports these late
    from policies.cli.main import main
    from policies.compare.resources import compare_resources
    from policies.compare.wording import stored_against_sent
    from policies.jsontext.placeholders import as_json
    from policies.model import TASK_DEFINITION, Resource
    from policies.model.addresses import container_and_path
    from policies.provider.versions import Version
    from policies.runner.config import parse_config
    from policies.runner.result import describe_all
    from policies.runner.run import remediate, run_rules

from .inputs import mutated

TARGET = sys.argv.pop(1)
VERSIONS = (None, Version(6, 18, 0), Version(6, 49, 1))
DEFAULTS, REMEDIATE = parse_config({}), parse_config({"all": "remediate"})
COMMANDS = (
    *("check --show-values", "check --format=github", "check --format=summary", "check --format=markdown"),
    *("explain --full", "explain --format=json --show-values", "explain --format=github", "baseline"),
)


def fail(warning: str) -> None:
    raise AssertionError(warning)


def task(text: str, version: Version | None) -> Resource:
    inputs = {"containerDefinitions": text, "networkMode": "awsvpc", "requiresCompatibilities": ["FARGATE"]}
    return Resource(TASK_DEFINITION, "api", "api", inputs, provider_version=version)


def is_safe_to_print(text: str) -> bool:
    return text.replace("\n", "").isprintable()


def reader(data: bytes) -> None:
    """No rule raises, messages are printable, and a remediation is readable and final."""
    for version in VERSIONS:
        resource = task(data.decode(errors="surrogateescape"), version)
        for result in run_rules([resource], DEFAULTS, fail):
            assert is_safe_to_print(describe_all(result.findings))
        once = remediate(resource, REMEDIATE, fail)
        assert once is resource or not once.decoded.unreadable
        assert remediate(once, REMEDIATE, fail) is once


def comparison(data: bytes) -> None:
    """It is symmetric, and white space is no difference."""
    try:
        old, new = json.loads(data)
    except (ValueError, TypeError, RecursionError):
        return
    for version in VERSIONS:
        left, right = task(json.dumps(old), version), task(json.dumps(new), version)
        forward = compare_resources(left, right).differences
        assert len(forward) == len(compare_resources(right, left).differences)
        assert not compare_resources(left, task(json.dumps(old, indent=1), version)).differences
        for each in forward:
            assert is_safe_to_print(stored_against_sent(each, container_and_path(each.address)[1]))


def commands(data: bytes) -> None:
    """Any file gets an exit code and printable output, and no rule fails on it."""
    for command in COMMANDS:
        sys.stdin, output = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"), io.StringIO()
        with redirect_stdout(output), redirect_stderr(output):
            assert main([*command.split(), "-"]) in (0, 1, 2)
        assert is_safe_to_print(output.getvalue())
        assert "This is a fault in ecs-diff-guard" not in output.getvalue(), output.getvalue()


def files(data: bytes) -> None:
    """The same for templates and other text, gzipped now and then. Making a template JSON moves nothing."""
    text = data.decode(errors="replace")
    assert len(as_json(text)) == len(text)
    commands(gzip.compress(data) if len(data) % 16 == 0 else data)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    rng = Random(seed)
    try:
        if rng.random() < (0.2 if TARGET == "files" else 0.7):
            return json.dumps(mutated(json.loads(data), rng)).replace("Infinity", "1e400").encode()[:max_size]
    except (ValueError, RecursionError):
        pass
    return bytes(atheris.Mutate(data, max_size))


if __name__ == "__main__":
    target = {"reader": reader, "comparison": comparison, "commands": commands, "files": files}[TARGET]
    atheris.Setup(sys.argv, target, custom_mutator=mutate)
    atheris.Fuzz()
