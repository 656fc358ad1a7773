"""What the stand-in AWS remembers between runs, and its journal of all that was done to it.

When ECS starts new tasks follows the documentation of `UpdateService`. An image with `broken` in its name never starts.
"""

import itertools
import json
from pathlib import Path
from typing import Any

REGION = "us-east-1"
ARN = f"arn:aws:ecs:{REGION}:123456789012:"

Values = dict[str, Any]

_START_NEW_TASKS = {
    *("networkConfiguration", "platformVersion", "loadBalancers", "serviceRegistries", "serviceConnectConfiguration"),
    *("volumeConfiguration", "vpcLatticeConfigurations"),
}


class Account:
    """One file for each thing, because each version of the provider is a process of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "account"
        self._folder.mkdir(exist_ok=True)

    def record(self, event: str, subject: str, **details: object) -> None:
        with (self._folder / "journal").open("a", encoding="utf-8") as journal:
            journal.write(json.dumps({"event": event, "subject": subject, **details}) + "\n")

    def take_journal(self) -> list[Values]:
        """All since the last call."""
        (journal := self._folder / "journal").touch()
        events = [json.loads(line) for line in journal.read_bytes().splitlines()]
        journal.unlink()
        return events

    def register(self, task: Values) -> Values:
        for revision in itertools.count(1):
            try:
                self._revision_file(task["family"], revision).touch(exist_ok=False)
                break
            except FileExistsError:
                continue
        stored = {**task, "arn": f"{ARN}task-definition/{task['family']}:{revision}", "revision": revision}
        self._revision_file(task["family"], revision).write_text(json.dumps(stored), encoding="utf-8")
        self.record("registered", task["family"], arn=stored["arn"])
        return stored

    def deregister(self, task: Values) -> None:
        self._revision_file(task["family"], int(task["revision"])).write_bytes(b"")  # the number stays taken

    def active_revisions(self, family: str) -> list[Values]:
        texts = (file.read_bytes() for file in self._folder.glob(f"revision-{family.encode().hex()[:200]}-*"))
        return sorted((json.loads(text) for text in texts if text), key=lambda task: int(task["revision"]))

    def revision(self, reference: str) -> Values | None:
        """By an ARN or by `family:7`. A bare family is its latest revision."""
        family, _, number = reference.rpartition("/")[2].partition(":")
        if not number.isdecimal():
            return next(reversed(self.active_revisions(family)), None)
        file = self._revision_file(family, int(number))
        return dict(json.loads(text)) if file.exists() and (text := file.read_bytes()) else None

    def run(self, service: str, task_arn: str) -> None:
        """Starts new tasks. If they fail, the circuit breaker goes back to what ran before."""
        is_broken = "broken" in (self.revision(task_arn) or {}).get("containerDefinitions", "")
        self.record("started tasks", service, arn=task_arn)
        if not (is_broken and self.running(service)):
            (self._folder / f"service-{service}").write_text(task_arn, encoding="utf-8")

    def running(self, service: str) -> str:
        file = self._folder / f"service-{service}"
        return file.read_text(encoding="utf-8") if file.exists() else ""

    def update_service(self, service: str, settings: Values, changed: set[str]) -> None:
        """`changed` are the settings that the request holds."""
        running = wanted = self.running(service)
        if "taskDefinition" in changed:
            wanted = self.arn_of(settings.get("taskDefinition", ""))
        is_asked = wanted != running or settings.get("forceNewDeployment") or changed & _START_NEW_TASKS
        if is_asked and settings.get("deploymentController", {}).get("type", "ECS") == "ECS":
            self.run(service, wanted)

    def arn_of(self, reference: str) -> str:
        return str((self.revision(reference) or {}).get("arn", reference))

    def set_outside(self, name: str, found: Values | None) -> None:
        """What a refresh or an import of this resource finds, until Pulumi writes it. None if it was deleted."""
        (self._folder / f"outside-{name.encode().hex()[:200]}").write_text(json.dumps(found), encoding="utf-8")

    def outside(self, name: str) -> Values | None:
        file = self._folder / f"outside-{name.encode().hex()[:200]}"
        found: Values | None = json.loads(file.read_bytes()) if file.exists() else {}
        return found

    def forget_outside(self, name: str) -> None:
        (self._folder / f"outside-{name.encode().hex()[:200]}").unlink(missing_ok=True)

    def deploy_from_outside(self, family: str, service: str, image: str) -> None:
        """As CI does: copies the latest revision with a new image for its first container, and runs that."""
        latest = self.active_revisions(family)[-1]
        first, *others = json.loads(latest["containerDefinitions"])
        text = json.dumps([{**first, "image": image}, *others])
        self.run(service, self.register({**latest, "containerDefinitions": text})["arn"])

    def _revision_file(self, family: str, revision: int) -> Path:
        return self._folder / f"revision-{family.encode().hex()[:200]}-{revision}"
