import json

import numpy as np
import pandas as pd
import pytest

import furrow

QUICK = {"learner": "linear", "progress": False}
pytestmark = pytest.mark.filterwarnings("ignore:\\S+@\\d+. :furrow.FurrowWarning")


@pytest.fixture
def plots():
    """Simulated: y is 2 x, and 10 more on clay."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"x": random.uniform(0, 10, 60), "soil": ['clay, "wet"', "sand"] * 30})
    frame["y"] = 2 * frame.x + 10 * (frame.soil != "sand") + random.normal(0, 0.1, 60)
    return frame.astype({"soil": "category"}).rename_axis("plot")


def test_trains_on_a_frame_with_a_progress_bar(client, plots, capsys):
    model = client.train("table", plots, name="plots", targets="y", learner="linear")

    assert "100%" in capsys.readouterr().err
    assert (model.name, model.version, model.aliases) == ("plots", 1, ["default"])
    assert {one.name for one in model.inputs} == {"id", "x", "soil"}
    answers = client.predict("table", plots[["x", "soil"]], model=model)
    assert list(answers.y) == pytest.approx(list(plots.y), abs=0.5)
    assert client.models.report("plots").rows == 60


def test_rows_that_training_left_out_are_told(client, examples):
    jobs = pd.read_csv(examples / "fuel-jobs.csv")
    jobs.loc[3, "rated_power_kw"] = 120_000
    with pytest.warns(furrow.FurrowWarning, match="1 row left out"):
        client.train("fuel", jobs, name="watts", **QUICK)


def test_the_summaries_of_logs_train_as_they_are(client, examples):
    jobs = client.logs.upload(furrow.Files(examples / "fleet-log.csv", set={"rated_power_kw": 140}))
    jobs[0]["corrections"] = {"gap": 1}
    assert client.train("fuel", jobs, name="summaries", **QUICK).evaluation.rows == 6


def test_a_target_may_be_named_like_a_column_of_ours(client, plots):
    client.train("table", plots.rename(columns={"y": "error"}), name="e", targets="error", **QUICK)
    row = pd.DataFrame({"x": [5], "soil": "sand"})
    answers = client.predict("table", row, model="e", allow_partial=True)
    assert answers.error[0] == pytest.approx(10, abs=0.5)
    assert answers.error_.isna().all()


def test_a_trained_models_further_inputs_and_results_are_columns(client, plots):
    samples = plots.rename(columns={"y": "biomass"}).assign(biomass=plots.y + 5)
    client.train("soil-properties", samples, name="field", targets=["biomass"], **QUICK)
    rows = [{"x": 5, "soil": "sand", "clay_pct": 900}, {"x": np.int64(5), "soil": "sand"}]

    with pytest.warns(furrow.FurrowWarning, match="row 0: clay_pct"):
        bad, good = client.predict("soil-properties", rows, model="field", allow_partial=True)

    assert good["biomass_low"] < good["biomass"] == pytest.approx(15, abs=1)
    assert bad["biomass"] is None


def test_versions_are_promoted_rolled_back_exported_and_deleted(client, plots, tmp_path):
    models = client.models
    client.train("table", plots, name="life", targets="y", **QUICK)
    with pytest.warns(furrow.FurrowWarning, match=r"life@2 is stored, and not serving"):
        client.train("table", plots, name="life", targets="y", ignore="soil", **QUICK)
    with pytest.raises(furrow.FailedPreconditionError):
        models.promote("life@2")
    assert models.promote("life@2", force=True).previous_version == 1
    assert models.rollback("life").version == 1

    models.export("life@2", tmp_path / "two.furrow")
    with pytest.raises(FileExistsError):
        models.export("life@1", tmp_path / "two.furrow")
    with pytest.raises(furrow.NotFoundError):
        models.export("life@9", tmp_path / "nine.furrow")
    assert [path.name for path in tmp_path.iterdir()] == ["two.furrow"]
    assert models.import_file(tmp_path / "two.furrow", name="life").version == 3
    models.unalias("life", alias="default")
    models.delete("life@1")

    assert [one.version for one in models.list() if one.name == "life"] == [2, 3]
    assert [one.action for one in models.history("life")][:3] == ["delete", "unalias", "import"]


def test_one_version_answers_every_batch(client, relay, connect, examples, job):
    client.datasets.upload("pinned", examples / "fuel-jobs.csv", task="fuel")
    for _ in range(2):
        queued = client.jobs.create("pinned", dataset="pinned", learner="linear")
        client.jobs.wait(queued, progress=False)
    relay.after = lambda *_: client.models.promote("pinned@2", force=True)
    rows = [job | {"rated_power_kw": 120}] * 501

    answers = connect(relay.address).predict("fuel", rows, model="pinned")

    assert relay.calls == ["PredictColumns"] * 2
    assert {answer["model"] for answer in answers} == {"pinned@1"}
    assert client.predict("fuel", rows[0], model="pinned")["model"] == "pinned@2"


def test_a_specs_file_works_as_arguments(client, examples):
    spec = json.loads((examples / "study-plow-force.json").read_text())
    spec["study"]["monte_carlo_runs"] = 0
    spec["study"]["candidates"][0]["options"] |= {"layers": [3, 2], "validation": np.int64(0)}
    path = examples / "plow-soil-bin.csv"

    model = client.train("table", path, name="bin", targets="force", progress=False, **spec)

    options = client.jobs.get(model.job).spec.study.candidates[0].options
    assert (options["layers"], options["validation"]) == ("3,2", "0")


def test_datasets_keep_what_was_given(client, tmp_path):
    frame = pd.DataFrame(
        {
            "id": ["007", "# 2", "=1+1"],
            "note": ['a "b", c', "two\nlines", "Öl; ünd"],
            "x": [1.234, np.nan, 1e-7],
            "day": pd.to_datetime(["2025-03-04", "2025-04-03", None]),
            "wet": [True, False, True],
        }
    )
    assert client.datasets.upload("kept", frame, task="table").rows_added == 3
    assert client.datasets.upload("kept", frame).rows_repeated == 3
    with pytest.warns(furrow.FurrowWarning, match="have no key"):
        assert client.datasets.upload("kept", frame[:1], request_id="again").rows_added == 1
    client.datasets.export("kept", tmp_path / "kept.csv")

    stored = pd.read_csv(tmp_path / "kept.csv", dtype={"id": str}, parse_dates=["day"])[:3]
    expected = frame.assign(id=["007", "# 2", "'=1+1"], wet=[1, 0, 1])
    pd.testing.assert_frame_equal(stored, expected, check_dtype=False)
    assert client.datasets.get("kept").rows == 4
    client.datasets.delete("kept")
    assert "kept" not in [one.name for one in client.datasets.list()]


def test_an_uploads_error_names_the_callers_row(client, examples):
    jobs = pd.read_csv(examples / "fuel-jobs.csv", index_col="id", dtype={"fuel_l": object})
    jobs["note"] = "two\nlines"
    jobs.loc["simulated-5", "fuel_l"] = "plenty"
    with pytest.raises(furrow.InvalidArgumentError, match=r"^row 'simulated-5'.*plenty"):
        client.train("fuel", jobs, name="unread")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"target": "y"}, "did you mean 'targets'"),
        ({"targets": "z"}, '"z"'),
        ({"targets": "y", "learner": "lineal"}, "linear"),
        ({"targets": "y", "seed": "one"}, "seed"),
    ],
)
def test_a_wrong_spec_says_why_and_leaves_nothing(client, plots, arguments, words):
    with pytest.raises(furrow.InvalidArgumentError, match=words):
        client.train("table", plots, name="wrong", **arguments)
    assert not [one for one in client.datasets.list() if one.name.startswith("wrong")]


def test_a_failed_job_raises_its_reason(client, plots):
    with pytest.raises(furrow.JobFailedError, match=r"failed: .*y") as caught:
        client.train("table", plots.assign(y=1), name="flat", targets="y", **QUICK)
    assert caught.value.job.error_code == "INVALID_ARGUMENT"


def test_a_wait_times_out_outlasts_a_restart_and_hears_of_a_cancellation(
    start_server, connect, plots, tmp_path
):
    server = start_server("--workers", 0)
    client = connect(server.grpc)
    client.datasets.upload("plots", plots, task="table")
    first, second = (client.jobs.create("slow", dataset="plots", targets="y") for _ in range(2))
    with pytest.raises(furrow.DeadlineExceededError, match=f"{first.id} did not end in time"):
        client.jobs.wait(first, progress=False, timeout=0.1)
    client.jobs.cancel(first.id)
    with pytest.raises(furrow.JobFailedError, match="cancelled"):
        client.jobs.wait(first, progress=False)

    changes = client.jobs.watch(second)
    assert next(changes).state == "queued"
    server.kill()
    server.flags = []
    server.start()

    assert list(changes)[-1].state == "succeeded"
    assert [job.state for job in client.jobs.list("slow")] == ["succeeded", "cancelled"]
    client.jobs.export(second, tmp_path / "rows.csv")
    assert len(pd.read_csv(tmp_path / "rows.csv")) == 60
