"""Frames and dicts with people's own column names. All values are invented."""

import io

import numpy as np
import pandas as pd
import pytest

import furrow

SOIL = "soil-temperature"
LAB_REPORT = """Sample ID,Latitude,Longitude,Depth (in),OM %,CEC meq/100g,Soil pH 1:1,K ppm
S1,42.02,-93.77,0-6,4.2,25.5,6.6,156
S2,46.5,-118.2,6-12,4.7,27.1,7.2,40
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*history:furrow.FurrowWarning")


def fahrenheit(celsius):
    return celsius * 1.8 + 32


def soil_at_10cm(client, frame):
    return list(client.predict(SOIL, frame).soil_temp_10cm_c)


@pytest.fixture
def us_weather(weather):
    return pd.DataFrame(
        {
            "Station": weather.id,
            "lat": weather.latitude,
            "Date": weather.date.dt.strftime("%m/%d/%Y"),
            "Tmin (°F)": fahrenheit(weather.air_temp_min_c),
            "Tmax (°F)": fahrenheit(weather.air_temp_max_c),
            "Rain (inch)": weather.precipitation_mm / 25.4,
        }
    )


def test_a_dict_is_read_in_the_units_of_its_names(client):
    row = {"Implement": "Moldboard Plow", "Width (ft)": 6, "depth_in": "8", "speed_mph": 5}
    answer = client.predict("traction", row | {"soil_texture": "medium"})
    assert answer["drawbar_power_kw"] == pytest.approx(57.1, abs=0.05)


def test_a_lab_report_gets_the_answers_of_its_file(client, tmp_path):
    path = tmp_path / "lab.csv"
    path.write_text(LAB_REPORT)
    frame = pd.read_csv(path)
    before = frame.copy()
    expected = pd.DataFrame(client.predict("soil-properties", path))

    answers = client.predict("soil-properties", frame)

    assert list(answers.id) == ["S1", "S2"]
    assert answers.soc_g_per_kg[0] == pytest.approx(24.4, abs=0.05)
    assert "low_potassium" in answers.fertility_flags[1]
    numbers = answers.select_dtypes("number")
    pd.testing.assert_frame_equal(numbers, expected[numbers.columns].astype(float))
    pd.testing.assert_frame_equal(frame, before)


def test_a_value_below_detection_is_absent_with_a_note(client):
    frame = pd.read_csv(io.StringIO(LAB_REPORT), index_col="Sample ID")
    with pytest.warns(furrow.FurrowWarning, match="^row 'S2': .*below what the lab can detect"):
        answers = client.predict("soil-properties", frame.assign(**{"K ppm": [156, "<10"]}))

    absent = client.predict("soil-properties", frame.assign(**{"K ppm": [156, None]}))
    pd.testing.assert_frame_equal(answers, absent)
    assert "id" not in answers.columns


def test_weather_in_us_units_gives_the_metric_answer(client, weather, us_weather):
    expected = pytest.approx(soil_at_10cm(client, weather))
    undated, dates = us_weather.drop(columns="Date"), weather.date.dt

    assert soil_at_10cm(client, us_weather) == expected
    assert soil_at_10cm(client, undated.set_index(weather.date.rename("Date"))) == expected
    assert soil_at_10cm(client, undated.assign(year=dates.year, doy=dates.dayofyear)) == expected
    first = client.predict(SOIL, us_weather).iloc[0]
    assert (first.id, first.date) == ("north-field", "2025-03-01")


def test_sites_in_the_apis_form_are_read_too(client, weather, us_weather):
    days = us_weather.drop(columns=["Station", "lat"])
    sites = [{"Station": "a", "lat": 42, "days": days[:20]}, {"lat": 42, "days": days}]

    short, whole = client.predict(SOIL, sites)

    assert (short["id"], len(short["days"])) == ("a", 20)
    expected = soil_at_10cm(client, weather)
    assert [day["soil_temp_10cm_c"] for day in whole["days"]] == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:.*filled from:furrow.FurrowWarning")
def test_marks_are_judged_before_the_unit_is_converted(client, weather, us_weather):
    marked = us_weather.astype({"Rain (inch)": object})
    marked.loc[30, "Tmin (°F)"], weather.loc[30, "air_temp_min_c"] = -99, None
    marked.loc[31, "Rain (inch)"], weather.loc[31, "precipitation_mm"] = "T", 0

    assert soil_at_10cm(client, marked) == pytest.approx(soil_at_10cm(client, weather))


def test_an_unreadable_cell_fails_its_own_row(client, us_weather, job):
    frame = us_weather.astype({"Tmax (°F)": object})
    frame.loc[7, "Tmax (°F)"] = "warm"
    with pytest.raises(furrow.RowError, match=r"^row 7: air_temp_max_c is 'warm'"):
        client.predict(SOIL, frame)

    rows = [job | {"Area (ac)": area} for area in (10, "large", [1])]
    with pytest.warns(furrow.FurrowWarning, match="^row 1: area_ha is 'large'"):
        answers = client.predict("fuel", rows, allow_partial=True)
    assert [answer["error"] is None for answer in answers] == [True, False, False]


def test_a_unit_in_doubt_says_how_to_rename_the_column(client, weather):
    names = {"air_temp_min_c": "tmin", "air_temp_max_c": "tmax"}
    january = weather[:10].assign(date=pd.date_range("2025-01-01", periods=10))
    advice = r"'tmin \(degC\)' or 'tmin \(degF\)'; 'tmax \(degC\)' or 'tmax \(degF\)'$"

    with pytest.raises(furrow.InvalidArgumentError, match=advice) as caught:
        client.predict(SOIL, january.rename(columns=names))

    assert (caught.value.code, caught.value.field) == ("unit_in_doubt", "air_temp_min_c")
    renamed = january.rename(columns={ours: f"{name} (degC)" for ours, name in names.items()})
    assert soil_at_10cm(client, renamed) == soil_at_10cm(client, january)


def test_no_unit_is_assumed_where_the_reading_stopped_before_it(client):
    day = {"lat": 42, "Date": "03/04/2025", "tmin": 30, "tmax": 45}
    with pytest.raises(furrow.InvalidArgumentError, match=r"'tmin', 'tmax' is in doubt"):
        client.predict(SOIL, day)

    stated = {"lat": 42, "Date": "03/04/2025", "tmin (degF)": 30, "tmax (degF)": 45}
    with pytest.raises(furrow.InvalidArgumentError, match=r'^row 0: "Date" is "03/04/2025"'):
        client.predict(SOIL, stated)


def test_two_columns_for_one_input_are_refused(client, plow):
    with pytest.raises(furrow.InvalidArgumentError, match='both give "area_ha"'):
        client.predict("traction", plow | {"Area (ac)": 3, "area_ac": 4})


def test_a_large_frames_unit_is_told_from_a_sample(relay, connect):
    dates = pd.date_range("2000-01-01", periods=3650)
    mean = 10 - 14 * np.cos(2 * np.pi * dates.dayofyear.to_numpy() / 365)
    site = pd.DataFrame({"date": dates, "air_temp_min_c": mean - 5, "air_temp_max_c": mean + 5})
    site.loc[1234, "latitude"] = 45
    metric = pd.concat([site.assign(id=name) for name in "ab"])
    frame = metric[["id", "date", "latitude"]].assign(
        tmin=fahrenheit(metric.air_temp_min_c), tmax=fahrenheit(metric.air_temp_max_c)
    )
    client = connect(relay.address)

    with pytest.warns(furrow.FurrowWarning) as told:
        temperatures = soil_at_10cm(client, frame)

    assert str(told[0].message) == "'tmin' was read in °F, by its values"
    assert relay.calls.count("ConvertFiles") == 1
    assert temperatures == pytest.approx(soil_at_10cm(client, metric))


def test_the_apis_own_names_cost_no_further_call(relay, connect, weather):
    client = connect(relay.address)
    client.predict(SOIL, weather)
    client.predict(SOIL, {"latitude": 42, "days": weather.iloc[:, 3:]})
    assert relay.calls == ["PredictColumns"] * 2


def test_a_look_alike_column_is_a_warning_on_every_answer(client, plow):
    rows = [plow | {"speed_mph": 3}] * 2
    with pytest.warns(furrow.FurrowWarning) as told:
        frame = client.predict("traction", pd.DataFrame(rows, index=["a", "b"]))
    with pytest.warns(furrow.FurrowWarning):
        answers = client.predict("traction", rows)

    assert list(frame.warnings) == ["unused_column:speed_km_per_h"] * 2
    assert all('"speed_mph"' in answer["warnings"][0]["message"] for answer in answers)
    assert [one.message.rows for one in told if one.message.field] == [["a", "b"]]
    assert answers[0]["drawbar_power_kw"] == client.predict("traction", plow)["drawbar_power_kw"]


def test_an_unused_column_may_hold_anything(client, job):
    others = {
        "a": {1: 2},
        "b": object(),
        "c": b"x",
        "d": "\0\r\udc80",
        "e": 10**400,
        "f": "x" * 10**7,
    }
    with pytest.warns(furrow.FurrowWarning, match="columns that are not used"):
        assert client.predict("fuel", job | others) == client.predict("fuel", job)


def test_an_upload_reads_the_same_names(client, examples, tmp_path):
    jobs = pd.read_csv(examples / "fuel-jobs.csv")
    gallons = jobs.drop(columns="fuel_l").assign(Fuel=jobs.fuel_l / 3.785411784)
    client.datasets.upload("gallons", gallons.rename(columns={"Fuel": "Fuel (gal)"}), task="fuel")
    client.datasets.export("gallons", tmp_path / "stored.csv")

    assert list(pd.read_csv(tmp_path / "stored.csv").fuel_l) == pytest.approx(list(jobs.fuel_l))
    with pytest.raises(furrow.InvalidArgumentError, match=r"'Fuel \(L\)' or 'Fuel \(gal\)'"):
        client.datasets.upload("gallons", gallons)
    with pytest.raises(furrow.InvalidArgumentError, match=r"'Fuel \(L\)' or 'Fuel \(gal\)'"):
        client.train("fuel", gallons, name="in-doubt")


def test_a_logs_upload_reads_the_same_names(client, examples):
    samples = pd.read_csv(examples / "fleet-log.csv").assign(rated_power_kw=140)
    theirs = samples.rename(columns={"latitude": "lat", "fuel_l_per_h": "Fuel rate (L/h)"})
    assert client.logs.upload(theirs) == client.logs.upload(samples)


def test_inspect_gives_each_columns_reading(client, tmp_path):
    path = tmp_path / "jobs.csv"
    path.write_text("Width (ft),Area,Driver\n6,12,Anna\n")
    with pytest.warns(furrow.FurrowWarning, match='"Area" has no unit'):
        width, area, driver = client.inspect("fuel", path)
    with pytest.warns(furrow.FurrowWarning, match='"Area" has no unit'):
        of_frame = client.inspect("fuel", pd.read_csv(path))

    assert width == {
        "file": str(path),
        "header": "Width (ft)",
        "quantity": "width_m",
        "unit": "ft",
        "unit_source": "header",
        "first_values": ["6"],
        "left_because": None,
        "possible_units": [],
    }
    assert (area["unit"], area["possible_units"]) == (None, ["ha", "ac"])
    assert (driver["quantity"], driver["left_because"]) == (None, "the model does not use it")
    assert of_frame == [column | {"file": None} for column in (width, area, driver)]


def test_inspect_reads_as_a_log_or_for_training(client, examples):
    samples = pd.read_csv(examples / "fleet-log.csv").rename(columns={"latitude": "lat"})
    assert client.inspect("logs", samples)[3]["quantity"] == "latitude"

    job = {"rated_power_kw": 140, "total_time_s": 7200, "Fuel (gal)": 9}
    assert client.inspect("fuel", job)[2]["left_because"]
    assert client.inspect("fuel", job, for_training=True)[2]["unit"] == "gal"
