"""A stand-in for the plugins pulumi-resource-command and pulumi-resource-docker-build. It runs and builds nothing.

STANDIN_CONTEXT_HASH  the hash of every image's build context. As in docker-build, a new one is a change by itself

`Account.set_outside(location, {"hash": ...})` sets that of one context. If a context's folder has a file named `stamp`,
that file stands for all its content, so a program can change its own context.
"""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from pulumi.runtime.proto import provider_pb2, provider_pb2_grpc

from . import aws
from .account import Values
from .loopback import serve_plugin

_IMAGE = "docker-build:index:Image"
_BUILT_FROM = ("buildArgs", "labels", "target", "context", "contextHash")
_RESULTS = {"ref", "digest", "stdout"}


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _compared(image: Values) -> Values:
    """As in docker-build's `Diff`: no registry's password, and no secret that the image lists."""
    ignored = image.get("ignoreSecretsInDiffCalculation", ())
    return image | {
        "registries": [each | {"password": None} for each in image.get("registries", ())],
        "secrets": {key: value for key, value in image.get("secrets", {}).items() if key not in ignored},
    }


class Provider(aws.Provider):
    def Check(self, request: Any, context: Any) -> Any:
        self.log("Check", request.urn, aws.to_values(request.news))
        return provider_pb2.CheckResponse(inputs=request.news)

    def Diff(self, request: Any, context: Any) -> Any:
        olds, news = aws.to_values(request.olds), aws.to_values(request.news)
        if aws.type_and_name(request.urn)[0] == _IMAGE:
            olds, news = _compared(olds), _compared(self._with_context(news))
        keys = sorted((olds.keys() | news.keys()) - _RESULTS)
        return aws.diff_response([key for key in keys if olds.get(key) != news.get(key)], set())

    def Create(self, request: Any, context: Any) -> Any:
        results = self._results(request.urn, aws.to_values(request.properties), preview=request.preview)
        return provider_pb2.CreateResponse(id="" if request.preview else "built", properties=results)

    def Update(self, request: Any, context: Any) -> Any:
        results = self._results(request.urn, aws.to_values(request.news), preview=request.preview)
        return provider_pb2.UpdateResponse(properties=results)

    def Delete(self, request: Any, context: Any) -> Any:
        type_, name = aws.type_and_name(request.urn)
        if type_ == _IMAGE:
            self.account.record("deleted digest", name, digest=aws.to_values(request.properties)["digest"])
        return super().Delete(request, context)

    def _with_context(self, image: Values) -> Values:
        location = image.get("context", {}).get("location", ".")
        stamp = Path(location, "stamp")
        if stamp.is_file():
            return image | {"contextHash": _hash(stamp.read_text(encoding="utf-8"))}
        found = self.account.outside(location) or {}
        return image | {"contextHash": found.get("hash", os.environ.get("STANDIN_CONTEXT_HASH", "1"))}

    def _results(self, urn: str, inputs: Values, *, preview: bool) -> Any:
        """A command's output depends on all its inputs, and a digest on the build's. A preview knows neither."""
        type_, name = aws.type_and_name(urn)
        results = {"stdout": _hash(inputs)}
        if type_ == _IMAGE:
            inputs = self._with_context(inputs)
            digest = f"sha256:{_hash([inputs.get(key) for key in _BUILT_FROM])}"
            tag = next(iter(inputs.get("tags", ())), f"registry.example.com/{name}")
            results = {"ref": f"{tag}@{digest}", "digest": digest}
            if not preview:
                self.account.record("pushed", name, tag=tag, digest=digest)
        return aws.to_struct(inputs | (dict.fromkeys(results, aws.UNKNOWN) if preview else results))


if __name__ == "__main__":
    serve_plugin(provider_pb2_grpc.add_ResourceProviderServicer_to_server, Provider(sys.argv[1]))
