"""Deploys the services, asks `why` about their next version, and then really deploys that twice."""

import json
import os
import random
import re
import time
from dataclasses import asdict
from pathlib import Path

from standin.account import ARN, Account, Values
from standin.stack import Stack

from .recording import Recording, Running
from .services import Family, Mode, Service, draw

# A self-managed backend otherwise writes the whole state after each step.
_ONE_CHECKPOINT = {"PULUMI_EXPERIMENTAL": "true", "PULUMI_SKIP_CHECKPOINTS": "true"}


def record(folder: Path, seed: str, size: int, mode: Mode, family: Family = "basic") -> Recording:
    """Draws a stack of `size` services in `folder`, and takes it through all the steps."""
    stack = Stack(folder)
    account = Account(stack.folder)
    cli_version = tuple(map(int, re.findall(r"\d+", stack.output("version"))[:2]))
    services = draw(random.Random(seed), size, mode, family, cli_version)
    program = Path(__file__).with_name("program.py").read_text(encoding="utf-8")
    stack.write_program(program)
    stack.write_program(json.dumps(list(map(asdict, services))), "services.json")
    stack.env["STANDIN_RANDOM_NAMES"] = "1"
    stack.initialise()
    refresh = ["--refresh"] if mode == "refresh" else []
    containers: dict[str, list[Values]] = {}

    def deploy(step: str, *arguments: str) -> list[Values]:
        """Runs `pulumi up`, and returns what ECS did."""
        usual = stack.env
        stack.env = usual | {"STEP": step} | _ONE_CHECKPOINT
        stack.output("up", "--yes", "--skip-preview", *arguments)
        stack.env = usual | {"STEP": step}
        return account.take_journal()

    def read_revisions() -> dict[str, str]:
        """Returns the revision that each service runs, and keeps its containers before it is deregistered."""
        running = {each.name: account.running(each.name) for each in services}
        for arn in filter(None, running.values()):
            if task := account.revision(arn):
                containers[task["arn"]] = json.loads(task["containerDefinitions"])
        return running

    for service in services:
        if service.place == "import":
            _create_outside(account, service.name)
    journals = {"first": deploy("first")}
    if any(each.place == "tasks that fail" for each in services):
        read_revisions()
        journals["first"] += deploy("broken")
    for service in services:
        _change_outside(account, service)
    journals["outside"] = account.take_journal()
    if mode == "saved refresh":
        time.sleep(1)  # the history has whole seconds
        stack.output("refresh", "--yes", "--skip-preview")

    stack.env["STEP"] = "next"
    before = read_revisions()
    options = [*refresh, *_write_config(stack, services)]
    plain_answer = _ask_why(stack, *options)
    replayed_answer = _ask_why(stack, *options, "--replay")
    callbacks = stack.folder / "callbacks"
    callbacks.touch()
    callbacks_that_ran = sorted(set(callbacks.read_text(encoding="utf-8").split()))

    journals["next"] = deploy("next", *refresh)
    after = read_revisions()
    journals["after"] = deploy("next", *refresh)
    return Recording(
        mode=mode,
        family=family,
        services=services,
        program=program.splitlines(),
        plain_answer=plain_answer,
        replayed_answer=replayed_answer,
        callbacks_that_ran=callbacks_that_ran,
        journals=journals,
        running={name: Running(before[name], after[name]) for name in before},
        containers=containers,
    )


def _write_config(stack: Stack, services: list[Service]) -> list[str]:
    """Writes the services' exemptions to a file, and returns the options that give it to `why`."""
    exemptions = [{"resource": each.exempted_resource, "reason": each.name} for each in services if each.exempt]
    if not exemptions:
        return []
    file = stack.folder / "exemptions.json"
    file.write_text(json.dumps({"changing-values": {"exempt": exemptions}}), encoding="utf-8")
    return ["--config", str(file)]


def _ask_why(stack: Stack, *options: str) -> Values:
    """Returns the JSON of `why`. The variable TRUTH_COMMAND may name another release's command."""
    done = stack.guard("why", "--format=json", *options, command=os.environ.get("TRUTH_COMMAND", "").split())
    answer: Values = json.loads(done.stdout or "{}")
    if answer.get("errors") != [] or "hunter2" in done.stdout:
        raise RuntimeError(f"`why` failed, or printed the secret:\n{answer.get('errors')}\n{done.stderr}")
    return answer


def _create_outside(account: Account, name: str) -> None:
    """Makes a service that the program can import."""
    arn = f"{ARN}task-definition/{name}:1"
    account.run(name, arn)
    network = {"subnets": ["subnet-a"]}
    account.set_outside(name, {"name": name, "taskDefinition": arn, "desiredCount": 1, "networkConfiguration": network})


def _change_outside(account: Account, service: Service) -> None:
    name = service.name
    if service.place == "import":
        account.forget_outside(name)
    if service.place == "image context":
        account.set_outside(f"{name}/", {"hash": "2"})
    match service.outside:
        case "log group deleted":
            account.set_outside(f"{name}-up", None)
        case "service deleted":
            account.set_outside(name, None)
        case "tag added":
            account.set_outside(name, {"tags": {"owner": "console"}, "tagsAll": {"owner": "console"}})
        case "CI deployed" | "CI tracked":
            account.deploy_from_outside(name, name, "app:from-ci")
