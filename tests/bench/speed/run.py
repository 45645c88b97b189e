"""Races Furrow against its peers, for `./dev bench`; see docs/methods/performance.md."""

import argparse
import importlib
import json
import os
import sys
from pathlib import Path

HERE = Path(__file__).parent
CASES = sorted(path.stem.removeprefix("case_") for path in HERE.glob("case_*.py"))


def keep_to_one_core() -> list[int]:
    """Before any peer is imported, as each sizes its thread pools by what it finds."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("the benchmarks need two cores: one for the work, and one for its caller")
    os.sched_setaffinity(0, cores[:1])
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", KERAS_BACKEND="jax")
    return cores[:2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--rounds", type=int, default=5, help="turns that each side takes")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    flags = parser.parse_args()
    if unknown := set(flags.cases) - set(CASES):
        parser.error(f"no case is called {unknown.pop()}; there are {', '.join(CASES)}")
    cores = keep_to_one_core()
    from harness import Bench, Result

    bench = Bench(flags.build.resolve(), cores, flags.rounds, flags.cpu_time)
    results: list[Result] = []
    print(f"{'':58} {'ours':>10} {'peer':>10} {'unit':12} {'ratio':>6} {'target':>6}")
    for case in flags.cases or CASES:
        for result in importlib.import_module(f"case_{case}").measure(bench):
            results.append(result)
            print(result.line(), flush=True)
            listed = json.dumps([one.fields() for one in results], indent=2)
            (bench.build / "bench.json").write_text(listed + "\n")


if __name__ == "__main__":
    main()
