"""A JWKS at a URL, served by a simulated provider on loopback."""

import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from asking import ask, caller, eventually, refusal
from provider import FLAGS, Key, key_set

OLD, NEW = Key("old"), Key("new", "EdDSA")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.fetches += 1
        site.answering.wait()
        self.send_response(site.status)
        self.send_header("Location", "/moved")
        self.end_headers()
        self.wfile.write(site.body.encode())

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/jwks"
        self.status, self.body, self.fetches = 200, key_set(OLD.jwk()), 0
        self.answering = threading.Event()
        self.answering.set()


@pytest.fixture
def site():
    with Site() as serving:
        threading.Thread(target=serving.serve_forever, args=(0.01,), daemon=True).start()
        yield serving
        serving.answering.set()
        serving.shutdown()


def failed_start(start_server, url):
    with pytest.raises(AssertionError, match="the JWKS at --jwks") as caught:
        start_server("--jwks", url, *FLAGS)
    return str(caught.value)


def test_a_new_key_is_fetched_when_a_token_names_it_and_the_old_one_ends(start_server, site):
    server = start_server("--jwks", site.url, *FLAGS)
    old, new = OLD.token(), NEW.token()
    assert caller(server, old)

    site.body = key_set(NEW.jwk())
    eventually(lambda: ask(server, new)[0] == 200)

    assert "withdrawn" in refusal(server, old)


@pytest.mark.parametrize(("status", "body"), [(503, key_set()), (200, "<html>")])
def test_the_last_good_keys_stay(start_server, site, status, body):
    server = start_server("--jwks", site.url, *FLAGS)
    site.status, site.body = status, body

    refusal(server, NEW.token())
    eventually(lambda: "the last good ones stay" in server.log.read_text())

    assert caller(server, OLD.token())


def test_a_provider_that_hangs_holds_up_no_call_revocation_or_stop(
    start_server, site, cli, tmp_path
):
    file = ("--tokens", tmp_path / "tokens")
    secret = cli("token", "new", "ops", "--scope", "admin", *file).strip()
    server = start_server("--jwks", site.url, *FLAGS, *file)
    site.answering.clear()

    refusal(server, NEW.token())
    eventually(lambda: site.fetches > 1)

    assert caller(server, OLD.token())
    cli("token", "revoke", "ops", *file)
    eventually(lambda: ask(server, secret)[0] == 401)
    server.process.terminate()
    assert server.process.wait(120) == 0


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (404, "", "HTTP status 404"),
        (302, "", "no redirect is followed"),
        (200, " " * 2**20 + key_set(OLD.jwk()), "over 1 MiB"),
        (200, '{"jwks_uri": "/jwks"}', "the URL in its jwks_uri"),
    ],
    ids=["missing", "moved", "large", "configuration"],
)
def test_a_bad_reply_stops_a_start(start_server, site, status, body, words):
    site.status, site.body = status, body

    assert words in failed_start(start_server, site.url)
    assert site.fetches == 1


def test_plain_http_is_only_for_what_is_plainly_loopback(start_server, site):
    # The first is this same site, by an address that does not count as loopback.
    for start in "http://[::ffff:127.0.0.1]", "ftp://127.0.0.1":
        url = site.url.replace("http://127.0.0.1", start)
        assert "must be https" in failed_start(start_server, url)
    assert "hush" not in failed_start(start_server, site.url.replace("//", "//user:hush@"))
    assert site.fetches == 0


@pytest.mark.parametrize("name", ["IP:127.0.0.1", "DNS:other.example"])
def test_https_needs_a_trusted_certificate_for_that_host(start_server, tmp_path, monkeypatch, name):
    certificate, key = tmp_path / "site.crt", tmp_path / "site.key"
    command = "openssl req -x509 -newkey ed25519 -nodes -days 2 -subj /CN=site"
    more = ["-addext", f"subjectAltName={name}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *more], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with Site() as site:
        site.socket = context.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        url = site.url.replace("http", "https")

        assert "certificate" in failed_start(start_server, url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        if name == "IP:127.0.0.1":
            assert caller(start_server("--jwks", url, *FLAGS), OLD.token())
        else:
            assert "host name" in failed_start(start_server, url)
        site.shutdown()
