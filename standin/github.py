"""A loopback stand-in for the comments of one pull request, after GitHub's REST documentation."""

import json
from typing import Any
from urllib.parse import parse_qsl

from .loopback import Reply, Request

BOT = "github-actions[bot]"
_LONGEST_COMMENT = 65_536


class GitHub:
    """Pass it to `loopback.serve`. Its token is a workflow's own, which cannot ask for `/user`."""

    def __init__(self, token: str, *, may_write: bool = True) -> None:
        self.comments: list[dict[str, Any]] = []
        self._token, self._may_write = token, may_write

    def add(self, author: str, body: str) -> dict[str, Any]:
        self.comments.append({"id": len(self.comments) + 1, "user": {"login": author}, "body": body})
        return self.comments[-1]

    def __call__(self, request: Request) -> Reply:
        if request.headers.get("Authorization") != f"Bearer {self._token}":
            return 401, {"message": "Bad credentials"}
        if request.path == "/graphql":
            return 200, {"data": {"viewer": {"login": BOT}}}
        if request.path == "/user" or not (request.method == "GET" or self._may_write):
            return 403, {"message": "Resource not accessible by integration"}
        if request.method == "GET":
            return self._page(request)
        body = json.loads(request.body)["body"]
        if len(body) > _LONGEST_COMMENT:
            return 422, {"message": "Validation Failed"}
        if request.method == "POST":
            return 201, self.add(BOT, body)
        comment = self.comments[int(request.path.rpartition("/")[2]) - 1]
        comment["body"] = body
        return 200, comment

    def _page(self, request: Request) -> Reply:
        query = dict(parse_qsl(request.query))
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        if page * size < len(self.comments):
            url = f"http://{request.headers['Host']}{request.path}?per_page={size}&page={page + 1}"
            request.reply_headers["Link"] = f'<{url}>; rel="next"'
        return 200, self.comments[(page - 1) * size : page * size]
