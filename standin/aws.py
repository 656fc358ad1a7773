"""A stand-in for the pulumi-resource-aws plugin. It listens on loopback and calls nothing.

STANDIN_FOLDER        where it keeps revisions, and logs each Check, Invoke, Create and Update
STANDIN_RANDOM_NAMES  if set, a generated name is another in each preview, as with the real provider
STANDIN_ECS_ADDS      a JSON object that this ECS adds to every container, beyond what the real one is known to add
STANDIN_ECS_ECHOES    if set, this ECS stores any input as it is
STANDIN_DRIFT         a JSON object with, for a resource's name, the properties that a refresh finds changed
STANDIN_LOOKUP_ERROR  an error that every lookup fails with
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import empty_pb2, json_format, struct_pb2
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from .account import ARN, REGION, Account, Values
from .ecs import stored_container, stored_size
from .equivalence import equivalent
from .loopback import serve_plugin

UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
TASK_DEFINITION = "aws:ecs/taskDefinition:TaskDefinition"
SERVICE = "aws:ecs/service:Service"
NAMED_AUTOMATICALLY = {SERVICE, "aws:ecs/cluster:Cluster", "aws:cloudwatch/logGroup:LogGroup", "aws:iam/role:Role"}
COMPUTED = {"arn", "revision", "repositoryUrl", "address", "__defaults"}
LOOKUPS = {"getRegion": {"name": REGION, "region": REGION}, "getCallerIdentity": {"accountId": "123456789012"}}
UPDATED_IN_PLACE = {"tags", "skipDestroy", "trackLatest"}


def to_values(struct: Any) -> Values:
    return dict(json_format.MessageToDict(struct))


def to_struct(values: Values) -> Any:
    struct = struct_pb2.Struct()
    struct.update(values)
    return struct


def type_and_name(urn: str) -> tuple[str, str]:
    _, _, types, name = urn.split("::", 3)
    return types.rpartition("$")[2], name


def diff_response(changed: list[str], replacing: list[str]) -> Any:
    verdict = provider_pb2.DiffResponse.DIFF_SOME if changed else provider_pb2.DiffResponse.DIFF_NONE
    return provider_pb2.DiffResponse(changes=verdict, diffs=changed, replaces=replacing)


def stored_task(inputs: Values) -> Values:
    if os.environ.get("STANDIN_ECS_ECHOES"):
        return inputs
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
        self.account = Account(self.folder)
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
        type_, name = type_and_name(request.urn)
        news, defaults = to_values(request.news), {}
        self.log("Check", request.urn, news)
        if type_ in NAMED_AUTOMATICALLY and "name" not in news:
            suffix = os.urandom(4).hex()[:7] if os.environ.get("STANDIN_RANDOM_NAMES") else "1a2b3c4"
            defaults["name"] = to_values(request.olds).get("name", f"{name}-{suffix}")
        return provider_pb2.CheckResponse(inputs=to_struct({**defaults, **news, "__defaults": list(defaults)}))

    def Diff(self, request: Any, context: Any) -> Any:
        """Old outputs against new inputs, as in the real provider."""
        olds, news = to_values(request.olds), to_values(request.news)
        keys = sorted((olds.keys() | news.keys()) - COMPUTED - set(request.ignoreChanges))
        changed = [key for key in keys if not self._same(key, olds, news)]
        immutable = type_and_name(request.urn)[0] == TASK_DEFINITION
        return diff_response(changed, [key for key in changed if immutable and key not in UPDATED_IN_PLACE])

    def Create(self, request: Any, context: Any) -> Any:
        inputs = to_values(request.properties)
        if request.preview:
            return provider_pb2.CreateResponse(properties=to_struct({**inputs, "arn": UNKNOWN}))
        self.log("Create", request.urn, inputs)
        type_, name = type_and_name(request.urn)
        outputs = {**inputs, "arn": ARN + name}
        if type_ == TASK_DEFINITION:
            outputs = self.account.register(stored_task(inputs))
        elif type_ == SERVICE:
            self.account.run(name, inputs.get("taskDefinition", ""))
        elif type_ == "aws:ecs/cluster:Cluster":
            outputs["arn"] = f"{ARN}cluster/{inputs['name']}"
        elif type_ == "aws:ecr/repository:Repository":
            outputs["repositoryUrl"] = f"registry.example.com/{name}"
        elif type_ == "aws:rds/instance:Instance":
            outputs["address"] = f"{name}.example.com"
        return provider_pb2.CreateResponse(id=name, properties=to_struct(outputs))

    def Update(self, request: Any, context: Any) -> Any:
        olds, news = to_values(request.olds), to_values(request.news)
        news |= {key: olds[key] for key in request.ignoreChanges if key in olds}
        type_, name = type_and_name(request.urn)
        if not request.preview:
            self.log("Update", request.urn, news)
            if type_ == SERVICE:
                self.account.run(name, news.get("taskDefinition", ""))
        if type_ == TASK_DEFINITION:
            news = {key: value for key, value in news.items() if key in UPDATED_IN_PLACE}
        return provider_pb2.UpdateResponse(properties=to_struct(olds | news))

    def Read(self, request: Any, context: Any) -> Any:
        state, (type_, name) = to_values(request.properties), type_and_name(request.urn)
        if not state and type_ == "aws:cloudwatch/logGroup:LogGroup":  # an import
            found = to_struct({"name": request.id})
            return provider_pb2.ReadResponse(id=request.id, properties=found, inputs=found)
        if type_ == TASK_DEFINITION and state.get("trackLatest"):
            latest = self.account.active_revisions(state["family"])[-1]
            state |= {key: value for key, value in latest.items() if key not in UPDATED_IN_PLACE}
        elif type_ == SERVICE and state and (running := self.account.running(name)):
            state["taskDefinition"] = running
        state |= json.loads(os.environ.get("STANDIN_DRIFT", "{}")).get(name, {})
        return provider_pb2.ReadResponse(id=request.id, properties=to_struct(state), inputs=request.inputs)

    def Invoke(self, request: Any, context: Any) -> Any:
        """It has `getTaskDefinition`, whose error is worded as the real provider's, and what awsx looks up."""
        self.log("Invoke", request.tok, to_values(request.args))
        if answer := LOOKUPS.get(request.tok.rpartition(":")[2]):
            return provider_pb2.InvokeResponse(**{"return": to_struct(answer)})
        family = to_values(request.args)["taskDefinition"]
        revisions, error = self.account.active_revisions(family), os.environ.get("STANDIN_LOOKUP_ERROR")
        if error or not revisions:
            reason = error or "couldn't find resource"
            context.abort(grpc.StatusCode.UNKNOWN, f"reading ECS Task Definition ({family}): {reason}")
        return provider_pb2.InvokeResponse(**{"return": to_struct(revisions[-1])})

    def Delete(self, request: Any, context: Any) -> Any:
        state = to_values(request.properties)
        if type_and_name(request.urn)[0] == TASK_DEFINITION and not state.get("skipDestroy"):
            self.account.deregister(state)
        return empty_pb2.Empty()

    def Cancel(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()

    def _same(self, key: str, olds: Values, news: Values) -> bool:
        if key == "containerDefinitions" and news[key] != UNKNOWN:
            return equivalent(olds[key], news[key], self.version, awsvpc=news.get("networkMode") == "awsvpc")
        return olds.get(key) == news.get(key)

    def log(self, call: str, urn: str, inputs: Values) -> None:
        with self.lock, (self.folder / "calls.jsonl").open("a", encoding="utf-8") as log:
            log.write(json.dumps({"call": call, "urn": urn, "inputs": inputs}) + "\n")


if __name__ == "__main__":
    serve_plugin(provider_pb2_grpc.add_ResourceProviderServicer_to_server, Provider(sys.argv[1]))
