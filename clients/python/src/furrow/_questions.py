"""What can be asked of a model row by row: a task's prediction, or a decision that rests on it."""

from dataclasses import dataclass, field
from typing import Any

from furrow._cells import Converter, converters_of
from furrow.v1.fuel_pb2 import FuelResult, FuelRow
from furrow.v1.outlook_pb2 import OutlookResult, OutlookRow
from furrow.v1.plan_pb2 import PlanResult, PlanRow
from furrow.v1.soil_properties_pb2 import SoilPropertiesResult, SoilPropertiesRow
from furrow.v1.soil_temperature_pb2 import SoilTemperatureResult, SoilTemperatureRow, WeatherDay
from furrow.v1.traction_pb2 import TractionResult, TractionRow

_OUTLOOK_DAY = converters_of(WeatherDay.DESCRIPTOR)
_DAY = {name: converter for name, converter in _OUTLOOK_DAY.items() if name != "member"}


@dataclass(frozen=True)
class Question:
    # That of the models which answer it.
    task: str
    # The descriptors of the messages that name its columns. The task `table` has none.
    row: Any = None
    result: Any = None
    day_converters: dict[str, Converter] = field(default_factory=dict)
    method: str = "PredictColumns"
    # A reply to so few fits with every warning's message, and a slow model answers them in time.
    first_rows: int = 500
    # Within the limit of docs/reference/api.md, with room in a reply for a warning on each row.
    most_rows: int = 4000
    # How far the answer may run past a site's own days; see docs/reference/api.md.
    most_days_ahead: int = 0


QUESTIONS = {
    "traction": Question("traction", TractionRow.DESCRIPTOR, TractionResult.DESCRIPTOR),
    "fuel": Question("fuel", FuelRow.DESCRIPTOR, FuelResult.DESCRIPTOR),
    "soil-temperature": Question(
        "soil-temperature", SoilTemperatureRow.DESCRIPTOR, SoilTemperatureResult.DESCRIPTOR, _DAY
    ),
    "soil-properties": Question(
        "soil-properties", SoilPropertiesRow.DESCRIPTOR, SoilPropertiesResult.DESCRIPTOR
    ),
    "table": Question("table", first_rows=2000, most_rows=8000),
    "plan": Question(
        "traction", PlanRow.DESCRIPTOR, PlanResult.DESCRIPTOR, method="DecideColumns", most_rows=500
    ),
    "outlook": Question(
        "soil-temperature",
        OutlookRow.DESCRIPTOR,
        OutlookResult.DESCRIPTOR,
        _OUTLOOK_DAY,
        method="DecideColumns",
        most_rows=100,
        most_days_ahead=366,
    ),
}


def takes_days(question: str) -> bool:
    """Whether its rows are sites, each with a series of days."""
    return question in QUESTIONS and bool(QUESTIONS[question].day_converters)
