"""JSON over HTTP/1.1, against the same call over our gRPC."""

from collections.abc import Iterator
from dataclasses import replace

from calling import IN_FLIGHT, calls_per_second
from google.protobuf import json_format
from harness import Bench, Result
from servers import Server
from workloads import WORKLOADS, Workload, serving_all

TURN_S = 0.3


def check_same_reply(server: Server, workload: Workload, count: int) -> None:
    as_json = json_format.Parse(workload.http_call(server, count).reply(), workload.response())
    assert as_json == workload.response(workload.call(server, count).reply()), "the replies differ"


def race(bench: Bench, server: Server, workload: Workload) -> Iterator[Result]:
    for count, target in (workload.small, 0.9), (workload.large, 0.6):
        check_same_reply(server, workload, count)
        unit = "day" if workload.task == "soil-temperature" else "row"
        name = f"JSON, {workload.task}, {count:,} {unit}{'s' * (count > 1)} a call"
        call = workload.call(server, count)
        calls = [workload.http_call(server, count), replace(call, connections=IN_FLIGHT)]
        calls += [call] if count == workload.small else []
        ours, peer, *multiplexed = calls_per_second(bench, *calls, turn_s=TURN_S)
        yield Result(name, ours, peer, "calls/s", target)
        for peer in multiplexed:
            yield Result("  against 32 streams on one connection", ours, peer, "calls/s", target)


def measure(bench: Bench) -> Iterator[Result]:
    with serving_all(bench) as server:
        for workload in WORKLOADS.values():
            yield from race(bench, server, workload)
