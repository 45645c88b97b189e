"""Plans and outlooks. The rigs are made up, and the weather is simulated."""

import datetime as dt
import io

import pandas as pd
import pytest

import furrow

RIG = {"rated_power_kw": 135, "drive": "mfwd", "implement": "moldboard_plow", "width_m": 1.8}
DATES = ["ready_date_p10", "ready_date_p50", "ready_date_p90"]

# A plan remarks on its ballast and its saving, which few of these tests are about.
pytestmark = pytest.mark.filterwarnings("ignore:.*(tractor_mass|saving_pct):furrow.FurrowWarning")


@pytest.fixture
def year(examples):
    return pd.read_csv(examples / "outlook.csv", parse_dates=["date"])


def colder(weather, degrees):
    return weather.assign(
        air_temp_min_c=weather.air_temp_min_c - degrees,
        air_temp_max_c=weather.air_temp_max_c - degrees,
    )


def test_plans_of_a_frame_a_list_and_a_file_are_those_of_the_program(client, cli, examples):
    path = examples / "plan.csv"
    printed = cli("plan", path, "--format", "csv")
    expected = pd.read_csv(io.StringIO(printed), index_col="id")
    rigs = pd.read_csv(path, index_col="id")

    with pytest.warns(furrow.FurrowWarning, match="The widest implement that would work"):
        answers = [client.plan(data) for data in (rigs, path, rigs.to_dict("records"))]

    assert list(answers[0].index) == list(rigs.index)
    for plans in map(pd.DataFrame, answers):
        assert list(plans.feasible) == [True, True, False]
        assert list(plans.binding_limit) == list(expected.binding_limit)
        for name in "speed_km_per_h", "tractor_mass_kg", "cost_per_ha_high", "max_width_m":
            assert list(plans[name]) == pytest.approx(list(expected[name]), rel=1e-3, nan_ok=True)


def test_a_plan_reads_and_answers_in_us_units(client):
    prices = {"labor_price_per_h": 20, "machine_price_per_h": 40}
    metric = client.plan(RIG | prices | {"fuel_price_per_l": 1, "speed_max_km_per_h": 8.04672})

    us = client.plan(
        RIG | prices | {"fuel_price_per_gal": 3.785411784, "speed_max_mph": 5}, units="us"
    )

    assert us["speed_mph"] == pytest.approx(metric["speed_km_per_h"] / 1.609344)
    assert us["cost_per_ac"] == pytest.approx(metric["cost_per_ha"] * 0.40468564)
    assert us["assumed"]["depth_in"] == pytest.approx(metric["assumed"]["depth_cm"] / 2.54)


@pytest.mark.filterwarnings("ignore::furrow.FurrowWarning")
def test_a_model_that_learned_a_heavier_draft_plans_a_slower_pass(client, plow):
    passes = pd.DataFrame([plow | {"speed_km_per_h": 5 + number / 10} for number in range(40)])
    passes["draft_kn"] = 2 * client.predict("traction", passes).draft_kn
    model = client.train("traction", passes, name="heavy", progress=False)

    usual, own = client.plan(RIG | plow), client.plan(RIG | plow, model=model)

    assert own["model"] == "heavy@1"
    assert own["speed_km_per_h"] < usual["speed_km_per_h"] - 1


def test_a_deadline_may_be_a_timedelta(client):
    job = RIG | {"area_ha": 12, "objective": "fuel"}
    assert client.plan(job)["total_time_s"] > 10 * 3600
    assert client.plan(job | {"deadline_s": dt.timedelta(hours=10)})["total_time_s"] <= 10 * 3600


def test_a_bad_plan_is_named_by_its_own_row(client):
    rigs = pd.DataFrame([RIG, RIG | {"fuel_price_per_l": -1}], index=["good", "bad"])
    with pytest.raises(furrow.RowError, match=r"^row 'bad': fuel_price_per_l is -1") as caught:
        client.plan(rigs)
    assert (caught.value.row, caught.value.code) == ("bad", "out_of_range")

    with pytest.warns(furrow.FurrowWarning, match="fuel_price_per_l"):
        plans = client.plan(rigs, allow_partial=True)
    assert list(plans.cost_per_ha.notna()) == list(plans.error.isna()) == [True, False]
    with pytest.raises(furrow.InvalidArgumentError, match="predicts fuel, not traction"):
        client.plan(RIG, model="fuel")
    with pytest.raises(furrow.InvalidArgumentError, match=r"call client\.plan"):
        client.predict("plan", RIG)


def test_many_plans_go_in_batches(relay, connect):
    speeds = [5 + number / 500 for number in range(501)]
    rigs = [RIG | {"speed_min_km_per_h": one, "speed_max_km_per_h": one} for one in speeds]

    plans = connect(relay.address).plan(rigs)

    assert relay.calls == ["DecideColumns"] * 2
    assert [plan["speed_km_per_h"] for plan in plans] == pytest.approx(speeds)


def test_an_outlook_has_a_row_for_each_site_and_day_ahead(client, year):
    sites = pd.concat([year.assign(id=7), colder(year, 3).assign(id=8)])
    until = pd.Timestamp("2026-06-10", tz="UTC")

    outlook = client.outlook(sites.sample(frac=1, random_state=1).assign(outlook_until=until))

    for _, days in outlook.groupby("id"):
        assert list(days.date) == list(pd.date_range("2026-03-01", "2026-06-10"))
        assert days.date[days.ready_probability >= 0.5].min() == days.ready_date_p50.iloc[0]
    dates = outlook.groupby("id")[DATES].first()
    assert (dates.loc[7] < dates.loc[8]).all()
    assert outlook.index.is_unique


def test_every_form_of_weather_gets_the_same_outlook(client, year, examples):
    expected = client.outlook(year)

    indexed = client.outlook(year.set_index(["id", "date"]))
    pd.testing.assert_frame_equal(indexed, expected.set_index(["id", "date"]))
    by_time = client.outlook(year.drop(columns="id").set_index("date").rename_axis(None))
    pd.testing.assert_frame_equal(by_time, expected.drop(columns="id").set_index("date"))
    for data in examples / "outlook.csv", year.to_dict("records"):
        days = client.outlook(data)
        assert list(days[0]) == list(expected.columns)
        assert [day["ready_probability"] for day in days] == list(expected.ready_probability)
    site = client.outlook({"latitude": 42, "days": year.drop(columns=["id", "latitude"])})
    assert [day["topsoil_water_pct"] for day in site["days"]] == list(expected.topsoil_water_pct)
    assert pd.Timestamp(site["ready_date_p50"]) == expected.ready_date_p50[0]
    assert list(client.outlook(year[:0]).columns) == list(expected.columns)


def test_an_outlook_reads_and_answers_in_us_units(client, year):
    metric = client.outlook(year)
    theirs = year.drop(columns="air_temp_max_c").rename(columns={"latitude": "lat"})
    theirs["Tmax (°F)"] = year.air_temp_max_c * 1.8 + 32

    us = client.outlook(theirs, units="us")

    assert list(us.soil_temp_10cm_f) == pytest.approx(list(metric.soil_temp_10cm_c * 1.8 + 32))
    assert list(us.frost_depth_in) == pytest.approx(list(metric.frost_depth_cm / 2.54))
    assert "threshold_f=50" in us.assumed[0]
    assert client.inspect("outlook", theirs)[-1]["quantity"] == "air_temp_max_c"


def test_an_ensemble_is_more_rows_with_a_member(client, year):
    ahead = {"id": "north-field", "date": pd.date_range("2026-03-02", periods=10)}

    def soil_after(air_c):
        forecast = pd.DataFrame(ahead | {"air_temp_min_c": air_c - 5, "air_temp_max_c": air_c + 5})
        members = [colder(forecast, number).assign(member=number) for number in range(3)]
        weather = pd.concat([*members, year]).fillna({"precipitation_mm": 0})
        outlook = client.outlook(weather).set_index("date")
        assert outlook.index[0] == year.date.max()
        return outlook.soil_temp_10cm_c["2026-03-11"]

    assert soil_after(15) > soil_after(2) + 4


@pytest.mark.filterwarnings("ignore:.*days of history:furrow.FurrowWarning")
def test_a_prediction_leaves_a_column_called_member_unused(client, year):
    with pytest.warns(furrow.FurrowWarning, match="member"):
        answers = client.predict("soil-temperature", year.assign(member=7))

    assert len(answers) == len(year)


def test_a_site_that_fails_keeps_one_row(client, year):
    sites = pd.concat([year.assign(id="odd", crop="triffid"), year], ignore_index=True)
    with pytest.raises(furrow.RowError, match=r"^site 'odd': crop .*1 of 2 sites failed"):
        client.outlook(sites)

    with pytest.warns(furrow.FurrowWarning, match="triffid"):
        outlook = client.outlook(sites, allow_partial=True)

    assert (
        list(outlook.id[outlook.error.notna()]) == list(outlook.id[outlook.date.isna()]) == ["odd"]
    )


def test_the_longest_outlooks_go_in_calls_whose_replies_fit(relay, connect, year):
    longest = year.assign(results_from="2025-06-01", outlook_until="2027-03-01")
    sites = pd.concat([longest.assign(id=number) for number in range(27)])

    outlook = connect(relay.address).outlook(sites)

    assert relay.calls == ["DecideColumns"] * 3
    assert list(outlook.groupby("id").size()) == [639] * 27
