import datetime as dt

import numpy as np
import pandas as pd
import pytest

import furrow

TASK = "soil-temperature"
pytestmark = pytest.mark.filterwarnings("ignore:.*history:furrow.FurrowWarning")


def test_sites_may_be_mixed_and_in_any_order(client, weather):
    colder = weather.assign(id="south-field", air_temp_min_c=weather.air_temp_min_c - 4)
    apart = pd.concat([client.predict(TASK, one) for one in (weather, colder)], ignore_index=True)
    shuffled = pd.concat([weather, colder], ignore_index=True).sample(frac=1, random_state=1)

    answers = client.predict(TASK, shuffled)

    pd.testing.assert_frame_equal(answers, apart.loc[shuffled.index])
    ready = answers.groupby("id").ready_date.first()
    assert ready["north-field"] < ready["south-field"]


def test_every_kind_of_date(client, weather):
    expected = list(client.predict(TASK, weather).soil_temp_10cm_c)
    for frame in (
        weather.assign(date=weather.date.dt.date),
        weather.assign(date=weather.date.astype(str)),
        weather.assign(date=weather.date.dt.to_period("D")),
        weather.assign(date=weather.date.dt.tz_localize(dt.timezone(dt.timedelta(hours=10)))),
        weather.set_index(["id", "date"]),
        weather.set_index("date").rename_axis(None),
    ):
        assert list(client.predict(TASK, frame).soil_temp_10cm_c) == expected
    rows = weather.to_dict("records")
    rows = [row | {"date": np.datetime64(row["date"], "ns")} for row in rows]
    assert [day["soil_temp_10cm_c"] for day in client.predict(TASK, rows)] == expected


def test_a_sites_values_may_stand_on_one_line(client, weather):
    whole = client.predict(TASK, weather)
    weather["latitude"] = weather.latitude.where(weather.index == 5)

    answers = client.predict(TASK, weather.assign(results_from=weather.date[30], depths_cm="5,10"))

    assert answers.soil_temp_5cm_c[:30].isna().all()
    assert list(answers.soil_temp_5cm_c[30:]) == list(whole.soil_temp_5cm_c[30:])
    assert answers.soil_temp_50cm_c.isna().all()


def test_a_site_in_the_apis_form_is_answered_in_it(client, weather):
    days = weather.drop(columns=["id", "latitude", "threshold_c"])
    site = {"latitude": 42, "threshold_c": 10, "depths_cm": np.array([10])}
    long = client.predict(TASK, weather)

    for given in (days, days.to_dict("records")):
        answer = client.predict(TASK, site | {"days": given})
        assert [day["soil_temp_10cm_c"] for day in answer["days"]] == list(long.soil_temp_10cm_c)
        assert pd.Timestamp(answer["ready_date"]) == long.ready_date[0]
    misspelled = days.rename(columns={"precipitation_mm": "precipitaton_mm"})
    with pytest.warns(furrow.FurrowWarning) as told:
        client.predict(TASK, site | {"days": misspelled})
    assert "did you mean 'precipitation_mm'" in str(told[0].message)


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("air_temp_max_c", 900, "out_of_range"),
        ("air_temp_max_c", "warm", "malformed"),
        ("date", None, "missing_field"),
        ("date", "2025-03-11", "date_order"),
    ],
)
def test_a_bad_day_is_named_by_its_own_row(client, weather, name, value, code):
    frame = weather.astype({"date": str}).astype({name: object})[::-1].copy()
    frame.loc[7, name] = value
    with pytest.raises(furrow.RowError, match=f"^row 7: {name} ") as caught:
        client.predict(TASK, frame)
    assert (caught.value.row, caught.value.code, caught.value.field) == (7, code, name)
    assert "days[" not in str(caught.value)


def test_two_sites_under_one_id_are_refused(client, weather):
    with pytest.raises(furrow.RowError, match=r"^site 'north-field': latitude is both 42.0 and 50"):
        client.predict(TASK, pd.concat([weather, weather.assign(latitude=50)]))


def test_many_days_go_in_batches_of_whole_sites(relay, connect):
    dates = pd.date_range("2000-01-01", periods=3800)
    mean = 10 - 12 * np.cos(2 * np.pi * dates.dayofyear.to_numpy() / 365)
    site = pd.DataFrame({"date": dates, "air_temp_min_c": mean - 5, "air_temp_max_c": mean + 5})
    frame = pd.concat([site.assign(id=number, latitude=45) for number in range(5)])

    answers = connect(relay.address).predict(TASK, frame)

    assert relay.calls == ["PredictColumns"] * 3
    by_site = answers.soil_temp_10cm_c.to_numpy().reshape(5, -1)
    assert (by_site == by_site[0]).all()
