"""Simulated rows for each of the five tasks, and the calls that carry them."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from calling import SERVICE, Call, HttpCall, calls_per_second, json_call
from harness import Array, Bench
from network_model import new_rows, trained_network
from servers import Server, furrow

from furrow.v1 import fuel_pb2, soil_properties_pb2, soil_temperature_pb2, table_pb2, traction_pb2

YEAR = 365
Columns = dict[str, Array]
SITE_FIELDS = ("id", "latitude")


def ids(prefix: str, count: int) -> Array:
    return np.char.add(prefix, np.arange(count).astype(str))


def passes(count: int, seed: int = 1) -> Columns:
    """Tillage by tractors of 75 to 250 kW, with implements about as wide as they can pull."""
    random = np.random.default_rng(seed)
    implements = ["moldboard_plow", "disk_tandem_primary", "disk_offset_primary"]
    kind = random.integers(3, size=count)
    power_kw = random.integers(75, 250, count).astype(float)
    kw_per_m = np.array([75, 40, 35])[kind] * random.uniform(0.85, 1.25, count)
    size = np.digitize(power_kw, [120, 180])
    return {
        "id": ids("pass-", count),
        "implement": np.array(implements)[kind],
        "width_m": (power_kw / kw_per_m).round(1),
        "depth_cm": (np.array([20, 12, 12])[kind] * random.uniform(0.75, 1.2, count)).round(),
        "soil_texture": random.choice(["fine", "medium", "coarse"], count),
        "speed_km_per_h": random.uniform(5, 9, count).round(1),
        "cone_index_kpa": random.uniform(800, 1800, count).round(-1),
        "area_ha": random.uniform(1, 60, count).round(2),
        "tractor_mass_kg": (power_kw * random.uniform(55, 70, count)).round(-1),
        "drive": random.choice(["mfwd", "4wd"], count, p=[0.85, 0.15]),
        "rated_power_kw": power_kw,
        "front_tire": np.array(["380/85R24", "420/85R28", "600/70R30"])[size],
        "rear_tire": np.array(["460/85R34", "520/85R38", "710/70R42"])[size],
    }


def jobs(count: int, seed: int = 1) -> Columns:
    """About one in ten has a power outside the training range, and so gets a warning."""
    random = np.random.default_rng(seed)
    total_s = random.uniform(2000, 25_000, count).round()
    working_s = (total_s * random.uniform(0.55, 0.85, count)).round()
    return {
        "id": ids("job-", count),
        "operation": random.choice(["plowing", "fertilizing", "mowing", "disc_harrowing"], count),
        "rated_power_kw": random.integers(75, 185, count).astype(float),
        "total_time_s": total_s,
        "working_time_s": working_s,
        "engine_load_pct": random.uniform(35, 85, count).round(1),
        "area_ha": (working_s / 3600 * random.uniform(1.2, 3.5, count)).round(2),
    }


def soil_samples(count: int, seed: int = 1) -> Columns:
    random = np.random.default_rng(seed)
    sand, _, clay = 100 * random.dirichlet([4, 4, 2.5], count).T
    top_cm = random.choice([0.0, 15.0, 30.0], count)
    return {
        "id": ids("sample-", count),
        "latitude": random.uniform(30, 52, count).round(5),
        "longitude": random.uniform(-110, -80, count).round(5),
        "top_cm": top_cm,
        "bottom_cm": top_cm + 15,
        "sand_pct": sand.round(1),
        "clay_pct": clay.round(1),
        "ph_h2o": random.uniform(5, 8.2, count).round(1),
    }


def weather(count: int, seed: int = 1) -> Columns:
    """`count` days: a year for each site, and what is left for the last. Most sites have snow."""
    random = np.random.default_rng(seed)
    site, day = np.divmod(np.arange(count), YEAR)
    sites = site[-1] + 1
    latitude = random.uniform(30, 48, sites).round(3)[site]
    winter = np.cos(2 * np.pi * (day - 20) / 365.25)
    mean = 43 - 0.8 * latitude - 0.3 * latitude * winter + random.normal(0, 3, count)
    spread = random.uniform(6, 16, count)
    return {
        "id": ids("site-", sites)[site],
        "latitude": latitude,
        "date": (np.datetime64("2023-01-01") + np.arange(YEAR)).astype("U10")[day],
        "air_temp_min_c": (mean - spread / 2).round(1),
        "air_temp_max_c": (mean + spread / 2).round(1),
        "precipitation_mm": (random.exponential(8, count) * (random.random(count) < 0.3)).round(1),
    }


def network_inputs(count: int, seed: int = 1) -> Columns:
    """To three decimals, as measurements are written."""
    return {f"x{i}": column.round(3) for i, column in enumerate(new_rows(count, seed + 1).T)}


def records(columns: Columns) -> list[dict[str, Any]]:
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def as_rows(columns: Columns) -> dict[str, Any]:
    return {"rows": records(columns)}


def as_sites(columns: Columns) -> dict[str, Any]:
    sites: dict[str, dict[str, Any]] = {}
    for day in records(columns):
        site = {name: day.pop(name) for name in SITE_FIELDS}
        sites.setdefault(site["id"], site | {"days": []})["days"].append(day)
    return {"rows": list(sites.values())}


def as_table(columns: Columns) -> dict[str, Any]:
    packed = [{"name": name, "numbers": column.tolist()} for name, column in columns.items()]
    return {"model": "network", "columns": packed}


@dataclass(frozen=True)
class Workload:
    """A count of rows is one of lines in a flat table, so for soil temperature one of days."""

    task: str
    rpc: str
    messages: Any  # the module that has the RPC's request and response
    columns: Callable[..., Columns]  # of a count, and optionally a seed
    fields: Callable[[Columns], dict[str, Any]] = as_rows  # the request, ready for json.dumps
    model: str = ""
    small: int = 1  # the rows of a small call,
    large: int = 1000  # and of a large one

    def request(self, count: int, seed: int = 1) -> Any:
        return getattr(self.messages, self.rpc + "Request")(
            **self.fields(self.columns(count, seed))
        )

    def response(self, reply: bytes = b"") -> Any:
        return getattr(self.messages, self.rpc + "Response").FromString(reply)

    def call(self, server: Server, count: int, seed: int = 1) -> Call:
        return Call(server, SERVICE + self.rpc, self.request(count, seed).SerializeToString())

    def http_call(self, server: Server, count: int) -> HttpCall:
        return json_call(server, f"/v1/predict/{self.task}", self.fields(self.columns(count)))


WORKLOADS = {
    workload.task: workload
    for workload in [
        Workload("traction", "PredictTraction", traction_pb2, passes),
        Workload("fuel", "PredictFuel", fuel_pb2, jobs),
        Workload(
            "soil-temperature",
            "PredictSoilTemperature",
            soil_temperature_pb2,
            weather,
            as_sites,
            small=30,
            large=10 * YEAR,
        ),
        Workload("soil-properties", "PredictSoilProperties", soil_properties_pb2, soil_samples),
        Workload("table", "PredictTable", table_pb2, network_inputs, as_table, model="network"),
    ]
}


@contextlib.contextmanager
def serving_all(bench: Bench, *flags: object) -> Iterator[Server]:
    """With the built-ins, and the 14-72-1 network as "network"."""
    folder = bench.folder / "network-alone/network"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "1.furrow").write_bytes(trained_network(bench)[0].read_bytes())
    with furrow(bench, "--models", folder.parent, *flags) as server:
        yield server


def grpc_rows_per_second(bench: Bench, server: Server, workload: Workload) -> float:
    """Our gRPC server's own rate, at 1,000 rows or ten site-years a call."""
    return workload.large * calls_per_second(bench, workload.call(server, workload.large))[0]
