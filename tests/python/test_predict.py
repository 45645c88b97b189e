import csv
import datetime as dt
import decimal
import io
import json
import os

import numpy as np
import pandas as pd
import pytest

import furrow

PLOW = {
    "implement": "moldboard_plow",
    "width_m": 1.8,
    "depth_cm": 20,
    "soil_texture": "medium",
    "speed_km_per_h": 7,
}
BIN = {"speed_cm_s": 10, "angle_deg": 65, "depth_cm": 5}


@pytest.mark.filterwarnings("ignore::furrow.FurrowWarning")
@pytest.mark.parametrize(
    ("task", "file", "model"),
    [
        ("traction", "traction.csv", "traction"),
        ("fuel", "fuel.csv", "fuel"),
        ("soil-properties", "soil-properties.csv", "soil-properties"),
        ("soil-temperature", "soil-temperature.csv", "soil-temperature"),
        ("table", "plow-soil-bin.csv", "plow-force"),
    ],
)
def test_frames_dicts_and_files_give_what_the_cli_does(
    client, server, cli, examples, task, file, model
):
    path = examples / file
    printed = cli("predict", task, path, "--model", model, "--server", server.grpc, "--format=csv")
    expected = pd.read_csv(io.StringIO(printed)).drop(columns="id")

    frame = client.predict(task, pd.read_csv(path), model=model)
    saved = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    saved = saved.drop(columns=["id", "model", "assumed"], errors="ignore")
    pd.testing.assert_frame_equal(saved, expected, rtol=1e-6, check_dtype=False)

    numbers = frame.select_dtypes("number")
    for data in (path, examples.glob(file), csv.DictReader(path.read_text().splitlines())):
        rows = client.predict(task, data, model=model)
        assert json.loads(json.dumps(rows)) == rows
        pd.testing.assert_frame_equal(pd.DataFrame(rows)[numbers.columns].astype(float), numbers)


def test_a_dict_gets_a_dict_with_the_defaults_that_were_assumed(client):
    answer = client.predict("traction", PLOW | {"id": 7}, basis=True)

    # ASABE D497: 0.7 * (652 + 5.1 * 7**2) N for each meter and centimeter.
    assert answer["draft_kn"] == pytest.approx(0.7 * (652 + 5.1 * 49) * 1.8 * 20 / 1000)
    assert (answer["id"], answer["draft_kn_basis"], answer["slip_pct"]) == (7, "nominal", None)
    assert answer["model"] == "traction@2"
    planned = {"rated_power_kw": 140, "area_ha": 5, "width_m": 3, "speed_km_per_h": 8}
    assert client.predict("fuel", planned)["assumed"] == {"field_efficiency_pct": 80}
    frame = client.predict("fuel", pd.DataFrame([planned]))
    assert frame.assumed[0] == "field_efficiency_pct=80"


def test_a_frame_keeps_its_index_and_order_and_is_not_changed(client, job):
    index = pd.MultiIndex.from_tuples([("b", 2), ("a", 1), ("b", 2)], names=["farm", "id"])
    frame = pd.DataFrame([job] * 3, index=index).assign(total_time_s=[3000, 1000, 2000])
    before = frame.copy()

    answers = client.predict("fuel", frame)

    pd.testing.assert_index_equal(answers.index, index)
    pd.testing.assert_frame_equal(frame, before)
    assert list(answers.fuel_l.rank()) == [3, 1, 2]
    assert answers.fuel_l_per_ha.dtype == float
    assert "id" not in answers.columns
    assert client.predict("fuel", frame.iloc[1])["fuel_l"] == answers.fuel_l.iloc[1]


@pytest.mark.parametrize("absent", [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, "", " "])
def test_every_way_of_being_absent(client, job, absent):
    given = job | {"engine_load_pct": absent, "machine_id": absent}
    assert client.predict("fuel", given) == client.predict("fuel", job)


@pytest.mark.parametrize(
    "hours",
    [
        np.int16(7200),
        np.float32(7200),
        decimal.Decimal(7200),
        "7200",
        dt.timedelta(hours=2),
        pd.Timedelta(hours=2),
        np.timedelta64(7200 * 10**9, "ns"),
    ],
)
def test_every_kind_of_number(client, job, hours):
    assert client.predict("fuel", job | {"total_time_s": hours}) == client.predict("fuel", job)


def test_categorical_and_nullable_columns(client, examples):
    frame = pd.read_csv(examples / "traction.csv", index_col="id")
    typed = frame.convert_dtypes().astype({"implement": "category", "tool_count": "category"})
    pd.testing.assert_frame_equal(
        client.predict("traction", typed), client.predict("traction", frame)
    )


@pytest.mark.parametrize("task", ["fuel", "soil-temperature"])
def test_no_rows_get_no_rows_with_the_usual_columns(client, task):
    assert client.predict(task, []) == []
    answers = client.predict(task, pd.DataFrame())
    assert answers.empty
    assert {"fuel_l_low", "soil_temp_5cm_c_low"} & set(answers.columns)


@pytest.mark.parametrize(
    ("name", "value", "code", "words"),
    [
        ("depth_cm", "deep", "malformed", "is 'deep'; expected a number"),
        ("depth_cm", [10, 20], "malformed", "is [10, 20]; expected a number"),
        ("depth_cm", 10**400, "malformed", "expected a number"),
        ("tool_count", 2.5, "malformed", "expected a whole number"),
        ("tool_count", 2**40, "malformed", "expected a whole number"),
        ("implement", ["plow"], "malformed", "expected a text"),
        ("depth_cm", np.inf, "not_finite", "row 1: depth_cm"),
        ("depth_cm", 2000, "out_of_range", "row 1: depth_cm is 2000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_cell_fails_its_row_alone(client, name, value, code, words):
    rows = [PLOW, PLOW | {name: value}, PLOW]
    with pytest.raises(furrow.RowError, match="1 of 3 rows failed") as caught:
        client.predict("traction", rows)
    assert (caught.value.row, caught.value.code, caught.value.field) == (1, code, name)
    assert words in str(caught.value)

    with pytest.warns(furrow.FurrowWarning, match="^row 1: "):
        first, bad, last = client.predict("traction", rows, allow_partial=True)
    assert first == last
    assert (first["error"], bad["error"]["code"], bad["draft_kn"]) == (None, code, None)
    assert list(bad) == list(first)


def test_a_misspelled_column_names_the_nearest(client):
    with pytest.warns(furrow.FurrowWarning) as told:
        client.predict("traction", PLOW | {"slop_pct": 5, "driver": "A", "note": "x"})
    warning = told[0]
    assert warning.filename == __file__
    assert "'slop_pct' (did you mean 'slope_pct'?)" in str(warning.message)
    assert str(warning.message).endswith("'note'")

    with (
        pytest.warns(furrow.FurrowWarning, match="speed_km_per_h"),
        pytest.raises(furrow.RowError, match="Is 'sped_km_per_h' meant to be it"),
    ):
        client.predict("traction", {"draft_kn": 10, "sped_km_per_h": 7})


def test_warnings_are_in_their_rows_and_issued_once(client):
    frame = pd.DataFrame([BIN] * 3, index=list("abc")).assign(depth_cm=[9, 5, 10])
    with pytest.warns(furrow.FurrowWarning, match=r"^row 'a': depth_cm .*1 more like it") as told:
        answers = client.predict("table", frame, model="plow-force")

    [warning] = [one.message for one in told]
    assert (warning.code, warning.rows) == ("outside_training_range", ["a", "c"])
    assert list(answers.warnings == "outside_training_range:depth_cm") == [True, False, True]


@pytest.mark.parametrize(
    ("task", "data", "model", "error", "words"),
    [
        ("soil_temperature", {}, "", furrow.InvalidArgumentError, "mean 'soil-temperature'"),
        ("fuel", 5, "", furrow.InvalidArgumentError, "expected a dict"),
        ("fuel", [[1, 2]], "", furrow.InvalidArgumentError, "expected a dict"),
        ("fuel", pd.DataFrame(columns=["id", "id"]), "", furrow.InvalidArgumentError, "2 columns"),
        ("fuel", {}, "nothing", furrow.NotFoundError, "nothing"),
        ("fuel", {}, "traction", furrow.InvalidArgumentError, "predicts traction, not fuel"),
        ("fuel", BIN, "plow-force", furrow.InvalidArgumentError, "predicts table, not fuel"),
        ("table", BIN, "fuel", furrow.InvalidArgumentError, "predicts fuel, not table"),
        ("table", BIN, "", furrow.InvalidArgumentError, "needs a model"),
        ("table", {}, "plow-force", furrow.RowError, "is missing"),
        ("fuel", "nowhere.csv", "", FileNotFoundError, "nowhere.csv"),
    ],
)
def test_a_wrong_call_says_why(client, task, data, model, error, words):
    with pytest.raises(error, match=words):
        client.predict(task, data, model=model)


def test_files_are_read_with_their_settings(client, job, tmp_path):
    path = tmp_path / os.fsdecode(b"m\xe4rz.csv")
    path.write_text("Arbeit;Dauer;Fahrer\nPlowing;2,0;Anna\n")
    names = {"Arbeit": "operation", "Dauer": "total_time_s:h"}

    with pytest.warns(furrow.FurrowWarning, match="Fahrer"):
        [answer] = client.predict(
            "fuel", furrow.Files(path, map=names, set={"rated_power_kw": 140})
        )
    assert answer == {"id": "1"} | client.predict("fuel", job)

    os.truncate(path, 9 << 20)
    with pytest.raises(furrow.InvalidArgumentError, match=r"8 MiB.*into a frame"):
        client.predict("fuel", [path])


@pytest.mark.parametrize(
    ("task", "model", "row", "name", "result", "count"),
    [
        ("traction", "", PLOW, "depth_cm", "draft_kn", 5001),
        ("table", "plow-force", BIN, "depth_cm", "force", 10_500),
    ],
)
def test_many_rows_go_in_batches_and_keep_their_numbers(
    relay, connect, task, model, row, name, result, count
):
    frame = pd.DataFrame([row] * count, index=range(100, 100 + count))
    frame[name] = np.linspace(4, 7, count).astype(object)
    frame.loc[[110, 4200], name] = ["deep", np.inf]
    client = connect(relay.address)

    with pytest.warns(furrow.FurrowWarning) as told:
        answers = client.predict(task, frame, model=model, allow_partial=True)

    assert sum(call.startswith("Predict") for call in relay.calls) > 2
    assert told[0].message.rows == list(answers.index[answers[result].isna()]) == [110, 4200]
    assert answers.error[4200].startswith(f"row 4200: {name} ")
    for label in (109, 111, 2101, 4199, 4201, 99 + count):
        alone = client.predict(task, frame.loc[label], model=model)
        assert answers[result][label] == pytest.approx(alone[result])
