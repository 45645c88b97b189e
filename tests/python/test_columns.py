"""Rows travel as columns, and each different value is converted once. Neither may show."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

import furrow
from furrow._column import converted
from furrow._sample_messages import SAMPLE, add_samples
from furrow._table import table_of
from furrow.v1.fleet_service_pb2 import IngestSamplesRequest
from furrow.v1.telemetry_service_pb2 import Sample

pytestmark = pytest.mark.filterwarnings("ignore::furrow.FurrowWarning")

TRACTOR = {"rated_power_kw": 140, "drive": "mfwd", "soil_condition": "firm"}


def containers(value):
    if isinstance(value, dict | list):
        yield id(value)
        for one in value.values() if isinstance(value, dict) else value:
            yield from containers(one)


def test_no_two_rows_share_a_list_or_a_dict(client, weather, plow):
    sample = {"latitude": 42, "longitude": -93, "top_cm": 0, "bottom_cm": 20, "ph_h2o": 4.5}
    for task, rows, filled in [
        ("soil-temperature", weather.head(20).to_dict("records"), "warnings"),
        ("soil-temperature", [{"date": "2025-03-01"}, {"date": "2025-03-02"}], "error"),
        ("soil-properties", [sample] * 3 + [sample | {"top_cm": "deep"}] * 2, "fertility_flags"),
        ("traction", [plow | TRACTOR] * 3, "assumed"),
    ]:
        answers = client.predict(task, rows, allow_partial=True)
        assert answers[0][filled]
        found = list(containers(answers))
        assert len(found) == len(set(found))


def test_a_change_to_one_column_of_an_answer_reaches_no_other(client, job):
    frame = pd.DataFrame([job] * 2).assign(id=[1, 2])
    answers = client.predict("fuel", frame)

    answers.loc[0, ["id", "fuel_l", "fuel_l_per_ha"]] = 7

    assert list(answers.columns[answers.iloc[0] == 7]) == ["id", "fuel_l", "fuel_l_per_ha"]
    assert list(frame.id) == [1, 2]


def test_values_that_are_equal_and_written_differently_stay_apart(client, weather):
    ids = [1, True, 1.5, "a\0b", "a\0c"]
    sites = pd.concat(
        [weather.assign(id=pd.Series([one] * len(weather), dtype=object)) for one in ids]
    )
    for frame in sites, sites.assign(id=sites.id.map(str)):
        assert client.predict("soil-temperature", frame).soil_temp_5cm_c.notna().all()


def test_the_text_nan_is_not_absent(client, job):
    with pytest.raises(furrow.RowError) as caught:
        client.predict("fuel", job | {"engine_load_pct": "nan"})
    assert (caught.value.code, caught.value.field) == ("not_finite", "engine_load_pct")


def test_results_that_only_some_calls_have_keep_to_their_rows(client, plow):
    frame = pd.DataFrame([plow] * 1200)
    frame = frame.join(pd.DataFrame([TRACTOR], index=[900]))

    answers = client.predict("traction", frame, basis=True)

    for has in answers.slip_pct.notna(), answers.slip_pct_basis.notna(), answers.limit.notna():
        assert list(answers.index[has]) == [900]
    alone = client.predict("traction", frame.loc[[900]], basis=True)
    assert answers.assumed[900] == alone.assumed[900] != answers.assumed[0]


def test_texts_that_are_too_long_fail_only_their_rows(client, job):
    frame = pd.DataFrame([job] * 40).assign(machine_id=["x" * (1 << 20), "red"] * 20)
    answers = client.predict("fuel", frame, allow_partial=True)
    assert list(answers.fuel_l.isna()) == [True, False] * 20


# A reply of 2,000 rows with 70 further results fits only without its messages, and with 80 never.
@pytest.mark.parametrize("results", [70, 80])
def test_rows_whose_reply_is_too_large_go_again_in_smaller_calls(
    client, relay, connect, plow, results
):
    random = np.random.default_rng(1)
    further = pd.DataFrame(random.uniform(1, 2, (30, results))).add_prefix("y")
    known = further.assign(**plow, moisture=random.uniform(10, 20, 30))
    name = f"wide-{results}"
    client.train("traction", known, name=name, targets=[*further], learner="linear", progress=False)
    rows = [plow | {"moisture": 50 + row} for row in range(2500)]

    answers = connect(relay.address).predict("traction", rows, model=name)

    assert relay.calls.count("PredictColumns") == 1 + 1 + 4
    for row, answer in enumerate(answers):
        assert f"row {row}: moisture is {50 + row}, " in answer["warnings"][0]["message"]


def test_samples_are_the_messages_that_protobuf_would_make():
    random = np.random.default_rng(1)
    kinds = {"machine_id": ["red", "grün"], "time": [0, 1.000001, 1.8e9 + 0.25, 253402300799]}
    kinds |= {name: [True, False] for name in ("working", "autonomous", "after_pause")}
    rows = [
        {
            name: random.choice(kinds.get(name, [0, random.normal()])).item()
            for name in SAMPLE
            if random.random() < share
        }
        for share in [0, 1, *random.random(50)]
    ]
    request = IngestSamplesRequest()

    add_samples(converted(table_of(rows, "time").columns, SAMPLE)[0], len(rows), request)

    for row, sample in zip(rows, request.samples, strict=True):
        expected = Sample(**{name: row[name] for name in row if name != "time"})
        if "time" in row:
            expected.time.FromDatetime(dt.datetime(1970, 1, 1) + dt.timedelta(seconds=row["time"]))
        assert sample == expected
