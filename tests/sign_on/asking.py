"""Asks a service who its caller is."""

import http.client
import json
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit


def ask(server: Any, token: str) -> tuple[int, Any]:
    """The HTTP status, with the caller or else the error's message."""
    address = urlsplit(server.http).netloc
    with closing(http.client.HTTPConnection(address, timeout=120)) as connection:
        connection.request("GET", "/v1/caller", headers={"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        body = json.load(response)
    return response.status, body if response.status == 200 else body["error"]["message"]


def caller(server: Any, token: str) -> dict[str, Any]:
    status, body = ask(server, token)
    assert status == 200, body
    return body


def refusal(server: Any, token: str) -> str:
    status, body = ask(server, token)
    assert status == 401, body
    return body


def eventually(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
