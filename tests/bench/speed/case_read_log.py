"""`furrow logs summarize` of a simulated day's log, against pandas only parsing the same file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from case_files import cost
from harness import Bench, Result
from machine_log import simulated_log

PER_SECOND = 10
SAMPLES = 86_400 * PER_SECOND
# As loggers write them: a centimeter of position, and about the resolution of the bus.
DECIMALS = {"latitude": 7, "longitude": 7, "engine_speed_rpm": 0, "fuel_counter_l": 3}


def write_day(bench: Bench) -> Path:
    log = simulated_log(SAMPLES, PER_SECOND)
    times = np.round(1000 * log["time"]).astype("datetime64[ms]")
    frame = pd.DataFrame(log).round({name: DECIMALS.get(name, 2) for name in log})
    frame["time"] = np.datetime_as_string(times, timezone="UTC")
    path = bench.folder / "day.csv"
    frame.astype({"working": int, "engine_speed_rpm": int}).to_csv(path, index=False)
    return path


def measure(bench: Bench) -> Iterator[Result]:
    day = write_day(bench)
    words = ["logs", "summarize", "--set=rated_power_kw=140"]
    parse = bench.timer(lambda: pd.read_csv(day))
    ours_s, pandas_s = bench.medians(lambda: cost(bench, words, day)[0], lambda: parse(1))
    yield Result("logs summarize, against pandas only parsing", ours_s, pandas_s, "s", 1)
