"""Writes the agronomist's tutorial's files in clients/examples. All of their values are SIMULATED.

The numbers below are made up to look like a field in the US Midwest, and have no other source.
"""

import csv
import datetime
import random
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "clients/examples"


def write(name: str, header: str, lines: list[str]) -> None:
    (EXAMPLES / name).write_text("\n".join([header, *lines]) + "\n")


def station_day(day: dict[str, str]) -> str:
    """A day of outlook.csv as a US station would export it."""
    date = datetime.date.fromisoformat(day["date"])
    low_f, high_f = (float(day[name]) * 1.8 + 32 for name in ("air_temp_min_c", "air_temp_max_c"))
    rain_in = float(day["precipitation_mm"]) / 25.4
    return f"{date.month}/{date.day}/{date.year},{high_f:.1f},{low_f:.1f},{rain_in:.2f}"


def field_sample(number: int, chance: random.Random) -> str:
    """Low ground has more clay, conducts better, and holds more organic matter."""
    lowness = chance.random()
    elevation_ft = 1010 - 30 * lowness + chance.gauss(0, 3)
    conductivity = 18 + 30 * lowness + chance.gauss(0, 3)
    organic_matter_pct = 2.4 + 3 * lowness + chance.gauss(0, 0.25)
    return f"S{number},{elevation_ft:.0f},{conductivity:.1f},{organic_matter_pct:.1f}"


def main() -> None:
    with (EXAMPLES / "outlook.csv").open() as file:
        days = [station_day(day) for day in csv.DictReader(file)]
    write("station-weather.csv", "Date,Max Temp (F),Min Temp (F),Rain", days)

    chance = random.Random(1)
    samples = [field_sample(number, chance) for number in range(1, 41)]
    write("field-samples.csv", "Sample ID,elevation_ft,ec_ms_per_m,OM %", samples)


if __name__ == "__main__":
    main()
