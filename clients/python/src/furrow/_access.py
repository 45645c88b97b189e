"""Where the service is and how to be let in, by the CLI's rules (docs/reference/access.md)."""

import contextlib
import getpass
import ipaddress
import os
import re
import ssl
from collections.abc import Callable
from pathlib import Path

import grpc

from furrow._errors import InvalidArgumentError

FilePath = str | os.PathLike[str]
Token = str | Callable[[], str]

_DEFAULT_ADDRESS = "127.0.0.1:50051"


def address_of(given: str | None) -> str:
    address = given or os.environ.get("FURROW_SERVER") or _DEFAULT_ADDRESS
    if not re.fullmatch(r"(?!https?://)\S+:[0-9]+", address):
        raise InvalidArgumentError(
            f"the address is {address!r}; expected the HOST:PORT of the service's gRPC port, "
            f"such as {_DEFAULT_ADDRESS}"
        )
    return address


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0]
    try:
        if host.startswith("[") and host.endswith("]"):
            return ipaddress.IPv6Address(host[1:-1]).is_loopback
        return host == "localhost" or ipaddress.IPv4Address(host).is_loopback
    except ValueError:
        return False


def credentials_of(
    address: str,
    server_ca: FilePath | None,
    client_cert: FilePath | None,
    client_key: FilePath | None,
    plaintext: bool | None,
) -> grpc.ChannelCredentials | None:
    """None stands for no TLS."""
    roots = _read(server_ca or os.environ.get("FURROW_SERVER_CA"))
    chain = _read(client_cert or os.environ.get("FURROW_CLIENT_CERT"))
    key = _read(client_key or os.environ.get("FURROW_CLIENT_KEY"))
    if plaintext is None:
        plaintext = _switch("FURROW_PLAINTEXT")
    if bool(chain) != bool(key):
        raise InvalidArgumentError("give both client_cert and client_key")
    certified = bool(roots or chain)
    if plaintext and certified:
        raise InvalidArgumentError("plaintext leaves no use for a certificate; drop one of them")
    if plaintext or (is_loopback(address) and not certified):
        return None
    # grpcio would trust a list of its own, and so miss a company's CA.
    roots = roots or _read(ssl.get_default_verify_paths().cafile)
    return grpc.ssl_channel_credentials(roots, key, chain)


class Headers:
    """What each call says of its caller. A class, so that no repr shows the token."""

    def __init__(self, token: Token | None, token_file: FilePath | None) -> None:
        if token is not None and token_file is not None:
            raise InvalidArgumentError("give token or token_file, not both")
        path = token_file or os.environ.get("FURROW_TOKEN_FILE")
        if token is None and path:
            token = _token_in(Path(path).expanduser().absolute())
        elif token is None:
            token = os.environ.get("FURROW_TOKEN", "")
        self.has_token = callable(token) or bool(_checked(token))
        # Whether a later call may have another token.
        self.is_renewable = callable(token)
        self._token: Callable[[], str] = lambda: _checked(token() if callable(token) else token)
        self._actor = ""
        # A container's user may have no name.
        with contextlib.suppress(KeyError, OSError):
            self._actor = re.sub(r"[^!-~]", "_", getpass.getuser())

    def metadata(self) -> tuple[tuple[str, str], ...]:
        token = self._token()
        pairs = {"authorization": token and f"Bearer {token}", "furrow-actor": self._actor}
        return tuple((name, value) for name, value in pairs.items() if value)


def _checked(token: object) -> str:
    if not isinstance(token, str):
        raise InvalidArgumentError(f"the token is of type {type(token).__name__}; expected a str")
    word = token.removeprefix("\N{BYTE ORDER MARK}").strip()
    # gRPC's own complaint would quote it.
    if not re.fullmatch(r"[!-~]*", word):
        raise InvalidArgumentError(
            "the token is not one word; "
            "expected only a signed token, or the secret that `furrow token new` printed"
        )
    return word


def _token_in(path: Path) -> Token:
    """Signed tokens expire, so a file is read for each call. A pipe can be read only once."""

    def read() -> str:
        return _checked((_read(path) or b"").decode(errors="replace"))

    last = read()

    def latest() -> str:
        nonlocal last
        # A file that is being rewritten leaves the last good token in use.
        with contextlib.suppress(OSError, InvalidArgumentError):
            last = read() or last
        return last

    return latest if path.is_file() else last


def _read(path: FilePath | None) -> bytes | None:
    if not path:
        return None
    content = Path(path).expanduser().read_bytes()
    if not content:
        raise InvalidArgumentError(f"{path} is empty")
    return content


def _switch(variable: str) -> bool:
    word = os.environ.get(variable, "").lower()
    if word in ("1", "true", "yes", "on"):
        return True
    if word in ("", "0", "false", "no", "off"):
        return False
    raise InvalidArgumentError(f"{variable} is {word!r}; expected true or false")
