"""Serves a function over HTTP, or a Pulumi plugin over gRPC, on a free loopback port."""

import json
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import grpc

Reply = tuple[int, Any]  # the status, and bytes or a JSON value


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    query: str = ""
    reply_headers: dict[str, str] = field(default_factory=dict)


@contextmanager
def serve(answer: Callable[[Request], Reply]) -> Iterator[str]:
    """Yields the URL. `answer` is called for one request at a time."""
    lock = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path, _, query = self.path.partition("?")
            request = Request(self.command, path, self.headers, body, query)
            with lock:
                status, reply = answer(request)
            data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            self.send_response(status)
            for header in {"Content-Length": str(len(data)), **request.reply_headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_PUT = do_PATCH = do_GET

        def log_message(self, format: str, *args: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def serve_plugin(add_to_server: Callable[[Any, Any], None], servicer: object) -> None:
    server = grpc.server(futures.ThreadPoolExecutor(max_workers=4), options=[("grpc.max_receive_message_length", -1)])
    add_to_server(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)  # where the engine looks for it
    server.wait_for_termination()
