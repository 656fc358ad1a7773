"""Keeps one comment on the pull request up to date, for the project and the stack that `why` was asked about.

The Action runs this with the folder of `why`'s results. Only the standard library is used, since it holds the token.
"""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_LONGEST_COMMENT = 65_536  # characters; GitHub refuses more
_WORKFLOWS_OWN_AUTHOR = "github-actions[bot]"
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')


def call(method: str, url: str, body: object = None) -> tuple[Any, str]:
    """The answer, and its `Link` header."""
    headers = {
        "Accept": "application/vnd.github+json",
        "Content-Type": "application/json",
        "X-GitHub-Api-Version": "2022-11-28",
    }
    request = Request(url, None if body is None else json.dumps(body).encode(), headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['TOKEN']}")
    with urlopen(request, timeout=60) as response:
        return json.load(response), response.headers.get("Link", "")


def author(api: str) -> str:
    """Only a person's token can ask for `/user`. An app's is known to GraphQL."""
    try:
        return str(call("GET", f"{api}/user")[0]["login"])
    except HTTPError:
        pass
    try:
        url = os.environ.get("GITHUB_GRAPHQL_URL", f"{api}/graphql")
        login = call("POST", url, {"query": "{ viewer { login } }"})[0]["data"]["viewer"]["login"]
    except (HTTPError, LookupError, TypeError):
        return _WORKFLOWS_OWN_AUTHOR
    return f"{login.removesuffix('[bot]')}[bot]"


def comments(url: str, api: str) -> Iterator[dict[str, Any]]:
    page: str | None = f"{url}?per_page=100"
    while page and page.startswith(f"{api}/"):  # the token goes to no other host
        found, links = call("GET", page)
        yield from found
        page = match[1] if (match := _NEXT_PAGE.search(links)) else None


def marker_of(answer: dict[str, Any]) -> str:
    """A hash, because a name could end the HTML comment."""
    names = [(each["project"] or each["cwd"], each["stack"]) for each in answer["stacks"]]
    return f"<!-- ecs-diff-guard {hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]} -->"


def main(folder: Path) -> None:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if "pull_request" not in event or not (folder / "why.json").exists():
        return
    marker = marker_of(json.loads((folder / "why.json").read_bytes()))
    body = f"{marker}\n{(folder / 'why.md').read_text(encoding='utf-8')}"[:_LONGEST_COMMENT]
    api = os.environ["GITHUB_API_URL"]
    issues = f"{api}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
    thread, login = f"{issues}/{int(event['pull_request']['number'])}/comments", author(api)
    for comment in comments(thread, api):
        if (comment.get("body") or "").startswith(marker) and (comment.get("user") or {}).get("login") == login:
            call("PATCH", f"{issues}/comments/{int(comment['id'])}", {"body": body})
            return
    call("POST", thread, {"body": body})


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except OSError as error:
        status = error.code if isinstance(error, HTTPError) else None
        cause = f"GitHub answered {status}" if status else "GitHub could not be reached"
        hint = " The token needs `pull-requests: write`, which a fork's does not get." if status in (403, 404) else ""
        print(f"::warning title=ecs-diff-guard::No comment was written: {cause}.{hint} The job summary has the answer.")
