"""A stand-in for the pulumi-resource-aws plugin. It listens on loopback and calls nothing.

Its answers have the form of the Terraform bridge's, as recorded with terraform-provider-aws 6.46.0.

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
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import empty_pb2, json_format, struct_pb2
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from .account import ARN, REGION, Account, Values
from .aws_types import (
    COMPUTED,
    LOG_GROUP,
    PARAMETER,
    SECRET_VERSION,
    SERVICE,
    SETS,
    TASK_DEFINITION,
    UPDATED_IN_PLACE,
    about,
)
from .ecs import stored_container, stored_size
from .equivalence import equivalent
from .loopback import serve_plugin
from .refusals import REBALANCING, default_rebalancing, find_refusal

UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
LOOKUPS = {"getRegion": {"name": REGION, "region": REGION}, "getCallerIdentity": {"accountId": "123456789012"}}


def to_values(struct: Any) -> Values:
    return dict(json_format.MessageToDict(struct))


def to_struct(values: Values) -> Any:
    struct = struct_pb2.Struct()
    struct.update(values)
    return struct


def type_and_name(urn: str) -> tuple[str, str]:
    _, _, types, name = urn.split("::", 3)
    return types.rpartition("$")[2], name


def diff_response(paths: list[str], replacing: set[str], *, deletes_first: bool = False) -> Any:
    """`paths` are as detailed as the provider gives them, and `replacing` are inputs."""
    inputs = {path: path.partition(".")[0].partition("[")[0] for path in paths}
    kinds = provider_pb2.PropertyDiff
    return provider_pb2.DiffResponse(
        changes=provider_pb2.DiffResponse.DIFF_SOME if paths else provider_pb2.DiffResponse.DIFF_NONE,
        diffs=sorted(set(inputs.values())),
        replaces=sorted(replacing.intersection(inputs.values())),
        deleteBeforeReplace=deletes_first,
        hasDetailedDiff=True,
        detailedDiff={
            path: kinds(kind=kinds.UPDATE_REPLACE if name in replacing else kinds.UPDATE)
            for path, name in inputs.items()
        },
    )


def _differing(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _differing(f"{path}.{key}", old.get(key), new.get(key))
    elif path.rpartition(".")[2] in SETS and isinstance(old, list) and isinstance(new, list):
        yield from {f"{path}[{at}]" for a, b in ((old, new), (new, old)) for at, each in enumerate(a) if each not in b}
    elif old != new:
        yield path


def _with_defaults(type_: str, inputs: Values, stored: Values) -> Values:
    """Adds the defaults of Terraform's schema, and keeps what is stored for an unset input that AWS computes."""
    if type_ != SERVICE:
        return inputs
    computed = {REBALANCING: stored[REBALANCING]} if REBALANCING in stored else {}
    return {"waitForSteadyState": False, **computed, **inputs}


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
        self.default_tags: Values = {}

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=".".join(map(str, self.version)))

    def CheckConfig(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def DiffConfig(self, request: Any, context: Any) -> Any:
        olds, news = to_values(request.olds), to_values(request.news)
        changed = [key for key in ("region", "defaultTags") if olds.get(key) != news.get(key)]
        return diff_response(changed, {"region"}) if changed else provider_pb2.DiffResponse()

    def Configure(self, request: Any, context: Any) -> Any:
        settings = to_values(request.args).get("defaultTags", "{}")
        self.default_tags = (json.loads(settings) if isinstance(settings, str) else settings).get("tags", {})
        # Like a bridged provider, it takes no secrets: the engine restores their markings.
        return provider_pb2.ConfigureResponse(acceptSecrets=False, supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        type_, name = type_and_name(request.urn)
        news, defaults = to_values(request.news), {}
        self.log("Check", request.urn, news)
        if isinstance(tags := news.get("tags", {}), dict) and (tags or self.default_tags):
            news["tagsAll"] = self.default_tags | tags
        if about(type_).is_named and "name" not in news:
            suffix = request.randomSeed.hex()[:7] if os.environ.get("STANDIN_RANDOM_NAMES") else "1a2b3c4"
            defaults["name"] = to_values(request.olds).get("name", f"{name}-{suffix}")
        return provider_pb2.CheckResponse(inputs=to_struct({**defaults, **news, "__defaults": list(defaults)}))

    def Diff(self, request: Any, context: Any) -> Any:
        """Old outputs against new inputs, as in the real provider."""
        type_ = type_and_name(request.urn)[0]
        olds = to_values(request.olds)
        news = _with_defaults(type_, to_values(request.news), olds)
        paths = self._changes(olds, news, set(request.ignoreChanges))
        if type_ == PARAMETER and "value" in paths:
            paths.append("version")
        row = about(type_)
        replacing = {*row.replacing, *(["name"] if row.is_named else [])}
        if type_ == TASK_DEFINITION:
            replacing = (olds.keys() | news.keys()) - UPDATED_IN_PLACE
        return diff_response(paths, replacing, deletes_first=row.is_named and "name" not in news.get("__defaults", ()))

    def Create(self, request: Any, context: Any) -> Any:
        inputs, (type_, name) = to_values(request.properties), type_and_name(request.urn)
        outputs = {**_with_defaults(type_, inputs, {}), "arn": ARN + name, **about(type_).computes(name, inputs)}
        if request.preview:
            unknown = dict.fromkeys(outputs.keys() & COMPUTED - {"id", "__defaults"}, UNKNOWN)
            return provider_pb2.CreateResponse(properties=to_struct(inputs | unknown))
        self.log("Create", request.urn, inputs)
        if type_ == TASK_DEFINITION:
            outputs = self.account.register(stored_task(inputs))
        elif type_ == SERVICE:
            outputs.setdefault(REBALANCING, default_rebalancing(inputs))
            self.account.record("created service", name)
            self.account.run(name, self.account.arn_of(inputs.get("taskDefinition", "")))
        return provider_pb2.CreateResponse(id=outputs.get("id", name), properties=self._stored(request.urn, outputs))

    def Update(self, request: Any, context: Any) -> Any:
        type_, name = type_and_name(request.urn)
        olds = to_values(request.olds)
        news = _with_defaults(type_, to_values(request.news), olds)
        news |= {key: olds[key] for key in request.ignoreChanges if key in olds}
        changed = {path.partition(".")[0] for path in self._changes(olds, news, set())}
        kept = {key: olds[key] for key in olds if key in COMPUTED or (type_ == TASK_DEFINITION and key not in changed)}
        outputs = news | kept
        if type_ == PARAMETER and "value" in changed:
            outputs["version"] = UNKNOWN if request.preview else olds["version"] + 1
        if request.preview:
            return provider_pb2.UpdateResponse(properties=to_struct(outputs))
        self.log("Update", request.urn, news)
        if type_ == TASK_DEFINITION:
            self.account.record("tagged", olds["family"])
        elif type_ == SERVICE:
            calls_update_service = bool(changed - {"tags", "tagsAll", "forceDelete"})
            if calls_update_service and (refusal := find_refusal(self.account, name, olds, news, changed)):
                self.account.record("refused update", name, reason=refusal)
                error = f"updating ECS Service ({name}): InvalidParameterException: {refusal}"
                context.abort(grpc.StatusCode.UNKNOWN, error)
            self.account.record("updated service", name)
            if calls_update_service:
                self.account.update_service(name, news, changed)
        is_new_value = type_ != PARAMETER or "value" in changed
        return provider_pb2.UpdateResponse(properties=self._stored(request.urn, outputs, is_new_value))

    def Read(self, request: Any, context: Any) -> Any:
        state, (type_, name) = to_values(request.properties), type_and_name(request.urn)
        if (found := self.account.outside(name)) is None:
            return provider_pb2.ReadResponse()
        inputs = to_values(request.inputs) if state else found
        if type_ == TASK_DEFINITION and state.get("trackLatest"):
            latest = self.account.active_revisions(state["family"])[-1]
            state |= {key: value for key, value in latest.items() if key not in UPDATED_IN_PLACE}
        elif type_ == SERVICE and state:
            state = self._as_running(name, state)
        state |= found | json.loads(os.environ.get("STANDIN_DRIFT", "{}")).get(name, {})
        # The inputs that the program set follow what was read, but for a text that the provider normalises.
        inputs |= {key: state[key] for key in inputs.keys() & state.keys() - {"containerDefinitions", "__defaults"}}
        return provider_pb2.ReadResponse(id=request.id, properties=to_struct(state), inputs=to_struct(inputs))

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
        type_, name = type_and_name(request.urn)
        if type_ == TASK_DEFINITION and not state.get("skipDestroy"):
            self.account.deregister(state)
        elif type_ == SERVICE:
            self.account.record("deleted service", name)
        return empty_pb2.Empty()

    def Cancel(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()

    def _changes(self, olds: Values, news: Values, ignored: set[str]) -> list[str]:
        texts = [side.get("containerDefinitions", UNKNOWN) for side in (olds, news)]
        awsvpc = news.get("networkMode") == "awsvpc"
        if not ({UNKNOWN} & {*texts} or "containerDefinitions" in ignored) and equivalent(
            texts[0], texts[1], self.version, awsvpc=awsvpc
        ):
            ignored = ignored | {"containerDefinitions"}
        keys = sorted((olds.keys() | news.keys()) - COMPUTED - ignored)
        return [path for key in keys for path in _differing(key, olds.get(key), news.get(key))]

    def _stored(self, urn: str, outputs: Values, is_new_value: bool = True) -> Any:
        """As the provider reads it back after a write."""
        type_, name = type_and_name(urn)
        self.account.forget_outside(name)
        if type_ in (PARAMETER, SECRET_VERSION) and is_new_value:
            self.account.record("wrote value", name, arn=outputs["arn"])
        if type_ == LOG_GROUP and outputs.get("logGroupClass") == "INFREQUENT_ACCESS":
            outputs = outputs | {"logGroupClass": ""}  # as moto did in the recording. It stands for any such rewrite
        return to_struct(self._as_running(name, outputs) if type_ == SERVICE else outputs)

    def _as_running(self, name: str, service: Values) -> Values:
        """The provider keeps the program's spelling: an ARN, or `family:7`."""
        given, running = service.get("taskDefinition", ""), self.account.running(name)
        if not (given and running):
            return service
        return service | {"taskDefinition": running if given.startswith("arn:") else running.rpartition("/")[2]}

    def log(self, call: str, urn: str, inputs: Values) -> None:
        with self.lock, (self.folder / "calls.jsonl").open("a", encoding="utf-8") as log:
            log.write(json.dumps({"call": call, "urn": urn, "inputs": inputs}) + "\n")


if __name__ == "__main__":
    serve_plugin(provider_pb2_grpc.add_ResourceProviderServicer_to_server, Provider(sys.argv[1]))
