"""A loopback stand-in for as much of Pulumi Cloud as publishing, enabling and a consumer's preview need.

It follows the CLI's client code, and enforces none of the real service's rules.
"""

import gzip
import json
import re
from typing import Any

from .loopback import Reply, Request

ORGANIZATION = "acme"
_STACK = re.compile(r"/api/stacks/([^/]+)/([^/]+)(?:/([^/]+))?(/.*)?")


class Cloud:
    """Pass it to `loopback.serve`."""

    def __init__(self) -> None:
        self.published: dict[str, Any] = {}
        self.archive = b""
        self._required: list[dict[str, Any]] = []

    def __call__(self, request: Request) -> Reply:
        body = gzip.decompress(request.body) if request.headers.get("Content-Encoding") == "gzip" else request.body
        if request.path == "/archive":
            if request.method == "PUT":
                self.archive = body
            return 200, self.archive
        answer = self._answer(request.path, json.loads(body or "{}"), f"http://{request.headers['Host']}/archive")
        return (
            (404, {"code": 404, "message": f"the stand-in has no {request.path}"}) if answer is None else (200, answer)
        )

    def _answer(self, path: str, body: Any, archive_url: str) -> Any:
        if path == "/api/user":
            return {"githubLogin": ORGANIZATION, "organizations": [{"githubLogin": ORGANIZATION}]}
        if path.endswith("/policypacks"):
            self.published = body
            return {"version": 1, "uploadURI": archive_url}
        if "/policygroups/" in path:
            self._required = [{**body["addPolicyPack"], "version": 1, "packLocation": archive_url}]
            return {}
        if path.endswith("/schema"):
            return {"configSchema": {policy["name"]: policy["configSchema"] for policy in self.published["policies"]}}
        if path.endswith(("/events/batch", "/complete", "/capabilities", "/checkpoint")):
            return {}
        if not (match := _STACK.fullmatch(path)):
            return None
        organization, project, stack, rest = match.groups()
        return {
            None: {"orgName": organization, "projectName": project, "stackName": stack},
            "/export": {"version": 3, "deployment": {}},
            "/encrypt": {"ciphertext": body.get("plaintext", "")},
            "/preview": {"updateID": "1", "requiredPolicies": self._required},
            "/update/1": {"version": 1, "token": "not-a-token", "tokenExpiration": 2**33},
        }.get(rest)
