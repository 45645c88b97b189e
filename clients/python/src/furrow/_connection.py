"""Calls over one channel, with their deadlines and retries."""

import contextlib
import functools
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from furrow._access import Headers, is_loopback
from furrow._errors import (
    DeadlineExceededError,
    FurrowError,
    ResourceExhaustedError,
    UnavailableError,
    error_of,
)
from furrow.v1.common_pb2 import Problem, StatusDetails

Reply = TypeVar("Reply", bound=Message)
Outcome = TypeVar("Outcome")

# The policy of clients/examples/service-config.json. gRPC could apply it to reads, but not to
# uploads, nor only to those writes that are safe.
PASSING = (UnavailableError, ResourceExhaustedError)
RETRIES = 4
FIRST_PAUSE_S = 0.2
LONGEST_PAUSE_S = 2.0

PAGE_SIZE = 1000

# How gRPC's own message begins, as against that of a service whose store is down.
_NO_CONNECTION = ("connections to all backends failing", "failed to connect")

_CHANNEL_OPTIONS = [
    ("grpc.lb_policy_name", "round_robin"),
    # So that a restarted service is found soon; gRPC would wait up to two minutes.
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
    # A watch is silent for long, so only pings show that its replica has vanished.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
    # A converted spreadsheet may be many times the size of its file.
    ("grpc.max_receive_message_length", 256 << 20),
]


@dataclass(frozen=True)
class Patience:
    """The arguments of Client that have these names."""

    timeout: float
    transfer_timeout: float
    resume_timeout: float
    retries: int


def deadline_in(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds


def _seconds_until(deadline: float) -> float | None:
    return None if deadline == math.inf else max(0.0, deadline - time.monotonic())


class Backoff:
    """The pauses between attempts, which end after so many or at the deadline."""

    def __init__(
        self, connection: "Connection", deadline: float, retries: float = math.inf
    ) -> None:
        self._connection = connection
        self._deadline = deadline
        self._retries = retries
        self._pause_s = FIRST_PAUSE_S

    def pause_or_raise(self, error: FurrowError) -> None:
        # Clients that failed together should not come back together.
        pause_s = self._pause_s * random.uniform(0.8, 1.2)
        until = deadline_in(pause_s)
        if self._retries < 1 or until >= self._deadline:
            raise error
        if isinstance(error, UnavailableError):
            self._connection.reconnect(pause_s)
        time.sleep(max(0.0, until - time.monotonic()))
        self._retries -= 1
        self._pause_s = min(2 * self._pause_s, LONGEST_PAUSE_S)


class Connection:
    """Thread-safe. A `method` is named like "ModelService/GetModel"."""

    def __init__(
        self,
        address: str,
        credentials: grpc.ChannelCredentials | None,
        headers: Headers,
        patience: Patience,
    ) -> None:
        self.patience = patience
        self._address = address
        self._headers = headers
        # A proxy from the environment could not reach this machine's loopback.
        options = [*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(not is_loopback(address)))]
        if credentials is None:
            self._channel = grpc.insecure_channel(address, options)
        else:
            self._channel = grpc.secure_channel(address, credentials, options)
        self._unary_stub = functools.cache(self._channel.unary_unary)

    def close(self) -> None:
        self._channel.close()

    def reconnect(self, seconds: float) -> None:
        """Unless a call waits, grpcio 1.51 notices a new connection only every five seconds."""
        check = self._channel.unary_unary("/grpc.health.v1.Health/Check")
        with contextlib.suppress(grpc.RpcError):
            check(b"", timeout=seconds, wait_for_ready=True)

    def call(
        self,
        method: str,
        request: Message,
        reply: type[Reply],
        *,
        deadline: float = math.inf,
        repeatable: bool = True,
        lengthy: bool = False,
    ) -> Reply:
        """A `lengthy` call is held only to its own `deadline`, and not to the client's timeout."""
        if not lengthy:
            deadline = min(deadline, deadline_in(self.patience.timeout))
        stub = self._unary_stub(f"/furrow.v1.{method}")

        def attempt() -> Reply:
            try:
                return reply.FromString(stub(request.SerializeToString(), **self._terms(deadline)))
            except grpc.RpcError as error:
                raise self._explain(error, method) from None

        return self.retry(attempt, deadline) if repeatable else attempt()

    def stream(
        self, method: str, requests: Iterable[Message], reply: type[Reply], deadline: float
    ) -> Iterator[Reply]:
        """One attempt at a call that streams either way: on the wire they are all alike."""
        stub = self._channel.stream_stream(f"/furrow.v1.{method}")
        replies = stub((one.SerializeToString() for one in requests), **self._terms(deadline))
        answered = False
        try:
            for one in replies:
                answered = True
                yield reply.FromString(one)
        except grpc.RpcError as error:
            # A stream that has outlived its token is opened again like one whose replica stopped.
            if answered and self._headers.is_renewable and error.code().name == "UNAUTHENTICATED":
                raise UnavailableError(error.details()) from None
            raise self._explain(error, method) from None
        finally:
            replies.cancel()

    def transfer(
        self,
        method: str,
        requests: Callable[[], Iterable[Message]],
        reply: type[Reply],
        deadline: float = math.inf,
    ) -> list[Reply]:
        """An upload or a download, which starts over if it breaks."""
        deadline = min(deadline, deadline_in(self.patience.transfer_timeout))
        return self.retry(lambda: list(self.stream(method, requests(), reply, deadline)), deadline)

    def pages(self, method: str, request: Any, reply: type[Reply]) -> Iterator[Reply]:
        request.page_size = PAGE_SIZE
        while True:
            page: Any = self.call(method, request, reply)
            yield page
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def retry(self, attempt: Callable[[], Outcome], deadline: float) -> Outcome:
        backoff = Backoff(self, deadline, self.patience.retries)
        while True:
            try:
                return attempt()
            except PASSING as error:
                backoff.pause_or_raise(error)

    def _terms(self, deadline: float) -> dict[str, Any]:
        return {"timeout": _seconds_until(deadline), "metadata": self._headers.metadata()}

    def _explain(self, error: grpc.RpcError, method: str) -> FurrowError:
        status, message = error.code().name, error.details() or ""
        if status == "DEADLINE_EXCEEDED":
            return DeadlineExceededError(f"{method} at {self._address} ran out of time")
        if status == "UNAUTHENTICATED" and not self._headers.has_token:
            message = "the service needs a token; give token or token_file, or set FURROW_TOKEN"
        if status == "UNAVAILABLE" and message.startswith(_NO_CONNECTION):
            message = (
                f"no service answers at {self._address} ({message}). If one runs there, check "
                "server_ca if it has TLS, client_cert if that is mutual, "
                "and plaintext if it has none"
            )
        return error_of(status, message, _problem_in(error))


def _problem_in(error: grpc.RpcError) -> Problem | None:
    trailer = dict(error.trailing_metadata() or ()).get("grpc-status-details-bin", b"")
    problem = Problem()
    # A proxy may have put details of its own there.
    with contextlib.suppress(DecodeError):
        if any(one.Unpack(problem) for one in StatusDetails.FromString(trailer).details):
            return problem
    return None
