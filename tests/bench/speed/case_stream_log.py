"""StreamLog, against a handler on the same gRPC that only parses the chunks."""

import contextlib
from collections.abc import Iterator

import numpy as np
import servers
from harness import Bench, Result, Timer, growth
from machine_log import job_requests, simulated_log

STREAMS = 16
JOB_SAMPLES = 7200
CHUNK_SAMPLES = 300
CHUNKS_PER_TOKEN = 10


@contextlib.contextmanager
def fleet(
    bench: Bench,
    server: servers.Server,
    samples: int,
    chunk_samples: int,
    sums: bool = True,
    chunks_per_token: int = 1,
) -> Iterator[Timer]:
    """Times a job on each stream. `sums` says that the server's replies have the fuel."""
    log = simulated_log(samples)
    files = []
    for request in job_requests(log, chunk_samples):
        request.acknowledge_only = request.sequence % chunks_per_token != 0
        name = f"chunk-{samples}-{chunk_samples}-{chunks_per_token}-{request.sequence}.bin"
        files.append(bench.folder / name)
        files[-1].write_bytes(request.SerializeToString())
    with bench.driver("grpc_logs", "call", server.address, STREAMS, *files, core=1) as caller:
        records, liters = caller.answers().reshape(STREAMS, 2).T
        np.testing.assert_array_equal(records, samples)
        if sums:
            np.testing.assert_allclose(liters, np.ptp(log["fuel_counter_l"]), atol=0.001)

        def servers_cpu(times: int) -> float:
            start = server.cpu_seconds()
            caller(times)
            return server.cpu_seconds() - start

        yield servers_cpu if bench.cpu_time else caller


def measure(bench: Bench) -> Iterator[Result]:
    with (
        servers.furrow(bench) as ours,
        servers.serve(bench, [bench.build / "tests/grpc_logs_driver", "serve"]) as peer,
        fleet(bench, ours, JOB_SAMPLES, CHUNK_SAMPLES) as usual,
    ):
        with (
            fleet(bench, ours, JOB_SAMPLES, CHUNK_SAMPLES, True, CHUNKS_PER_TOKEN) as sparing,
            fleet(bench, peer, JOB_SAMPLES, CHUNK_SAMPLES, sums=False) as parsing,
        ):
            seconds = bench.race(usual, sparing, parsing, turn_s=0.4)
        each, tenth, parsed = (STREAMS * JOB_SAMPLES / s for s in seconds)
        yield Result("StreamLog, against only parsing", each, parsed, "samples/s", 0.5)
        yield Result("StreamLog, a token every tenth chunk", tenth, parsed, "samples/s", 0.5)
        with (
            fleet(bench, ours, 10 * JOB_SAMPLES, CHUNK_SAMPLES) as longer,
            fleet(bench, ours, 10 * JOB_SAMPLES, 10 * CHUNK_SAMPLES) as larger,
        ):
            usual_s, longer_s, larger_s = bench.race(usual, longer, larger)
        yield growth("StreamLog, a job's length", usual_s, longer_s, "s")
        yield growth("StreamLog, a chunk's length", usual_s, larger_s, "s")
