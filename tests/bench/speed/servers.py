"""Servers in processes of their own, on loopback."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import grpc
from harness import Bench

PATIENCE_S = 120


@dataclass
class Server:
    pid: int
    address: str
    start_s: float  # from its start until it said that it was ready
    log: Path
    certificate: Path | None = None  # to trust, if it has TLS
    token: str = ""

    def url(self, address: str = "") -> str:
        """Of its HTTP port, unless given another address."""
        address = address or re.findall(r"HTTP on (?:\w+://)?([\d.:]+)", self.log.read_text())[0]
        return f"{'https' if self.certificate else 'http'}://{address}"

    def channel(self) -> grpc.Channel:
        if self.certificate is None:
            return grpc.insecure_channel(self.address)
        trust = grpc.ssl_channel_credentials(self.certificate.read_bytes())
        return grpc.secure_channel(self.address, trust)

    def authorization(self) -> dict[str, str]:
        return {"authorization": f"Bearer {self.token}"} if self.token else {}

    def cpu_seconds(self) -> float:
        """Of its own threads, living or not."""
        # As clock_getcpuclockid(3) gives it.
        return time.clock_gettime((~self.pid << 3) | 2)

    def memory_mib(self, key: str = "VmRSS") -> float:
        """The resident set, or with "VmHWM" its peak."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(key + ":")[1].split()[0]) / 1024


@contextlib.contextmanager
def serve(bench: Bench, command: Sequence[object], cores: int = 1) -> Iterator[Server]:
    """The command must write "gRPC on ADDRESS" and then "ready", in quotes, to standard error."""
    pinned = ["taskset", "-c", ",".join(map(str, bench.cores[:cores])), *map(str, command)]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("FURROW_")}
    with tempfile.NamedTemporaryFile(dir=bench.folder, suffix=".log") as file:
        log = Path(file.name)
        start = time.perf_counter()
        with subprocess.Popen(pinned, stdout=subprocess.DEVNULL, stderr=file, env=plain) as process:
            try:
                with on_callers_core(bench):
                    while '"ready"' not in (text := log.read_text()):
                        if process.poll() is not None or time.perf_counter() > start + PATIENCE_S:
                            sys.exit(f"{command[0]} did not start: {text}")
                        time.sleep(0.001)
                start_s = time.perf_counter() - start
                yield Server(process.pid, re.findall(r"gRPC on (\S+)", text)[0], start_s, log)
            finally:
                process.terminate()


@contextlib.contextmanager
def furrow(bench: Bench, *flags: object, store: str = "", cores: int = 1) -> Iterator[Server]:
    """`furrow serve` with its defaults, on free ports, and unless given one with a new store."""
    ports = [f"--{port}=127.0.0.1:0" for port in ("listen", "http", "metrics")]
    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        store = store or f"{folder}/store.db"
        command = [bench.program, "serve", *ports, "--drain-seconds=0", "--store", store, *flags]
        with serve(bench, command, cores) as server:
            yield server


@contextlib.contextmanager
def on_callers_core(bench: Bench) -> Iterator[None]:
    """Moves this thread, and what it starts, off the servers' core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, bench.cores[1:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
