import subprocess

import pytest

import furrow


def certify(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    paths = ["-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *subject, *paths], check=True, capture_output=True)
    return certificate, key


def as_remote(address):
    """The same service, by a name that does not count as loopback."""
    return f"dns:///{address}"


def test_tls_and_tokens(start_server, connect, cli, job, tmp_path, monkeypatch):
    ca, key = certify(tmp_path, "server")
    secret = cli("token", "new", "erp", "--scope", "predict", "--tokens", tmp_path / "tokens")
    (tmp_path / "secret").write_text(secret, encoding="utf-8-sig")
    server = start_server("--tls-cert", ca, "--tls-key", key, "--tokens", tmp_path / "tokens")

    client = connect(server.grpc, server_ca=ca, token_file=tmp_path / "secret")
    assert client.predict("fuel", job)["fuel_l"] > 0
    with pytest.raises(furrow.PermissionDeniedError):
        client.datasets.upload("big", [{"text": "x" * 3_000_000}], task="table")
    with pytest.raises(furrow.UnauthenticatedError, match="FURROW_TOKEN"):
        connect(server.grpc, server_ca=ca).models.list()
    with pytest.raises(furrow.UnavailableError, match="check server_ca"):
        connect(server.grpc, token=secret, retries=0).models.list()
    with pytest.raises(furrow.UnavailableError):
        connect(as_remote(server.grpc), token=secret, retries=0).models.list()

    monkeypatch.setenv("FURROW_TOKEN", secret)
    monkeypatch.setenv("SSL_CERT_FILE", str(ca))
    assert connect(as_remote(server.grpc)).models.list()
    monkeypatch.setenv("FURROW_SERVER", server.grpc)
    monkeypatch.setenv("FURROW_SERVER_CA", str(ca))
    assert connect().models.list()
    with pytest.raises(furrow.UnauthenticatedError):
        connect(token="wrong").models.list()


def test_each_call_has_the_latest_token_of_a_function_or_a_file(
    start_server, connect, cli, tmp_path
):
    tokens, file = tmp_path / "tokens", tmp_path / "secret"
    old, new = (cli("token", "new", n, "--scope", "train", "--tokens", tokens) for n in "ab")
    server = start_server("--tokens", tokens)

    by_function = connect(server.grpc, token=iter([old, new, None]).__next__)
    assert [by_function.whoami().name for _ in range(2)] == ["a", "b"]
    with pytest.raises(furrow.InvalidArgumentError, match="NoneType; expected a str"):
        by_function.whoami()

    file.write_text(old)
    by_file = connect(server.grpc, token_file=file)
    file.write_text("")
    assert by_file.whoami().name == "a"
    file.write_text(new)
    assert by_file.whoami().name == "b"


def test_a_watch_outlasts_its_token_only_if_that_can_be_renewed(
    start_server, connect, cli, examples, tmp_path
):
    tokens = tmp_path / "tokens"
    old, new = (cli("token", "new", n, "--scope", "train", "--tokens", tokens) for n in "ab")
    server = start_server("--tokens", tokens, "--workers", "0")
    latest = [old]
    client = connect(server.grpc, token=lambda: latest[-1])
    client.datasets.upload("jobs", examples / "fuel-jobs.csv", task="fuel")
    job = client.jobs.create("mine", dataset="jobs")
    renewed, fixed = client.jobs.watch(job), connect(server.grpc, token=old).jobs.watch(job)
    assert next(renewed).state == next(fixed).state == "queued"

    latest.append(new)
    cli("token", "revoke", "a", "--tokens", tokens)

    with pytest.raises(furrow.UnauthenticatedError):
        next(fixed)
    assert next(renewed).state == "queued"


def test_mutual_tls(start_server, connect, tmp_path):
    ca, key = certify(tmp_path, "server")
    own, own_key = certify(tmp_path, "client")
    server = start_server("--tls-cert", ca, "--tls-key", key, "--tls-client-ca", own)

    assert connect(server.grpc, server_ca=ca, client_cert=own, client_key=own_key).models.list()
    with pytest.raises(furrow.UnavailableError):
        connect(server.grpc, server_ca=ca, retries=0).models.list()


def test_nothing_goes_in_clear_beyond_loopback_unless_asked(relay, connect, monkeypatch):
    with pytest.raises(furrow.UnavailableError, match="plaintext"):
        connect(as_remote(relay.address), token="secret", retries=0).models.list()
    assert relay.calls == []

    assert connect(as_remote(relay.address), token="secret", plaintext=True).models.list()
    monkeypatch.setenv("FURROW_PLAINTEXT", "true")
    assert connect(as_remote(relay.address)).models.list()
    monkeypatch.setenv("FURROW_PLAINTEXT", "0")
    assert connect(as_remote(relay.address)).tls


def test_which_addresses_are_loopback():
    for address in ("localhost:1", "127.0.0.1:1", "127.8.9.1:1", "[::1]:1"):
        assert furrow._access.is_loopback(address)
    for address in ("127.0.0.1.example:1", "localhost.example:1", "0.0.0.0:1", "[::]:1"):
        assert not furrow._access.is_loopback(address)


def test_the_token_is_never_shown(server, connect):
    client = connect(server.grpc, token="hush")
    parts = (client, client._connection, client._connection._headers)
    assert "hush" not in repr([parts, *map(vars, parts)])

    with pytest.raises(furrow.InvalidArgumentError, match="not one word") as caught:
        connect(server.grpc, token="Bearer hush")
    assert "hush" not in str(caught.value)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"client_cert": __file__}, "both client_cert and client_key"),
        ({"server_ca": __file__, "plaintext": True}, "no use for a certificate"),
        ({"token": "a", "token_file": __file__}, "not both"),
    ],
)
def test_settings_that_contradict_each_other(server, arguments, words):
    with pytest.raises(furrow.InvalidArgumentError, match=words):
        furrow.Client(server.grpc, **arguments)


def test_a_url_is_no_address(server):
    with pytest.raises(furrow.InvalidArgumentError, match="HOST:PORT of the service's gRPC port"):
        furrow.Client(server.http)
