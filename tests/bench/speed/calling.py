"""Calls to a server, from the other core."""

import contextlib
import json
import re
import ssl
import struct
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Bench, Driver, Timer
from servers import Server, on_callers_core, serve

SERVICE = "/furrow.v1.PredictionService/"
IN_FLIGHT = 32


def saved(bench: Bench, request: bytes) -> Path:
    path = bench.folder / f"{hash(request):x}.request"
    path.write_bytes(request)
    return path


def h2load(
    bench: Bench,
    server: Server,
    url: str,
    headers: dict[str, str],
    connections: int,
    reply_bytes: int,
    *flags: object,
) -> Timer:
    """IN_FLIGHT calls at a time, as gRPC's own client is about as slow as its server."""
    lines = [f"-H{name}: {value}" for name, value in (headers | server.authorization()).items()]
    command = ["h2load", f"-m{IN_FLIGHT // connections}", *map(str, flags), *lines, url]

    def run(calls: int) -> float:
        counts = [f"-n{calls}", f"-c{min(calls, connections)}"]
        cpu_before = server.cpu_seconds()
        with on_callers_core(bench):
            report = subprocess.check_output(command + counts, text=True)
        # A gRPC call that failed has no message.
        if f"({calls * reply_bytes}) data" not in report or f": {calls} 2xx" not in report:
            sys.exit(f"some calls were not answered:\n{report}")
        if bench.cpu_time:
            return server.cpu_seconds() - cpu_before
        return calls / float(re.findall(r"([\d.]+) req/s", report)[0])

    return run


@dataclass
class HttpCall:
    """Over HTTP/1.1, so with a connection for each call in flight. Without a body it is a GET."""

    server: Server
    path: str
    request: bytes | None = None
    content_type: str = "application/json"

    def reply(self) -> bytes:
        headers = {"content-type": self.content_type} | self.server.authorization()
        request = urllib.request.Request(self.server.url() + self.path, self.request, headers)
        trust = ssl.create_default_context(cafile=self.server.certificate)
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
        with urllib.request.build_opener(*handlers).open(request) as reply:
            return bytes(reply.read())

    def flood(self, bench: Bench) -> Timer:
        url, headers = self.server.url() + self.path, {"content-type": self.content_type}
        body = ["-d", saved(bench, self.request)] if self.request else []
        return h2load(bench, self.server, url, headers, IN_FLIGHT, len(self.reply()), "--h1", *body)


def json_call(server: Server, path: str, request: object) -> HttpCall:
    return HttpCall(server, path, json.dumps(request).encode())


@dataclass
class Call:
    server: Server
    method: str
    request: bytes
    connections: int = 1

    def reply(self) -> bytes:
        with self.server.channel() as channel:
            metadata = list(self.server.authorization().items())
            return bytes(channel.unary_unary(self.method)(self.request, metadata=metadata))

    def flood(self, bench: Bench) -> Timer:
        body = saved(bench, struct.pack(">BI", 0, len(self.request)) + self.request)
        headers = {"content-type": "application/grpc", "te": "trailers"}
        url = self.server.url(self.server.address) + self.method
        reply_bytes = 5 + len(self.reply())
        return h2load(bench, self.server, url, headers, self.connections, reply_bytes, "-d", body)

    @contextlib.contextmanager
    def caller(self, bench: Bench, core: int = 1, warm_calls: int = 200) -> Iterator[Driver]:
        """gRPC's own client, connected; see drivers/grpc_caller.cc."""
        arguments = self.server.address, self.method, saved(bench, self.request)
        with bench.driver("grpc_caller", *arguments, core=core) as driver:
            driver.ask(f"pace {warm_calls} 1000")
            yield driver


@contextlib.contextmanager
def empty_handler(bench: Bench, api: str, like: Call) -> Iterator[Call]:
    """The same call to a server that does nothing but send the same reply."""
    reply = bench.folder / "fixed.reply"
    reply.write_bytes(like.reply())
    task = like.method.removeprefix(SERVICE + "Predict")
    with serve(bench, [bench.build / "tests/grpc_empty_driver", api, task, reply]) as server:
        call = Call(server, like.method, like.request)
        assert len(call.reply()) == reply.stat().st_size
        yield call


def calls_per_second(bench: Bench, *calls: Call | HttpCall, turn_s: float = 0.7) -> list[float]:
    floods = [call.flood(bench) for call in calls]
    return [1 / seconds for seconds in bench.race(*floods, turn_s=turn_s)]
