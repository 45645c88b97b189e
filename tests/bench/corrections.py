"""usage: corrections.py FURROW

Times corrections of datasets of a million simulated rows, over HTTP on a new SQLite store.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

ROWS = 1_000_000


def jobs(rows: Iterable[int], value: int) -> bytes:
    lines = (f"m{row % 100},{row},2024-05-01 08:00:00,3600,{value}\n" for row in rows)
    return ("machine_id,job_id,start_time,total_time_s,fuel_l\n" + "".join(lines)).encode()


def samples(rows: Iterable[int], value: int) -> bytes:
    lines = (f"s{row},0,30,{row % 40},{value}\n" for row in rows)
    return ("id,top_cm,bottom_cm,clay_pct,ph\n" + "".join(lines)).encode()


def measure(url: str, task: str, table: Callable[[Iterable[int], int], bytes]) -> None:
    times: dict[str, list[float]] = {}

    def call(label: str, verb: str, path: str, body: bytes | None = None) -> Any:
        headers = {"Content-Type": "text/csv"} if body else {}
        address = f"{url}/v1/datasets/{task}/{path}"
        request = urllib.request.Request(address, body, headers, method=verb)
        start = time.perf_counter()
        with urllib.request.urlopen(request) as response:
            reply = json.load(response)
        times.setdefault(label, []).append(time.perf_counter() - start)
        return reply

    whole = call("upload", "POST", f"rows?task={task}", table(range(ROWS), 6))["upload"]
    for run in range(5):
        row = run * ROWS // 5
        call("remove a row by number", "DELETE", f"rows?row_numbers={row + 1}")
        removed = call("remove a row by file", "DELETE", "rows", table([row + 1], 6))
        assert int(removed["rows_removed"]) == 1
        one = call("replace a row", "POST", "rows?replace", table([row + 2], 7))
        call("undo that", "DELETE", f"rows?upload={one['upload']}")
        many = call("replace a tenth", "POST", "rows?replace", table(range(5, ROWS, 10), 7))
        assert int(many["rows_replaced"]) == ROWS // 10
        call("list 100 rows", "GET", f"table?page_token={row + 1}")
        call("undo the tenth", "DELETE", f"rows?upload={many['upload']}")
    call("undo the million", "DELETE", f"rows?upload={whole}")
    for label, seconds in times.items():
        print(f"{task}: {label}: {1000 * statistics.median(seconds):.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--metrics", "off"]
        command = [sys.argv[1], "serve", "--store", f"{folder}/store.db", *ports]
        with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as server:
            try:
                while '"ready"' not in (text := log.read_text()):
                    assert server.poll() is None, text
                    time.sleep(0.1)
                url = re.findall(r"http://127\.0\.0\.1:\d+", text)[0]
                measure(url, "fuel", jobs)
                measure(url, "soil-properties", samples)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
