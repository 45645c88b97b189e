"""Which signed tokens a service takes, and for whom."""

import hmac
import json
import subprocess

import jwt
import pytest
from asking import ask, caller, refusal
from conftest import program_path, servers
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from jwt.utils import base64url_encode
from provider import ABSENT, FLAGS, ISSUER, Key, claims, groups, key_set

RSA = Key("rsa", "RS256")
KEY = Key("es256")
OTHERS = [Key(name.lower(), name) for name in ("ES384", "ES512", "EdDSA")]
WEAK = Key("weak", "RS256", bits=1024)
OPERATOR = {"realm_access": {"roles": ["staff", "furrow-operator"]}}
CLAIMS = json.dumps(claims())

pytestmark = pytest.mark.filterwarnings("ignore:The RSA key is 1024 bits")


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "jwks.json"
    path.write_text(
        key_set(
            RSA.jwk(kid="for-encryption", use="enc"),
            RSA.jwk(kid="for-wrapping", key_ops=["wrapKey"]),
            {"kty": "AKP", "kid": "of-the-future", "pub": "AA"},
            {"kty": "OKP", "crv": "X25519", "x": "AA"},
            {"kty": "oct", "kid": "shared", "k": base64url_encode(b"s" * 32).decode()},
            RSA.jwk(kid="only-rs256", alg="RS256", use="sig", x5t="AA"),
            *(key.jwk() for key in (WEAK, RSA, KEY, *OTHERS)),
        )
    )
    return path


@pytest.fixture(scope="module")
def service(tmp_path_factory, keys):
    operator = ("--jwt-operator-claim", "realm_access.roles=furrow-operator")
    with servers(tmp_path_factory) as start:
        yield start("--jwks", keys, *FLAGS, *operator, "--log-level", "debug")


def by_hand(header, sign=lambda _text: b""):
    """For what PyJWT declines to make."""
    text = b".".join(base64url_encode(part.encode()) for part in (json.dumps(header), CLAIMS))
    return (text + b"." + base64url_encode(sign(text))).decode()


def test_the_caller_is_whom_the_claims_name(service):
    assert caller(service, KEY.token(exp=4102444800.5)) == {
        "name": "erp",
        "owner": "north",
        "scopes": ["predict", "ingest"],
        "expire_time": "2100-01-01T00:00:00Z",
    }


@pytest.mark.parametrize(
    ("key", "algorithm"),
    [(RSA, kind + bits) for kind in ("RS", "PS") for bits in ("256", "384", "512")]
    + [(key, key.algorithm) for key in (KEY, *OTHERS)],
)
def test_each_algorithm_takes_its_signature_and_no_other(service, key, algorithm):
    head, body, signature = key.sign(CLAIMS, algorithm).split(".")
    _, south, souths = key.sign(json.dumps(claims(owner="south")), algorithm).split(".")

    assert caller(service, f"{head}.{body}.{signature}")["owner"] == "north"
    # Now that the token is cached.
    for parts in (south, signature), (body, souths), (body, ""), (body, "A" * len(signature)):
        assert "signature is not valid" in refusal(service, ".".join((head, *parts)))


def test_a_token_need_not_name_its_key(service):
    assert caller(service, jwt.encode(claims(), RSA.private, "PS256"))
    assert "signature" in refusal(service, Key(None).token())


def test_no_token_goes_unsigned_or_signed_with_a_secret(service):
    public = RSA.private.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    for token in (
        jwt.encode(claims(), None, "none"),
        by_hand({"alg": "nOnE", "kid": "rsa"}),
        by_hand({"kid": "rsa"}),
        by_hand({"alg": ["RS256"]}),
        jwt.encode(claims(), b"s" * 32, "HS256", {"kid": "shared"}),
        by_hand({"alg": "HS256", "kid": "rsa"}, lambda text: hmac.digest(public, text, "sha256")),
    ):
        assert "alg is not accepted" in refusal(service, token)


@pytest.mark.parametrize(
    "header",
    [{"jku": "keys.json"}, {"x5u": "keys.pem"}, {"jwk": KEY.jwk()}, {"crit": ["exp"]}],
    ids=lambda header: next(iter(header)),
)
def test_a_header_brings_neither_keys_nor_extensions(service, header):
    assert f"header has {next(iter(header))}" in refusal(service, KEY.sign(CLAIMS, **header))


def test_a_key_signs_only_what_it_is_for(service):
    assert caller(service, RSA.sign(CLAIMS, kid="only-rs256"))
    for token in (
        RSA.sign(CLAIMS, "PS256", kid="only-rs256"),
        RSA.sign(CLAIMS, kid="es256"),
        KEY.sign(CLAIMS, kid="rsa"),
        KEY.sign(CLAIMS, kid="es384"),
    ):
        assert "which its key is not for" in refusal(service, token)
    for kid in "for-encryption", "for-wrapping", "nobodys":
        assert "key is unknown" in refusal(service, RSA.sign(CLAIMS, kid=kid))
    assert "key is unknown" in refusal(service, WEAK.token())
    assert "key 7 has 1024 bits" in service.log.read_text()
    assert "6 of the JWKS's 12 keys can verify" in service.log.read_text()


def test_what_is_no_token(service):
    token = KEY.token()
    for text in "x", "..", "a.b.c", token + "==", token + ".a.b", token.replace(".", ". ", 1):
        assert "not a signed JWT" in refusal(service, text)
    assert "unknown" in refusal(service, "furrow_erp_0123")
    twice = CLAIMS.replace("{", '{"owner": "south", ', 1)
    for text in twice, "[]", CLAIMS[:-1], CLAIMS + "\0", '{"a":' + "[" * 4000 + "]" * 4000 + "}":
        assert "not a JSON object" in refusal(service, KEY.sign(text))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"iss": ISSUER + "/"}, f'expected exactly "{ISSUER}"'),
        ({"iss": ABSENT}, "iss"),
        ({"aud": "furrow-test"}, "aud"),
        ({"aud": ["account", ["furrow"]]}, "aud"),
        ({"aud": {"name": "furrow"}}, "aud"),
        ({"aud": ABSENT}, "aud"),
        ({"exp": ABSENT}, "has no exp"),
        ({"exp": "4102444800"}, "exp is not a time"),
        ({"exp": None}, "exp is not a time"),
        ({"exp": 4102444800_000}, "seconds since 1970"),
        ({"exp": 1577840400}, "expired at 2020-01-01T01:00:00Z"),
        ({"nbf": 4102444800}, "not valid before 2100"),
        ({"nbf": "now"}, "nbf is not a time"),
        ({"owner": ABSENT}, "no claim owner"),
        ({"owner": ABSENT, "realm_access": {"roles": ["furrow-operators"]}}, "no claim owner"),
        ({"owner": ABSENT, "scope": "admin"}, "no claim owner"),
    ],
    ids=str,
)
def test_claims_that_are_refused(service, changes, words):
    assert words in refusal(service, KEY.token(**changes))


@pytest.mark.parametrize(
    "owner", ["", None, 7, False, [], ["north"], {}, " ", "North", "north.x", "n\0", "n" * 64]
)
def test_a_bad_owner_is_refused_even_beside_the_operators_claim(service, owner):
    assert "claim owner" in refusal(service, KEY.token(owner=owner, **OPERATOR))


def test_an_operator_has_the_stated_claim_and_no_owner(service):
    assert not caller(service, KEY.token(owner=ABSENT, **OPERATOR)).get("owner")
    assert caller(service, KEY.token(**OPERATOR))["owner"] == "north"


def test_without_an_operator_claim_every_token_needs_an_owner(start_server, keys):
    name = "https://farms.example/owner"
    server = start_server("--jwks", keys, *FLAGS, "--jwt-owner-claim", name)

    assert caller(server, KEY.token(**{name: "south"}))["owner"] == "south"
    assert f"no claim {name}" in refusal(server, KEY.token(**OPERATOR, **{"": ""}))


@pytest.mark.parametrize(
    ("rule", "yes", "no"),
    [
        ("staff=true", True, False),
        ("scope=ops", "admin ops", "admin devops"),
        ("a=b c", "b c", "b"),
    ],
)
def test_other_forms_of_the_two_claims(start_server, keys, rule, yes, no):
    rules = ("--jwt-owner-claim", "farm.id", "--jwt-operator-claim", rule)
    server = start_server("--jwks", keys, *FLAGS, *rules)
    name = rule.partition("=")[0]

    assert not caller(server, KEY.token(**{name: yes})).get("owner")
    assert "no claim farm.id" in refusal(server, KEY.token(**{name: no}))
    assert caller(server, KEY.token(farm={"id": "south"}))["owner"] == "south"
    assert "claim farm.id" in refusal(server, KEY.token(farm=None, **{name: yes}))


@pytest.mark.parametrize(
    "changes",
    [
        {"scope": "openid profile train  predict", "aud": ["account", "furrow"]},
        {"scope": ["train", "predict", 7]},
        {"scope": ABSENT, "scp": "predict User.Read train"},
        {"scope": ABSENT, "scp": ["offline_access", "predict", "train"]},
        {"scope": "predict Admin admin:read", "scp": ["train"], "roles": ["admin"]},
    ],
    ids=str,
)
def test_scopes_in_each_providers_form(service, changes):
    assert caller(service, KEY.token(**changes))["scopes"] == ["predict", "train"]


def test_a_token_with_none_of_our_scopes_may_do_nothing(service):
    for scope in "openid email", "", ABSENT, {"admin": "admin"}:
        status, message = ask(service, KEY.token(scope=scope))
        assert (status, "none of predict, ingest" in message) == (403, True)


def test_a_subject_is_one_harmless_word(service):
    for changes, name in (
        ({"sub": "auth0|5f7c@clients"}, "auth0|5f7c@clients"),
        ({"sub": "a at b\n\x1b[2J%é"}, "a%20at%20b%0A%1B[2J%25%C3%A9"),
        ({"sub": "x" * 1000}, "x" * 255),
        ({"sub": ABSENT, "client_id": "bridge"}, "bridge"),
        ({"sub": 7}, "(unnamed)"),
    ):
        assert caller(service, KEY.token(**changes))["name"] == name


def test_a_large_token_passes_both_ports_and_a_larger_is_told_why_not(service):
    def over_grpc(token):
        command = [program_path(), "models", "list", "--server", service.grpc]
        settings = {"FURROW_TOKEN": token}
        return subprocess.run(command, env=settings, capture_output=True, text=True, check=False)

    large, larger = RSA.token(groups=groups(220)), RSA.token(groups=groups(240))
    assert 11_500 < len(large) <= 12_288 < len(larger)

    assert caller(service, large)
    assert "fuel" in over_grpc(large).stdout
    assert "limit is 12288" in refusal(service, larger)
    assert "limit is 12288" in over_grpc(larger).stderr


def test_the_log_has_the_subject_and_no_part_of_a_token(start_server, keys):
    server = start_server("--jwks", keys, *FLAGS, "--log-level", "debug")
    tokens = [KEY.token(aud="private-audience"), KEY.token(sub="last", email="private-address")]

    assert [ask(server, token)[0] for token in tokens] == [401, 200]
    server.process.terminate()
    server.process.wait()

    log = server.log.read_text()
    assert '"token_name":"last"' in log
    assert not [part for part in (*".".join(tokens).split("."), "private-") if part in log]


def test_a_file_of_tokens_works_beside_them(start_server, cli, keys, tmp_path):
    file = ("--tokens", tmp_path / "tokens")
    secret = cli("token", "new", "ops", "--scope", "admin", "--expires", "2100-01-01", *file)
    server = start_server("--jwks", keys, *FLAGS, *file)

    assert caller(server, secret.strip())["expire_time"] == "2100-01-01T00:00:00Z"
    assert caller(server, KEY.token())["name"] == "erp"
    assert "needs a token" in refusal(server, "")
