"""A stand-in for the plugins pulumi-resource-command and pulumi-resource-docker-build. It runs and builds nothing.

STANDIN_CONTEXT_HASH  the hash of every image's build context. As in docker-build, a new one is a change by itself
"""

import hashlib
import json
import os
import sys
from typing import Any

from pulumi.runtime.proto import provider_pb2, provider_pb2_grpc

from . import aws
from .account import Values
from .loopback import serve_plugin

_IMAGE = "docker-build:index:Image"


def _results(urn: str, inputs: Values, *, preview: bool) -> Any:
    """A command's output and an image's digest depend on all the inputs, and are not known in a preview."""
    type_, name = aws.type_and_name(urn)
    results = {"contextHash": _context_hash()} if type_ == _IMAGE else {}
    digest = hashlib.sha256(json.dumps([inputs, results], sort_keys=True).encode()).hexdigest()
    results |= {"ref": f"registry.example.com/{name}@sha256:{digest}"} if type_ == _IMAGE else {"stdout": digest}
    return aws.to_struct(inputs | (dict.fromkeys(results, aws.UNKNOWN) if preview else results))


def _context_hash() -> str:
    return os.environ.get("STANDIN_CONTEXT_HASH", "1")


class Provider(aws.Provider):
    def Check(self, request: Any, context: Any) -> Any:
        self.log("Check", request.urn, aws.to_values(request.news))
        return provider_pb2.CheckResponse(inputs=request.news)

    def Diff(self, request: Any, context: Any) -> Any:
        olds, news = aws.to_values(request.olds), aws.to_values(request.news)
        if aws.type_and_name(request.urn)[0] == _IMAGE:
            news["contextHash"] = _context_hash()
        changed = sorted(
            key for key in (olds.keys() | news.keys()) - {"ref", "stdout"} if olds.get(key) != news.get(key)
        )
        return aws.diff_response(changed, [])

    def Create(self, request: Any, context: Any) -> Any:
        results = _results(request.urn, aws.to_values(request.properties), preview=request.preview)
        return provider_pb2.CreateResponse(id="" if request.preview else "built", properties=results)

    def Update(self, request: Any, context: Any) -> Any:
        results = _results(request.urn, aws.to_values(request.news), preview=request.preview)
        return provider_pb2.UpdateResponse(properties=results)


if __name__ == "__main__":
    serve_plugin(provider_pb2_grpc.add_ResourceProviderServicer_to_server, Provider(sys.argv[1]))
