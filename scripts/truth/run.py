"""Deploys the services, asks `why` about their next version, and then really deploys that twice."""

import json
import os
import random
import re
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from standin.account import ARN, Account, Values
from standin.stack import Stack

from .services import Mode, Service, draw

# A self-managed backend otherwise writes the whole state after each step.
_ONE_CHECKPOINT = {"PULUMI_EXPERIMENTAL": "true", "PULUMI_SKIP_CHECKPOINTS": "true"}


@dataclass(frozen=True)
class Recording:
    mode: Mode
    services: list[Service]
    answers: dict[bool, Any]  # the JSON of `why`, without and with `--replay`
    callbacks_that_ran: set[str]  # on real values, in a preview; by service
    journals: dict[
        str, list[Values]
    ]  # of the `first` deployments, of the `outside`, and of the `next` and the one `after`
    running: dict[str, tuple[str, str]]  # by service, its revision before and after the next deployment
    containers: dict[str, list[Values]]  # of those revisions


def record(folder: Path, seed: str, size: int, mode: Mode) -> Recording:
    stack, chance = Stack(folder), random.Random(seed)
    account, cli = Account(stack.folder), tuple(map(int, re.findall(r"\d+", stack.output("version"))[:2]))
    services = draw(chance, size, mode, cli)
    stack.write_program(Path(__file__).with_name("program.py").read_text(encoding="utf-8"))
    stack.write_program(json.dumps(list(map(asdict, services))), "services.json")
    stack.env["STANDIN_RANDOM_NAMES"] = "1"
    stack.initialise()
    options = ["--refresh"] if mode == "refresh" else []

    def deploy(step: str, *arguments: str) -> list[Values]:
        plain, stack.env = stack.env | {"STEP": step}, stack.env | {"STEP": step} | _ONE_CHECKPOINT
        stack.output("up", "--yes", "--skip-preview", *arguments)
        stack.env = plain
        return account.take_journal()

    def revisions() -> dict[str, str]:
        running = {each.name: account.running(each.name) for each in services}
        found = filter(None, map(account.revision, filter(None, running.values())))
        containers.update({task["arn"]: json.loads(task["containerDefinitions"]) for task in found})
        return running

    containers: dict[str, list[Values]] = {}
    for each in (each for each in services if each.place == "import"):
        _exists_already(account, each.name)
    journals = {"first": deploy("first")}
    if any(each.place == "tasks that fail" for each in services):
        revisions()
        journals["first"] += deploy("broken")
    for each in services:
        _change_outside(account, each)
    journals["outside"] = account.take_journal()
    if mode == "saved refresh":
        time.sleep(1)  # the history has whole seconds
        stack.output("refresh", "--yes", "--skip-preview")

    stack.env["STEP"], before = "next", revisions()
    answers = {replay: _ask(stack, *options, *["--replay"] * replay) for replay in (False, True)}
    (callbacks := stack.folder / "callbacks").touch()
    ran = set(callbacks.read_text(encoding="utf-8").split())
    journals["next"], after = deploy("next", *options), revisions()
    journals["after"] = deploy("next", *options)
    return Recording(
        mode, services, answers, ran, journals, {name: (before[name], after[name]) for name in before}, containers
    )


def _ask(stack: Stack, *options: str) -> Any:
    """TRUTH_COMMAND may name another release's command."""
    done = stack.guard("why", "--format=json", *options, command=os.environ.get("TRUTH_COMMAND", "").split())
    answer = json.loads(done.stdout or "{}")
    if answer.get("errors") != [] or "hunter2" in done.stdout:
        raise RuntimeError(f"`why` failed, or printed the secret:\n{answer.get('errors')}\n{done.stderr}")
    return answer


def _exists_already(account: Account, name: str) -> None:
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
