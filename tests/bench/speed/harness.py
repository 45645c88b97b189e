"""What the cases share. A case is a module case_NAME.py whose `measure(bench)` yields Results."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

ROOT = Path(__file__).parents[3]
Array = NDArray[Any]
# Does some work so many times, and returns the seconds that all of them took.
Timer = Callable[[int], float]


@dataclass
class Result:
    """A figure in a unit that ends with "/s" is better high, and any other low."""

    name: str
    ours: float
    peer: float
    unit: str
    target: float

    @property
    def ratio(self) -> float:
        return self.ours / self.peer if self.unit.endswith("/s") else self.peer / self.ours

    def fields(self) -> dict[str, float | str]:
        keys = ["name", "ours", "peer", "unit", "ratio", "target"]
        return {key: getattr(self, key) for key in keys}

    def line(self) -> str:
        figures = f"{self.ours:10.4g} {self.peer:10.4g} {self.unit:12}"
        verdict = "" if self.ratio >= self.target else "  missed"
        return f"{self.name:58} {figures} {self.ratio:6.2f} {self.target:6.3g}{verdict}"


class Driver:
    """A program of drivers/, which times our side of a case; see drivers/driver.h."""

    def __init__(self, process: "subprocess.Popen[str]", cpu_time: bool) -> None:
        self._process = process
        self._cpu_time = cpu_time

    def ask(self, line: str) -> list[float]:
        assert self._process.stdin
        assert self._process.stdout
        print(line, file=self._process.stdin, flush=True)
        if answer := self._process.stdout.readline():
            return [float(word) for word in answer.split()]
        sys.exit(f"{self._process.args!s} failed")

    def __call__(self, times: int) -> float:
        seconds = self.ask(f"time {times}")
        return seconds[-1] if self._cpu_time else seconds[0]

    def answers(self) -> Array:
        return np.array(self.ask("answers"))


class Bench:
    """This process, and all that it starts, keep to the first of `cores` unless moved."""

    def __init__(self, build: Path, cores: list[int], rounds: int, cpu_time: bool) -> None:
        self.build = build
        self.cores = cores
        self.rounds = rounds
        self.cpu_time = cpu_time
        self.program = build / "bin/furrow"
        self.folder = build / "bench"
        self.folder.mkdir(exist_ok=True)
        protos = ROOT / "proto"
        files = [*sorted(protos.glob("furrow/*/*.proto")), protos / "inference/inference.proto"]
        subprocess.run(["protoc", f"-I{protos}", f"--python_out={self.folder}", *files], check=True)
        sys.path.append(str(self.folder))

    def data(self, name: str) -> Path:
        """A file of the real data."""
        if "FURROW_REFERENCE_DATA" not in os.environ:
            sys.exit("this case needs the real data, in FURROW_REFERENCE_DATA")
        return Path(os.environ["FURROW_REFERENCE_DATA"]) / name

    def write_csv(self, name: str, columns: Mapping[str, ArrayLike]) -> Path:
        path = self.folder / f"{name}.csv"
        cells = np.column_stack(list(columns.values()))
        np.savetxt(path, cells, fmt="%.17g", delimiter=",", header=",".join(columns), comments="")
        return path

    def write_doubles(self, name: str, values: Array) -> Path:
        """Row after row, for a driver's ReadDoubles."""
        path = self.folder / f"{name}.f64"
        np.ascontiguousarray(values, dtype=np.float64).tofile(path)
        return path

    def train(self, name: str, task: str, table: Path, *flags: str) -> Path:
        """A model's file, which `furrow serve --models bench.folder/"models"` serves by name."""
        path = self.folder / "models" / name / "1.furrow"
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [str(self.program), "train", task, str(table), "--output", str(path), *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return path

    @contextlib.contextmanager
    def driver(self, name: str, *arguments: object, core: int = 0) -> Iterator[Driver]:
        program = self.build / "tests" / f"{name}_driver"
        command = ["taskset", "-c", *map(str, [self.cores[core], program, *arguments])]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
            yield Driver(process, self.cpu_time)

    def timer(self, work: Callable[[], object]) -> Timer:
        clock = time.process_time if self.cpu_time else time.perf_counter

        def run(times: int) -> float:
            start = clock()
            for _ in range(times):
                work()
            return clock() - start

        return run

    def medians(self, *sides: Callable[[], float]) -> list[float]:
        """The sides take turns, so that a drift in the machine's speed meets all alike."""
        rounds = [[side() for side in sides] for _ in range(self.rounds)]
        return [statistics.median(figures) for figures in zip(*rounds, strict=True)]

    def race(self, *timers: Timer, turn_s: float = 0.2) -> list[float]:
        """The median seconds that each takes to do its work once, after a first run to warm up."""

        def turn_of(timer: Timer) -> Callable[[], float]:
            times = 1
            if timer(1) < turn_s:
                while (seconds := timer(times)) < turn_s / 10:
                    times *= 4
                times = max(1, round(times * turn_s / seconds))
            return lambda: timer(times) / times

        return self.medians(*map(turn_of, timers))


def say(what: str, figures: str) -> None:
    """For the sizing guide's figures, which have no peer."""
    print(f"  sizing: {what}: {figures}", flush=True)


def check_agreement(ours: ArrayLike, theirs: ArrayLike, share: float = 1e-4) -> None:
    """Stops the run unless they agree within a share of their range."""
    mine = np.ravel(ours)
    np.testing.assert_allclose(mine, np.ravel(theirs), rtol=0, atol=share * np.ptp(mine))


def simulated_table(rows: int, inputs: int, seed: int = 1) -> dict[str, Array]:
    """Columns x0, x1... on scales of their own, and y, a smooth function of them with noise."""
    random = np.random.default_rng(seed)
    unit = random.uniform(-1, 1, (rows, inputs))
    mixed = unit @ np.random.default_rng(0).normal(size=(inputs, 4)) / np.sqrt(inputs)
    y = np.sin(3 * mixed[:, 0]) + mixed[:, 1] * mixed[:, 2] + np.tanh(2 * mixed[:, 3])
    columns = {f"x{i}": 10 * i + (i + 1) * unit[:, i] for i in range(inputs)}
    return columns | {"y": 50 + 10 * y + random.normal(0, 0.3, rows)}


def growth(name: str, usual: float, tenfold: float, unit: str, needed: float = 10) -> Result:
    """A cost at ten times the usual size, against the `needed` multiple of the usual cost.

    The target leaves a third for the caches that the larger job no longer fits.
    """
    return Result(f"tenfold: {name}", tenfold, needed * usual, unit, 0.67)
