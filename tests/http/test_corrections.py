"""Correcting a dataset's rows over HTTP."""

from calls import JSON, call

CSV = {"Content-Type": "text/csv"}
ROWS = "/v1/datasets/corrected/rows"


def test_rows_are_removed_by_a_file_by_json_and_by_the_url_alone(server):
    samples = b"id,ph\na,6\nb,6\nc,6\nd,66\n"
    assert call(server, "POST", ROWS + "?task=soil-properties", samples, CSV).status == 200
    upload = call(server, "POST", ROWS + "?replace=true", b"id,ph\nd,6.6\n", CSV).json["upload"]

    assert call(server, "DELETE", ROWS, b"id\na\n", CSV).status == 200
    assert call(server, "DELETE", ROWS, b'{"row_numbers": [2]}', JSON).status == 200
    assert call(server, "DELETE", ROWS + "?row_numbers=3").status == 200
    table = call(server, "GET", "/v1/datasets/corrected/table").json
    assert [row["cells"] for row in table["rows"]] == [["d", "6.6"]]

    assert call(server, "DELETE", f"{ROWS}?upload={upload}").status == 200
    assert "has none" in call(server, "DELETE", ROWS).message
    table = call(server, "GET", "/v1/datasets/corrected/table").json
    assert [row["cells"] for row in table["rows"]] == [["d", "66"]]


def test_a_token_that_may_only_ingest_adds_rows_and_replaces_none(start_server, cli, tmp_path):
    tokens = tmp_path / "tokens"
    secret = cli("token", "new", "probe", "--tokens", tokens, "--scope", "ingest").strip()
    headers = CSV | {"Authorization": f"Bearer {secret}"}
    server = start_server("--tokens", tokens)

    path = ROWS + "?task=soil-properties"
    assert call(server, "POST", path, b"id,ph\na,6\n", headers).status == 200
    for query in "&replace", "&replace_rows=1":
        reply = call(server, "POST", path + query, b"id,ph\na,7\n", headers)
        assert reply.status == 403
        assert "scope train" in reply.message
