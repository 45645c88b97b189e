"""Results and messages in US units, and the parts of errors and warnings."""

import pickle

import pandas as pd
import pytest

import furrow

# The exact definitions.
L_PER_GAL = 3.785411784
HA_PER_AC = 0.40468564224
KN_PER_LBF = 0.0044482216152605
M_PER_FT = 0.3048


@pytest.fixture
def us(server, connect):
    return connect(server.grpc, units="us")


def test_results_and_defaults_have_us_names_and_values(client, us, examples):
    row = pd.read_csv(examples / "traction.csv").iloc[0]
    metric = client.predict("traction", row, basis=True)

    answer = us.predict("traction", row, basis=True)

    assert answer["draft_lbf"] == pytest.approx(metric["draft_kn"] / KN_PER_LBF)
    assert answer["fuel_gal_low"] == pytest.approx(metric["fuel_l_low"] / L_PER_GAL)
    assert answer["fuel_gal_per_ac_high"] == pytest.approx(
        metric["fuel_l_per_ha_high"] / L_PER_GAL * HA_PER_AC
    )
    assert answer["fuel_gal_basis"] == metric["fuel_l_basis"]
    assert answer["slip_pct"] == metric["slip_pct"]
    assert answer["assumed"]["hitch_height_ft"] == pytest.approx(0.5 / M_PER_FT)
    assert len(answer) == len(metric)


def test_a_call_overrides_the_clients_units(client, us, job):
    assert us.predict("fuel", job, units="metric") == client.predict("fuel", job)
    assert client.predict("fuel", job, units="us") == us.predict("fuel", job)
    with pytest.raises(furrow.InvalidArgumentError, match="expected 'metric' or 'us'"):
        client.predict("fuel", job, units="imperial")
    with pytest.raises(furrow.InvalidArgumentError, match="expected 'metric' or 'us'"):
        furrow.Client(units="US")


@pytest.mark.filterwarnings("ignore:.*history:furrow.FurrowWarning")
def test_temperatures_are_in_fahrenheit_in_both_forms(client, us, weather):
    expected = list(client.predict("soil-temperature", weather).soil_temp_10cm_c_low * 1.8 + 32)
    days = weather.drop(columns=["id", "latitude", "threshold_c"])

    long = us.predict("soil-temperature", weather)
    site = us.predict("soil-temperature", {"latitude": 42, "days": days})

    assert list(long.soil_temp_10cm_f_low) == pytest.approx(expected)
    assert [day["soil_temp_10cm_f_low"] for day in site["days"]] == pytest.approx(expected)
    assert "soil_temp_10cm_f" in us.predict("soil-temperature", pd.DataFrame()).columns


def test_the_vocabulary_is_fetched_once_and_only_if_needed(relay, connect, job):
    client = connect(relay.address)
    client.predict("fuel", job)
    assert relay.calls == ["PredictColumns"]

    for _ in range(2):
        client.predict("fuel", job, units="us")
    assert relay.calls.count("GetVocabulary") == 1


def test_a_us_result_reads_back_as_input(client, us, plow):
    result = us.predict("traction", pd.DataFrame([plow]))

    with pytest.warns(furrow.FurrowWarning) as told:
        again = client.predict("traction", result.assign(speed_km_per_h=7))

    assert again.draft_kn[0] == pytest.approx(client.predict("traction", plow)["draft_kn"])
    assert {one.message.code for one in told} == {"unused_column"}
    assert again.warnings[0] == ""


def test_a_rows_error_is_restated_with_its_parts(client, us, plow):
    rows = pd.DataFrame([plow | {"depth_cm": 254}], index=["deep"])
    with pytest.raises(furrow.RowError) as metric:
        client.predict("traction", rows)
    with pytest.raises(furrow.RowError) as caught:
        us.predict("traction", rows)

    assert str(metric.value).startswith("row 'deep': depth_cm is 254; expected 1 to 100.")
    assert metric.value.amounts == [("depth_cm", 254), ("depth_cm", 1), ("depth_cm", 100)]
    error = pickle.loads(pickle.dumps(caught.value))
    assert str(error).startswith("row 'deep': depth_in is 100; expected 0.3937 to 39.37.")
    assert (error.row, error.day, error.code) == ("deep", None, "out_of_range")
    assert error.field == error.amounts[0].quantity == "depth_in"
    assert error.amounts[0].value == pytest.approx(100)


def test_a_days_error_has_its_day_and_restates_other_names(us, weather):
    days = weather[["date", "air_temp_min_c", "air_temp_max_c"]].copy()
    days.loc[3, ["air_temp_min_c", "air_temp_max_c"]] = [10, 0]

    with pytest.raises(furrow.RowError) as caught:
        us.predict("soil-temperature", {"latitude": 42, "days": days})

    assert str(caught.value).startswith(
        "row 0, day 3: air_temp_min_f is 50; expected at most air_temp_max_f, 32."
    )
    assert (caught.value.row, caught.value.day, caught.value.field) == (0, 3, "air_temp_min_f")


def test_a_difference_of_temperatures_gets_its_symbol_and_no_offset(client, us, weather):
    hot = weather.assign(soil_temp_10cm_c=45)
    with pytest.raises(furrow.RowError, match="soil_temp_10cm_c is over 18 °C warmer"):
        client.predict("soil-temperature", hot)
    with pytest.raises(furrow.RowError, match=r"soil_temp_10cm_f is over 32\.4 °F warmer"):
        us.predict("soil-temperature", hot)


def test_a_warning_is_restated_with_its_parts(us):
    row = {"speed_cm_s": 10, "angle_deg": 65, "depth_cm": 25.4}
    with pytest.warns(furrow.FurrowWarning, match="^row 0: depth_in is 10") as told:
        answer = us.predict("table", row, model="plow-force")

    [warning] = [one.message for one in told]
    assert (warning.row, warning.code, warning.field) == (0, "outside_training_range", "depth_in")
    assert warning.amounts[0] == ("depth_in", pytest.approx(10))
    assert answer["warnings"] == [
        {"code": warning.code, "field": "depth_in", "message": str(warning)}
    ]


def test_braces_in_a_callers_text_stay(us, plow):
    with pytest.raises(furrow.RowError, match=r'implement is "\{depth_cm\} \{\}"'):
        us.predict("traction", plow | {"implement": "{depth_cm} {}"})
    with pytest.raises(furrow.RowError, match=r"depth_in is '\{\}'; expected a number"):
        us.predict("traction", plow | {"depth_cm": "{}"})


def test_a_failed_call_has_the_parts_of_its_status(client):
    with pytest.raises(furrow.InvalidArgumentError, match="rated_power_kw is 2000") as metric:
        client.logs.open(rated_power_kw=2000)
    with pytest.raises(furrow.InvalidArgumentError, match="rated_power_hp is 2682;") as us:
        client.logs.open(rated_power_kw=2000, units="us")
    with pytest.raises(furrow.NotFoundError) as plain:
        client.models.get("nothing")

    assert (metric.value.code, metric.value.field) == ("out_of_range", "rated_power_kw")
    assert metric.value.amounts[0] == ("rated_power_kw", 2000)
    assert us.value.amounts[0] == ("rated_power_hp", pytest.approx(2682.04, abs=0.01))
    assert (plain.value.code, plain.value.row, plain.value.amounts) == ("", None, [])


def test_log_summaries_are_in_us_units(client, us, examples):
    samples = pd.read_csv(examples / "fleet-log.csv").query("machine_id=='red' & job_id=='north'")
    samples = samples.assign(autonomous=True)
    [metric] = client.logs.upload(samples.assign(rated_power_kw=140))
    log = us.logs.open(machine_id="red", job_id="north", rated_power_kw=140)
    log.send(samples)

    summary = log.finish()

    assert summary["fuel_gal"] == pytest.approx(metric["fuel_l"] / L_PER_GAL)
    assert summary["expected_fuel_gal_high"] == pytest.approx(
        metric["expected_fuel_l_high"] / L_PER_GAL
    )
    assert summary["autonomous_working_distance_ft"] == pytest.approx(
        metric["autonomous_working_distance_m"] / M_PER_FT
    )
    assert client.logs.upload(samples.assign(rated_power_kw=140), units="us") == [summary]


@pytest.mark.filterwarnings("ignore:\\S+@\\d+. :furrow.FurrowWarning")
@pytest.mark.filterwarnings("ignore:.*does not beat the mean:furrow.FurrowWarning")
def test_us_summaries_train_the_model_that_metric_ones_do(client, examples):
    logs = furrow.Files(examples / "fleet-log.csv", set={"rated_power_kw": 140})
    job = {"rated_power_kw": 140, "total_time_s": 1000}
    liters, inputs = [], []
    for units in ("metric", "us"):
        jobs = client.logs.upload(logs, units=units)
        model = client.train("fuel", jobs, name=f"in-{units}", learner="linear", progress=False)
        inputs.append([one.name for one in model.inputs])
        liters.append(client.predict("fuel", job, model=model)["fuel_l"])

    assert inputs[0] == inputs[1]
    assert liters[0] == pytest.approx(liters[1])
