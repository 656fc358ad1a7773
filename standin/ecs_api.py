"""As much of ECS's HTTP API as the real provider needs to create and read task definitions and services."""

import json
from collections.abc import Callable
from typing import Any

from .account import ARN, Values
from .loopback import Reply, Request


class EcsApi:
    """Pass it to `loopback.serve`. `store` turns a request to register a task definition into what ECS keeps."""

    def __init__(self, store: Callable[[Values], Values]) -> None:
        self.services: dict[str, Values] = {}  # by name; edit one to change it from outside
        self._tasks: dict[str, Values] = {}  # by family, each with one revision
        self._store = store

    def __call__(self, request: Request) -> Reply:
        action = request.headers.get("X-Amz-Target", "").rpartition(".")[2]
        try:
            return 200, self._answer(action, json.loads(request.body))
        except (LookupError, ValueError) as error:
            return 400, {"__type": "ClientException", "message": repr(error)}  # the SDK would retry a 500

    def _answer(self, action: str, body: Values) -> Any:
        match action:
            case "RegisterTaskDefinition":
                made = {"taskDefinitionArn": _task_arn(body["family"]), "revision": 1, "status": "ACTIVE"}
                self._tasks[body["family"]] = self._store(body) | made
                return {"taskDefinition": self._tasks[body["family"]]}
            case "DescribeTaskDefinition":
                return {"taskDefinition": self._tasks[_last_name(body["taskDefinition"]).partition(":")[0]]}
            case "CreateService":
                name, cluster = body["serviceName"], body.get("cluster", "default")
                self.services[name] = body | {
                    "serviceArn": f"{ARN}service/{cluster}/{name}",
                    "clusterArn": f"{ARN}cluster/{cluster}",
                    "taskDefinition": _task_arn(body["taskDefinition"]),
                    "status": "ACTIVE",
                }
                return {"service": self.services[name]}
            case "DescribeServices":
                return {"services": [self.services[_last_name(name)] for name in body["services"]]}
        raise LookupError(action)


def _last_name(reference: str) -> str:
    return reference.rpartition("/")[2]


def _task_arn(reference: str) -> str:
    return f"{ARN}task-definition/{reference if ':' in reference else f'{reference}:1'}"
