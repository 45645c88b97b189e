"""A simulated identity provider. PyJWT makes its keys' JSON and its tokens.

Run as a program, it writes stored/ anew, for the tests that set the clock and for the benchmark.
"""

import json
import time
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

ISSUER = "https://id.example/realms/farms"
AUDIENCE = "furrow"
FLAGS = ("--jwt-issuer", ISSUER, "--jwt-audience", AUDIENCE)
# As a claim's value, leaves the claim out.
ABSENT = object()
CURVES = {"ES256": ec.SECP256R1, "ES384": ec.SECP384R1, "ES512": ec.SECP521R1}


def claims(**changes: Any) -> dict[str, Any]:
    usual = {
        "iss": ISSUER,
        "aud": AUDIENCE,
        "sub": "erp",
        "exp": int(time.time()) + 86400,
        "scope": "openid predict ingest",
        "owner": "north",
    }
    return {name: value for name, value in (usual | changes).items() if value is not ABSENT}


class Key:
    def __init__(self, kid: str | None, algorithm: str = "ES256", bits: int = 2048) -> None:
        self.algorithm = algorithm
        self.id = {"kid": kid} if kid else {}
        self.private: Any
        if algorithm in CURVES:
            self.private = ec.generate_private_key(CURVES[algorithm]())
        elif algorithm == "EdDSA":
            self.private = ed25519.Ed25519PrivateKey.generate()
        else:
            self.private = rsa.generate_private_key(65537, bits)

    def jwk(self, **more: Any) -> dict[str, Any]:
        algorithm = jwt.get_algorithm_by_name(self.algorithm)
        return algorithm.to_jwk(self.private.public_key(), as_dict=True) | self.id | more

    def sign(self, text: str, algorithm: str | None = None, **header: Any) -> str:
        """Signs any text as the claims."""
        chosen = algorithm or self.algorithm
        return jwt.api_jws.encode(text.encode(), self.private, chosen, self.id | header)

    def token(self, **changes: Any) -> str:
        return jwt.encode(claims(**changes), self.private, self.algorithm, self.id)


def key_set(*keys: dict[str, Any]) -> str:
    return json.dumps({"keys": keys})


def groups(count: int) -> list[str]:
    """Ids of the length that Entra gives groups."""
    return [f"{number:08x}-0000-4000-8000-000000000000" for number in range(count)]


def store(folder: Path) -> None:
    keys = [Key(name.lower(), name) for name in ("RS256", "ES256", "EdDSA")]
    # 2020-01-01, from 00:00 to 01:00 UTC.
    times = {"nbf": 1577836800, "exp": 1577840400}
    files = {f"{key.algorithm.lower()}.jwt": key.token(**times) for key in keys}
    files["rs256-groups.jwt"] = keys[0].token(**times, groups=groups(100))
    files["keys.json"] = key_set(*(key.jwk() for key in keys))
    files["keys-without-es256.json"] = key_set(keys[0].jwk(), keys[2].jwk())
    for name, text in files.items():
        (folder / name).write_text(text)


if __name__ == "__main__":
    store(Path(__file__).parent / "stored")
