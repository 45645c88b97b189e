"""Who may call over HTTP, and how much."""

import http.client
import re
import signal
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from calls import JOB, call, connect, form, raw

FUEL = "/v1/predict/fuel"


def routes(server):
    paths = call(server, "GET", "/openapi.json").json["paths"]
    return [(v.upper(), re.sub(r"{\w+}", "a", path)) for path in paths for v in paths[path]]


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://farm.example"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "farm.example", "Origin": "http://farm.example"},
        {"Host": "localhost.farm.example:8080"},
        {"Host": "127.0.0.1.farm.example"},
    ],
    ids=str,
)
def test_another_sites_page_reaches_no_route(server, headers):
    for verb, path in [*routes(server), ("POST", "/v2/models/fuel/infer")]:
        reply = call(server, verb, path, headers=headers)
        assert reply.status == 403
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_no_route_takes_a_type_that_a_page_can_send_unasked(server):
    posts = [path for verb, path in routes(server) if verb == "POST"]
    for path in posts:
        for kind in "text/plain; application/json", "application/x-www-form-urlencoded", None:
            headers = {"Content-Type": kind} if kind else {}
            assert call(server, "POST", path, b"{}", headers).status == 415
    assert call(server, "POST", "/v1/jobs", *form(("a", b"{}"))).status == 415
    assert call(server, "OPTIONS", FUEL).status == 405


def test_its_own_pages_and_names_pass(start_server):
    server = start_server("--http-hosts", "Furrow.example")
    for headers in [
        {"Origin": server.http, "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost:9000", "Origin": "http://localhost:9000"},
        {"Host": "[::1]:8080"},
        {"Host": "furrow.example:8080"},
        {"Origin": "https://furrow.example"},
    ]:
        assert call(server, "POST", FUEL, JOB, headers).status == 200
    assert call(server, "POST", FUEL, JOB, {"Origin": "https://furrow.example:444"}).status == 403
    page = call(server, "GET", "/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_tokens_scopes_and_owners_hold(start_server, cli, tmp_path):
    tokens = tmp_path / "tokens"

    def bearer(name, *flags):
        secret = cli("token", "new", name, "--tokens", tokens, *flags).strip()
        return {"Authorization": f"Bearer {secret}"}

    north = bearer("north", "--scope", "admin", "--owner", "north")
    south = bearer("south", "--scope", "admin", "--owner", "south")
    asker = bearer("asker", "--scope", "predict")
    server = start_server("--tokens", tokens)
    for verb, path in routes(server):
        reply = call(server, verb, path)
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        allowed = re.fullmatch(r"/v1/((predict|columns|convert)/.*|plan|outlook)", path) or (
            verb == "GET" and path in ("/v1/models", "/v1/models/a", "/v1/vocabulary", "/v1/caller")
        )
        assert (call(server, verb, path, headers=asker).status != 403) == bool(allowed), path

    rows = "/v1/datasets/north.a/rows"
    body, headers = form(("a.csv", b"x,y\n1,2\n"))
    assert call(server, "POST", rows + "?task=table", body, headers | north).status == 200
    assert call(server, "GET", rows, headers=south).status == 404
    # A stranger's body is not asked for.
    head = f"POST {rows} HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\n"
    head += "Expect: 100-continue\r\nContent-Length: 500000000\r\n\r\n"
    assert raw(server, head.encode()).startswith(b"HTTP/1.1 401")


def certificate(folder, name):
    pair = folder / f"{name}.crt", folder / f"{name}.key"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "ec",
        "-pkeyopt",
        "ec_paramgen_curve:P-256",
        "-nodes",
        "-days",
        "2",
    ]
    command += ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-out", pair[0], "-keyout", pair[1]], check=True, capture_output=True)
    return pair


def test_mutual_tls_admits_only_its_clients_and_follows_the_files(start_server, tmp_path):
    own, client, stranger = (certificate(tmp_path, name) for name in ("own", "erp", "stranger"))
    server = start_server("--tls-cert", own[0], "--tls-key", own[1], "--tls-client-ca", client[0])

    def answers(pair):
        tls = ssl.create_default_context(cafile=own[0])
        if pair:
            tls.load_cert_chain(*pair)
        try:
            file = call(server, "GET", "/v1/models/fuel/file", tls=tls).body
        except OSError:
            return None
        return call(server, "POST", "/v1/models/a/versions", *form(("a", file)), tls=tls).json

    assert answers(client)["creator"].startswith("erp at ipv4:127.0.0.1")
    assert not answers(stranger)
    assert not answers(None)
    with pytest.raises((ConnectionError, http.client.HTTPException)):
        call(server, "POST", FUEL, JOB)
    certificate(tmp_path, "own")
    eventually(lambda: answers(client))


def test_an_open_address_needs_credentials(start_server):
    with pytest.raises(AssertionError, match="not a loopback address"):
        start_server("--http", "0.0.0.0:0")


def test_more_slow_callers_than_places_leave_predictions_and_uploads_alone(start_server):
    server = start_server("--max-streams", "2", "--max-calls", "2")
    address = urlsplit(server.http)
    head = b"POST /v1/logs HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\n"
    with ExitStack() as stack:
        for i in range(300):
            slow = stack.enter_context(socket.create_connection((address.hostname, address.port)))
            slow.sendall(head + b"Content-Length: 500000000\r\n\r\ntime," * (i % 2))
        assert call(server, "POST", FUEL, JOB).status == 200
        rows = form(("a.csv", b"x,y\n1,2\n"))
        assert call(server, "POST", "/v1/datasets/a/rows?task=table", *rows).status == 200


def test_downloads_that_nobody_reads_leave_streams_to_others(start_server):
    server = start_server("--max-streams", "140")
    wide = b"id,y\n" + b"".join(b"%0120d,1\n" % row for row in range(60000))
    assert call(server, "POST", "/v1/datasets/a/rows?task=table", *form(("a", wide))).status == 200
    with ExitStack() as stack:
        for _ in range(150):
            slow = stack.enter_context(closing(connect(server)))
            slow.connect()
            slow.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            slow.request("GET", "/v1/datasets/a/rows")
            stack.enter_context(slow.getresponse())
        rows = form(("a.csv", b"x,y\n1,2\n"))
        assert call(server, "POST", "/v1/datasets/b/rows?task=table", *rows).status == 200
        eventually(lambda: call(server, "GET", "/v1/datasets/a/rows").body == wide)


def test_a_watch_counts_as_a_stream_until_its_caller_goes_or_the_service_stops(
    start_server, examples
):
    server = start_server("--max-streams", "1", "--workers", "0")
    rows = form(("a.csv", (examples / "fuel-jobs.csv").read_bytes()))
    call(server, "POST", "/v1/datasets/a/rows?task=fuel", *rows)
    job = call(server, "POST", "/v1/jobs", {"model": "a", "dataset": "a"}).json["id"]

    def watch():
        connection = connect(server)
        connection.request("GET", f"/v1/jobs/{job}/events")
        response = connection.getresponse()
        assert b'"state":"queued"' in response.readline()
        return connection, response

    connection, response = watch()
    with closing(connection), response:
        refused = call(server, "GET", "/v1/datasets/a/rows")
        assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
    eventually(lambda: call(server, "GET", "/v1/datasets/a/rows").status == 200)

    connection, response = watch()
    server.process.send_signal(signal.SIGTERM)
    assert re.search(rb"event: error\ndata: .*UNAVAILABLE", response.read())
    assert server.process.wait() == 0
