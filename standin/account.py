"""What the stand-in ECS remembers between runs: revisions, and the revision that each service runs."""

import itertools
import json
from pathlib import Path
from typing import Any

REGION = "us-east-1"
ARN = f"arn:aws:ecs:{REGION}:123456789012:"

Values = dict[str, Any]


class Account:
    """One file for each thing, because each version of the provider is a process of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "account"
        self._folder.mkdir(exist_ok=True)

    def register(self, task: Values) -> Values:
        for revision in itertools.count(1):
            try:
                self._revision_file(task["family"], revision).touch(exist_ok=False)
                break
            except FileExistsError:
                continue
        stored = {**task, "arn": f"{ARN}task-definition/{task['family']}:{revision}", "revision": revision}
        self._revision_file(task["family"], revision).write_text(json.dumps(stored), encoding="utf-8")
        return stored

    def deregister(self, task: Values) -> None:
        self._revision_file(task["family"], int(task["revision"])).write_bytes(b"")  # the number stays taken

    def active_revisions(self, family: str) -> list[Values]:
        texts = (file.read_bytes() for file in self._folder.glob(f"revision-{family.encode().hex()[:200]}-*"))
        return sorted((json.loads(text) for text in texts if text), key=lambda task: int(task["revision"]))

    def run(self, service: str, task_arn: str) -> None:
        (self._folder / f"service-{service}").write_text(task_arn, encoding="utf-8")

    def running(self, service: str) -> str:
        return (self._folder / f"service-{service}").read_text(encoding="utf-8")

    def deploy_from_outside(self, family: str, service: str, image: str) -> None:
        """As CI does: copies the latest revision with a new image for its first container, and runs that."""
        latest = self.active_revisions(family)[-1]
        first, *others = json.loads(latest["containerDefinitions"])
        text = json.dumps([{**first, "image": image}, *others])
        self.run(service, self.register({**latest, "containerDefinitions": text})["arn"])

    def _revision_file(self, family: str, revision: int) -> Path:
        return self._folder / f"revision-{family.encode().hex()[:200]}-{revision}"
