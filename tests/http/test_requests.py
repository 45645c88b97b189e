"""Bodies, URLs and HTTP itself, good and bad."""

import io
import json
import random
import zipfile
from email.utils import format_datetime, parsedate_to_datetime

import pytest
from calls import JOB, JSON, call, connect, form, raw

FUEL = "/v1/predict/fuel"
CSV = {"Content-Type": "text/csv"}


def test_a_file_gives_what_the_command_gives_however_it_is_sent(server, cli, examples):
    path = examples / "fuel.csv"
    expected = json.loads(cli("predict", "fuel", path, "--format", "json", "--server", server.grpc))
    data = path.read_bytes()
    one_byte_chunks = (data[i : i + 1] for i in range(len(data)))
    for body, headers in (data, CSV), (one_byte_chunks, CSV), form(("é.csv", data)):
        assert call(server, "POST", FUEL, body, headers).json == expected


def test_the_query_says_how_to_read_a_file_and_the_reply_what_was_left_out(server):
    query = "?allow_partial&model=fuel%402&set=total_time_s=3600&map=Power+(hp)=rated_power_kw:hp"
    reply = call(server, "POST", FUEL + query, b"Power (hp),operaton\n190,a\n0,b\n", CSV).json
    assert reply["results"][0]["fuel_l"]["value"] > 0
    assert reply["results"][1]["error"]["field"] == "rated_power_kw"
    assert "operaton=operation" in reply["results"][0]["warnings"][-1]["message"]


def test_a_bad_row_of_a_file_is_named_by_its_line_beside_the_notes(server):
    jobs = ("b.csv", b"rated_powr_kw,total_time_s\n\n140,3600\n")
    reply = call(server, "POST", FUEL, *form(jobs))
    assert reply.message.endswith("(b.csv line 3)")
    assert "rated_powr_kw" in reply.json["notes"][0]
    days = b"id,date,air_temp_mean_c\na,2026-01-01,3\nb,2026-01-01,3\n"
    days += b"b,2026-01-02,300\na,2026-01-02,3\n"
    reply = call(server, "POST", "/v1/predict/soil-temperature?set=latitude=50", days, CSV)
    assert reply.json["error"]["field"] == "rows[1].days[1].air_temp_mean_c"
    assert reply.message.endswith("(upload line 4)")
    assert "allow_partial" in call(server, "POST", FUEL + "?alow_partial", *form(jobs)).message
    assert "expected a file" in call(server, "POST", FUEL, b"", CSV).message


def test_a_small_file_that_would_take_much_memory_is_refused(server):
    book = io.BytesIO()
    with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * (33 << 20))
    assert "unzipped" in call(server, "POST", FUEL, *form(("a.xlsx", book.getvalue()))).message
    rows = b"area_ha\n" + b"1\n" * 100000
    sets = "&".join(f"set=a{i}=1" for i in range(20))
    assert "1500000 cells" in call(server, "POST", f"{FUEL}?{sets}", rows, CSV).message
    assert "at most 256" in call(server, "POST", f"{FUEL}?set=id={'a' * 300}", rows, CSV).message
    assert "a call takes 5000" in call(server, "POST", FUEL, rows, CSV).message


def test_the_files_of_one_upload_are_stored_together_or_not_at_all(server):
    path = "/v1/datasets/parts/rows?task=table"
    good = [("a.csv", b"x,y\n1,2\n"), ("b.csv", b"x,y\r\n3,4")]
    body, headers = form(*good)
    assert "cut short" in call(server, "POST", path, body[:-12], headers).message
    assert "c.csv" in call(server, "POST", path, *form(*good, ("c.csv", b""))).message
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\n".encode()
    for broken_off in b"Content-Length: 99\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n8\r\n":
        assert b"broke off" in raw(server, head + broken_off + good[0][1])
    assert call(server, "GET", "/v1/datasets/parts").status == 404

    assert call(server, "POST", path, body, headers).json["rows_added"] == "2"
    assert call(server, "GET", "/v1/datasets/parts/rows").body == b"x,y\n1,2\n3,4\n"


def test_a_file_of_many_chunks_comes_back_whole(server):
    data = b"x,y\n" + b"".join(b"%d,%d\n" % (i, 1 + i * 7 % 997) for i in range(1, 99999)) * 3
    assert call(server, "POST", "/v1/datasets/big/rows?task=table", data, CSV).status == 200
    assert call(server, "GET", "/v1/datasets/big/rows").body == data


def test_a_conflict_in_a_log_comes_with_the_jobs_that_were_stored(server, examples):
    path = "/v1/logs?dataset=fleet&set=rated_power_kw=140"
    lines = (examples / "fleet-log.csv").read_bytes().splitlines(keepends=True)
    call(server, "POST", path, b"".join(lines[:60]), CSV)
    reply = call(server, "POST", path, b"".join(lines), CSV)
    assert (reply.status, reply.json["error"]["status"]) == (409, "ALREADY_EXISTS")
    assert {job["stored"] for job in reply.json["jobs"]} == {"added"}


@pytest.mark.parametrize(
    ("verb", "path", "body", "status", "words"),
    [
        ("POST", FUEL, {"rows": [{"area_h": 1}]}, 400, "the nearest is area_ha"),
        ("POST", FUEL + "?modle=a", JOB, 400, "the nearest is model"),
        ("POST", FUEL + "?model=a", JOB | {"model": "b"}, 400, "in the URL and"),
        ("POST", FUEL, None, 400, "rows is empty"),
        ("POST", "/v1/predict/soil_temperature", JOB, 404, "/v1/predict/soil-temperature"),
        ("POST", "/v1/models/a@1/promote", {"model": "b@1"}, 400, "in the URL and"),
        ("POST", "/v1/logs/chunks", {"samples": [{"time": "2026-04-06T08:00"}]}, 400, "its zone"),
        ("POST", "/v1/logs/chunks", {"sample": []}, 400, "the nearest is samples"),
        ("POST", "/v1/logs", None, 400, "expected a file"),
        ("POST", FUEL + "?set=a=1", JOB, 400, "how to read files"),
        ("POST", "/v1/datasets/a/rows?task=fuel", JOB, 415, "expected a file"),
        ("DELETE", "/v1/datasets//a", None, 404, "empty part"),
        ("DELETE", "/v1/owners/north", None, 400, "confirm"),
        ("DELETE", "/v1/owners/north?confirm=south", None, 400, "confirm"),
        ("POST", "/v1/models/a@2/rollout", {"percnt": 5}, 400, "the nearest is percent"),
        ("GET", FUEL, None, 405, "takes POST"),
        ("GET", "/v1/models?page_size=many", None, 400, "expected a whole number"),
        ("GET", "/v1/models?page_size=1&page_size=2", None, 400, "given twice"),
        ("GET", "/v1/models", {}, 400, "takes no body"),
        ("GET", "/v1/models/%ff", None, 400, "UTF-8"),
        ("GET", "/v1/models/50%", None, 400, "percent sign"),
        ("GET", "/v1/models/..%2F..%2Fa/file", None, 400, "../../a"),
        ("GET", "/v1/jobs/job-0000000000000000/events", None, 404, "job"),
        ("GET", "/../../etc/passwd", None, 404, "no path"),
        ("PUT", "/", None, 405, "takes GET"),
    ],
)
def test_a_bad_request_says_why(server, verb, path, body, status, words):
    reply = call(server, verb, path, body)
    assert reply.status == status
    assert words in reply.message


def test_an_error_names_its_field(server):
    for row, field in [
        ({"rated_power_kw": 1e6, "total_time_s": 1}, "rows[0].rated_power_kw"),
        ({"area_h": 1}, "rows[0].area_h"),
        ({"extra": {"a b": []}}, 'rows[0].extra["a b"]'),
    ]:
        assert call(server, "POST", FUEL, {"rows": [row]}).json["error"]["field"] == field


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        (b"Content-Length: 8388609\r\n\r\n", 413),
        (b"Content-Length: 99999999999999999999999\r\n\r\n", 400),
        (b"Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400),
        (b"Transfer-Encoding: chunked\r\n\r\n900000\r\n" + b" " * 0x900000, 413),
        (b"Transfer-Encoding: chunked\r\n\r\n1;" + b"x" * 100000, 431),
        (b"Transfer-Encoding: gzip\r\n\r\nGET / HTTP/1.1\r\n\r\n", 415),
        (b"Content-Encoding: br\r\nContent-Length: 2\r\n\r\n{}", 415),
        (b"Content-Encoding: gzip\r\nContent-Length: 2\r\n\r\n{}", 400),
        (b"Cookie: " + b"x" * 20000 + b"\r\n\r\n", 431),
        (b"Content-Length: 4000000\r\n\r\n" + b"[" * 2000000 + b"]" * 2000000, 400),
        (b'Content-Length: 6000013\r\n\r\n{"rows":[' + b"{}," * 2000000 + b"{}]}", 400),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_what_passes_a_limit_gets_one_refusal(server, rest, status):
    head = (
        b"POST /v1/predict/fuel HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    )
    reply = raw(server, head + rest)
    assert reply.startswith(b"HTTP/1.1 %d" % status)
    assert reply.count(b"HTTP/1.1 ") == 1


def test_damaged_json_never_fails_inside(server, examples):
    seeded = random.Random(1)
    whole = (examples / "traction.json").read_bytes()
    connection = connect(server)
    statuses = set()
    for _ in range(500):
        body = bytearray(whole)
        body[seeded.randrange(len(body))] = seeded.choice(b'{}[]",:-e0 9\\\x00\xff')
        connection.request("POST", "/v1/predict/traction", bytes(body), JSON)
        response = connection.getresponse()
        assert json.loads(response.read())
        statuses.add(response.status)
    assert statuses == {200, 400}


def test_requests_may_follow_each_other_and_ask_to_continue(server):
    body = json.dumps(JOB).encode()
    post = b"POST /v1/predict/fuel HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    post += b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    head = b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"
    old = b"GET /v1/models/fuel-asabe/file HTTP/1.0\r\nHost: localhost\r\n\r\n"
    replies = raw(server, post + head + old)
    assert replies.startswith(b"HTTP/1.1 100 Continue")
    assert replies.count(b"HTTP/1.1 200 OK") == 3
    assert b"<title" not in replies
    assert replies.endswith(b"\r\n\r\n" + call(server, "GET", "/v1/models/fuel-asabe/file").body)


def test_head_is_answered_wherever_get_is(start_server):
    server = start_server()
    rows = b"x,y\n" + b"".join(b"%d,%d\n" % (x, x * x % 7) for x in range(60))
    assert call(server, "POST", "/v1/datasets/d/rows?task=table", rows, CSV).status == 200
    endless = {"targets": ["y"], "learner": "network", "options": {"steps": "10000000"}}
    job = call(server, "POST", "/v1/jobs", {"model": "m", "dataset": "d", "spec": endless}).json
    names = {"model": "fuel-asabe", "dataset": "d", "id": job["id"], "job": job["id"]}
    assert call(server, "POST", "/v1/fleets/farm", {"keep_days": 1}).status == 200
    names |= {"fleet": "farm", "job_id": "none", "name": "m"}
    listed = call(server, "GET", "/openapi.json").json["paths"]
    paths = [path.format(**names) for path, verbs in listed.items() if "get" in verbs]
    assert len(paths) > 10

    # On one connection, where a body after any head would spoil the next.
    heads = connect(server)
    for path in [*paths, "/", "/v2", "/v2/health/ready", "/v2/models/fuel", "/v1/models/none"]:
        heads.request("HEAD", path)
        head = heads.getresponse()
        head.read()
        gets = connect(server)
        gets.request("GET", path)
        get = gets.getresponse()
        assert (head.status, head.will_close) == (get.status, False), path
        assert head.headers.keys() == get.headers.keys(), path
        assert head.headers["Content-Type"] == get.headers["Content-Type"], path
        gets.close()
    assert call(server, "HEAD", FUEL).status == 405
    for path in "/", "/v1/models", "/v2":
        assert call(server, "PUT", path).headers["Allow"] == "GET, HEAD"


@pytest.mark.parametrize("path", ["/", "/v1/models/none", "/v1/models/fuel-asabe/file", "/%"])
def test_a_response_has_its_date(server, path):
    date = call(server, "GET", path).headers["Date"]
    assert date == format_datetime(parsedate_to_datetime(date), usegmt=True)


def test_a_damaged_model_file_is_the_callers_fault(server):
    whole = call(server, "GET", "/v1/models/fuel-asabe/file").body
    flipped = whole[:-1] + bytes([whole[-1] ^ 1])
    for file, cause in (whole[:-7], "truncated"), (flipped, "checksum"), (b"a,b\n" * 9, "not a"):
        reply = call(server, "POST", "/v1/models/cut/versions", *form(("m.furrow", file)))
        assert reply.status == 400
        assert cause in reply.message


def test_a_reply_has_the_requests_id(server):
    reply = call(server, "POST", FUEL, JOB, {"X-Request-Id": "mine-7"})
    assert reply.headers["X-Request-Id"] == "mine-7"
