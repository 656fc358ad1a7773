"""A stand-in for the pulumi-resource-aws plugin. It listens on loopback and calls nothing.

STANDIN_FOLDER    where it logs each Create and Update
STANDIN_ECS_ADDS  a JSON object that this ECS adds to every container, beyond what the real one is known to add
"""

import json
import os
import sys
import threading
from concurrent import futures
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import empty_pb2, json_format, struct_pb2
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from .ecs import stored_container, stored_size
from .equivalence import equivalent

UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
ARN = "arn:aws:ecs:us-east-1:123456789012:"
COMPUTED = {"arn", "revision", "repositoryUrl", "__defaults"}
UPDATED_IN_PLACE = {"tags", "skipDestroy", "trackLatest"}

Values = dict[str, Any]


def to_values(struct: Any) -> Values:
    return dict(json_format.MessageToDict(struct))


def to_struct(values: Values) -> Any:
    struct = struct_pb2.Struct()
    struct.update(values)
    return struct


def type_and_name(urn: str) -> tuple[str, str]:
    _, _, types, name = urn.split("::", 3)
    return types.rpartition("$")[2], name


def stored_task(inputs: Values) -> Values:
    added = json.loads(os.environ.get("STANDIN_ECS_ADDS", "{}"))
    sent = json.loads(inputs["containerDefinitions"])
    containers = [added | stored_container(container, inputs.get("networkMode")) for container in sent]
    return {
        **inputs,
        **{name: stored_size(inputs[name]) for name in ("cpu", "memory") if name in inputs},
        "containerDefinitions": json.dumps(containers, sort_keys=True, separators=(",", ":")),
    }


class Provider(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, version: str) -> None:
        self.folder = Path(os.environ["STANDIN_FOLDER"])
        self.lock = threading.Lock()
        self.version = tuple(map(int, version.split(".")))

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=".".join(map(str, self.version)))

    def CheckConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def DiffConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.DiffResponse()

    def Configure(self, request: Any, context: Any) -> Any:
        # Like a bridged provider, it takes no secrets: the engine restores their markings.
        return provider_pb2.ConfigureResponse(acceptSecrets=False, supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=to_struct({**to_values(request.news), "__defaults": []}))

    def Diff(self, request: Any, context: Any) -> Any:
        """Old outputs against new inputs, as in the real provider."""
        olds, news = to_values(request.olds), to_values(request.news)
        keys = sorted((olds.keys() | news.keys()) - COMPUTED - set(request.ignoreChanges))
        changed = [key for key in keys if not self._same(key, olds, news)]
        immutable = type_and_name(request.urn)[0] == TASK_DEFINITION
        return provider_pb2.DiffResponse(
            changes=provider_pb2.DiffResponse.DIFF_SOME if changed else provider_pb2.DiffResponse.DIFF_NONE,
            diffs=changed,
            replaces=[key for key in changed if immutable and key not in UPDATED_IN_PLACE],
        )

    def Create(self, request: Any, context: Any) -> Any:
        inputs = to_values(request.properties)
        if request.preview:
            return provider_pb2.CreateResponse(properties=to_struct({**inputs, "arn": UNKNOWN}))
        self._log("Create", request.urn, inputs)
        type_, name = type_and_name(request.urn)
        outputs = {**inputs, "arn": ARN + name}
        if type_ == TASK_DEFINITION:
            outputs = {**stored_task(inputs), "arn": f"{ARN}task-definition/{inputs['family']}:1", "revision": 1}
        elif type_ == "aws:ecr/repository:Repository":
            outputs["repositoryUrl"] = f"registry.example.com/{name}"
        return provider_pb2.CreateResponse(id=name, properties=to_struct(outputs))

    def Update(self, request: Any, context: Any) -> Any:
        olds, news = to_values(request.olds), to_values(request.news)
        if not request.preview:
            self._log("Update", request.urn, news)
        if type_and_name(request.urn)[0] == TASK_DEFINITION:
            news = {key: value for key, value in news.items() if key in UPDATED_IN_PLACE}
        return provider_pb2.UpdateResponse(properties=to_struct(olds | news))

    def Read(self, request: Any, context: Any) -> Any:
        return provider_pb2.ReadResponse(id=request.id, properties=request.properties, inputs=request.inputs)

    def Delete(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()

    def Cancel(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()

    def _same(self, key: str, olds: Values, news: Values) -> bool:
        if key == "containerDefinitions" and news[key] != UNKNOWN:
            return equivalent(olds[key], news[key], self.version, awsvpc=news.get("networkMode") == "awsvpc")
        return olds.get(key) == news.get(key)

    def _log(self, call: str, urn: str, inputs: Values) -> None:
        with self.lock, (self.folder / "calls.jsonl").open("a", encoding="utf-8") as log:
            log.write(json.dumps({"call": call, "urn": urn, "inputs": inputs}) + "\n")


def main() -> None:
    server = grpc.server(futures.ThreadPoolExecutor(max_workers=4), options=[("grpc.max_receive_message_length", -1)])
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(Provider(sys.argv[1]), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()


if __name__ == "__main__":
    main()
