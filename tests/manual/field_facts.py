"""What a running service says of its API's fields."""

import datetime
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]

# Below every valid range, and still a 32-bit integer.
TOO_LOW = -(10**9)


def site(latitude: float, last_day: str, **fields: Any) -> Json:
    """A site with a month of made-up mild weather, which is enough for an outlook."""
    end = datetime.date.fromisoformat(last_day)
    weather = {"air_temp_min_c": 2, "air_temp_max_c": 12, "precipitation_mm": 1}
    days = [{"date": str(end - datetime.timedelta(back)), **weather} for back in range(30, -1, -1)]
    return {"latitude": latitude, "days": days, **fields}


@dataclass(frozen=True)
class Probe:
    """How to ask the service about a message's ranges and defaults."""

    route: str
    # The request that carries one message.
    request: Callable[[Json], Json] = lambda row: {"rows": [row]}
    # Valid rows that leave out all they can. They differ in whatever a default depends on, so
    # that a default that is the same for all of them is a fixed one.
    sparse_rows: Sequence[Json] = ()


PLOW = {"implement": "moldboard_plow", "width_m": 2, "rated_power_kw": 120, "drive": "mfwd"}
PLANTER = {"implement": "planter_drawn_seed_only", "row_count": 12, "rated_power_kw": 90}
CHISEL = {"implement": "chisel_5cm_straight", "width_m": 6, "rated_power_kw": 400, "drive": "4wd"}
PASS = {"speed_km_per_h": 7, "soil_condition": "firm", "soil_texture": "loam", "depth_cm": 15}
LIST_PRICES = {"tractor_list_price": 90_000, "implement_list_price": 40_000}
PLANNED_JOB = {"rated_power_kw": 120, "area_ha": 10, "width_m": 2, "speed_km_per_h": 7}

PROBES = {
    "TractionRow": Probe(
        "/v1/predict/traction",
        sparse_rows=[
            PLOW | PASS,
            PLANTER | PASS | {"drive": "2wd", "width_m": 9, "soil_condition": "tilled"},
            CHISEL | PASS | {"tool_count": 20},
        ],
    ),
    "FuelRow": Probe(
        "/v1/predict/fuel",
        sparse_rows=[
            PLANNED_JOB | {"operation": name} for name in ("plowing", "disc_harrowing", "spraying")
        ],
    ),
    "SoilTemperatureRow": Probe(
        "/v1/predict/soil-temperature",
        sparse_rows=[site(42, day, threshold_c=10) for day in ("2025-04-01", "2026-10-01")],
    ),
    "WeatherDay": Probe(
        "/v1/outlook", lambda day: {"rows": [{"days": [{"date": "2026-04-01", **day}]}]}
    ),
    "SoilPropertiesRow": Probe(
        "/v1/predict/soil-properties",
        sparse_rows=[{"soil_texture": "sand"}, {"soil_texture": "clay"}],
    ),
    "PlanRow": Probe(
        "/v1/plan",
        sparse_rows=[
            PLOW | {"speed_km_per_h": 6},
            PLOW | {"implement": "disk_tandem_secondary", "fuel_price_per_l": 2},
            PLOW | {"soil_condition": "soft", "soil_texture": "clay", "labor_price_per_h": 9},
            PLANTER | LIST_PRICES | {"drive": "2wd"},
            PLANTER | {"drive": "2wd", "row_count": 6},
            CHISEL | LIST_PRICES | {"speed_km_per_h": 8},
            CHISEL | {"width_m": 3},
            PLOW | {"implement": "combine_corn"},
            PLOW | {"implement": "manure_spreader"},
            PLOW | {"implement": "disk_bedder"},
            PLOW | {"implement": "disk_bedder", "width_m": 5},
        ],
    ),
    "OutlookRow": Probe(
        "/v1/outlook",
        sparse_rows=[
            site(42, "2025-03-01"),
            site(45, "2026-04-01"),
            site(45, "2026-04-01", crop="oats"),
        ],
    ),
    "LogOpening": Probe("/v1/logs/chunks", lambda opening: {"open": opening}),
    "Machine": Probe(
        "/v1/fleets/probe/machines", lambda machine: {"machines": [{"machine_id": "a", **machine}]}
    ),
}


class Service:
    """Its vocabulary and schemas, and the ranges and defaults that only its replies tell."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.schemas: dict[str, Json] = self._call("/openapi.json")["components"]["schemas"]
        self.quantities: dict[str, Json] = {
            quantity["name"]: quantity for quantity in self._call("/v1/vocabulary")["quantities"]
        }

    def valid_range(self, message: str, field: str) -> tuple[float, float | None] | None:
        """The ends that the service names when it refuses a value; None if it names none."""
        probe = PROBES[message]
        error = self._call(probe.route, probe.request({field: TOO_LOW})).get("error", {})
        problem = error.get("problem", {})
        if problem.get("code") != "out_of_range" or "amounts" not in problem:
            return None
        _given, low, *rest = (amount.get("value", 0) for amount in problem["amounts"])
        return low, rest[0] if rest and rest[0] < sys.float_info.max else None

    def defaults(self, message: str) -> dict[str, set[float | str]]:
        """Each field that the service assumed for the sparse rows, with the values that it took."""
        probe = PROBES[message]
        values: dict[str, list[float | str]] = {}
        for row in probe.sparse_rows:
            reply = self._call(probe.route, probe.request(row))
            if "error" in reply:
                raise ValueError(f"{message}: {reply['error']['message']}")
            for field, value in reply["results"][0].get("assumed", {}).items():
                values.setdefault(field, []).append(value)
        if once := [field for field, taken in values.items() if len(taken) == 1]:
            raise ValueError(f"Add a sparse {message} that shows whether {once} can vary.")
        return {field: set(taken) for field, taken in values.items()}

    def _call(self, route: str, body: Json | None = None) -> Json:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self._url + route, data, {"Content-Type": "application/json"})
        try:
            with build_opener(ProxyHandler({})).open(request) as reply:
                return json.load(reply)
        except HTTPError as refusal:
            return json.load(refusal)
