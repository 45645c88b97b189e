"""Compressed requests and replies."""

import gzip
import json

import pytest
from calls import JOB, JSON, call

FUEL = "/v1/predict/fuel"
MANY = {"rows": JOB["rows"] * 500}
ZIPPED = JSON | {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    ("accepted", "zipped"),
    [
        ("gzip", True),
        ("br, GZip;q=0.5", True),
        ("*", True),
        ("gzip;q=0", False),
        ("*, gzip; q=0.000", False),
        ("br", False),
    ],
)
def test_a_large_reply_is_zipped_only_for_who_accepts_that(server, accepted, zipped):
    plain = call(server, "POST", FUEL, MANY)
    reply = call(server, "POST", FUEL, MANY, {"Accept-Encoding": accepted})
    assert reply.headers["Content-Encoding"] == ("gzip" if zipped else None)
    assert (gzip.decompress(reply.body) if zipped else reply.body) == plain.body


def test_a_small_reply_is_not_zipped(server):
    assert call(server, "POST", FUEL, JOB, {"Accept-Encoding": "gzip"}).json["results"]


def test_a_zipped_upload_comes_back_as_a_zipped_download(server):
    lines = b"".join(b"%d,%d.5\n" % (row, row * 7919 % 100003) for row in range(200_000))
    path = "/v1/datasets/zipped/rows"
    headers = {"Content-Type": "text/csv", "Content-Encoding": "gzip"}
    members = gzip.compress(b"x,y\n") + gzip.compress(b"") + gzip.compress(lines)
    assert (
        call(server, "POST", path + "?task=table", members, headers).json["rows_added"] == "200000"
    )
    reply = call(server, "GET", path, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(reply.body) == call(server, "GET", path).body


def test_a_zipped_request_gives_the_same_answer(server):
    body = gzip.compress(json.dumps(MANY).encode())
    assert call(server, "POST", FUEL, body, ZIPPED).body == call(server, "POST", FUEL, MANY).body


def test_a_zipped_request_has_the_limit_of_a_plain_one(server):
    job = json.dumps(JOB).encode()
    assert call(server, "POST", FUEL, gzip.compress(job.ljust(8 << 20)), ZIPPED).status == 200
    assert call(server, "POST", FUEL, gzip.compress(job.ljust((8 << 20) + 1)), ZIPPED).status == 413


def test_a_damaged_zipped_request_is_refused(server):
    body = gzip.compress(json.dumps(MANY).encode())
    wrong_checksum = body[:-8] + bytes(4) + body[-4:]
    for damaged in body[:5], body[:-20], body[:-1], wrong_checksum, body + b"junk":
        assert "cut short or damaged" in call(server, "POST", FUEL, damaged, ZIPPED).message
