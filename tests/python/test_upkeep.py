"""Corrections, retraining, rollouts and erasure, as a farm calls them: by bare names."""

import time

import pandas as pd
import pytest

import furrow

pytestmark = pytest.mark.filterwarnings("ignore::furrow.FurrowWarning")


@pytest.fixture
def north(start_server, connect, cli, tmp_path):
    tokens = tmp_path / "tokens"
    secret = cli("token", "new", "erp", "--scope", "admin", "--owner", "north", "--tokens", tokens)
    return connect(start_server("--tokens", tokens).grpc, token=secret)


@pytest.fixture
def jobs(examples):
    return pd.read_csv(examples / "fuel-jobs.csv")


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def train(client, rows, task="fuel", **spec):
    return client.train(task, rows, name="mine", progress=False, **spec)


def test_rows_are_replaced_removed_and_brought_back(north, jobs):
    north.datasets.upload("jobs", jobs, task="fuel")
    before = north.datasets.rows("jobs")
    assert before[2]["id"] == "simulated-2"

    fixed = north.datasets.upload("jobs", jobs.iloc[[1]].assign(fuel_l=44.25), replace=True)
    assert (fixed.dataset.name, fixed.rows_replaced) == ("north.jobs", 1)
    assert north.datasets.uploads("jobs")[0].id == fixed.upload
    assert north.datasets.remove("jobs", upload=fixed.upload).rows_restored == 1
    assert north.datasets.rows("jobs") == before

    assert north.datasets.remove("jobs", {"id": "simulated-1"}).rows_removed == 1
    rows = pd.DataFrame.from_dict(north.datasets.rows("jobs"), orient="index")
    assert north.datasets.remove("jobs", rows=rows.index[:2]).rows_removed == 2
    assert list(north.datasets.rows("jobs", limit=2)) == [4, 5]
    with pytest.warns(furrow.FurrowWarning):
        assert north.datasets.remove("jobs", [{"id": "none"}]).rows_not_found == 1
    for unclear in {}, {"rows": [-1]}, {"rows": [4], "upload": fixed.upload}:
        with pytest.raises(furrow.InvalidArgumentError):
            north.datasets.remove("jobs", **unclear)


def test_a_correction_whose_reply_is_lost_is_made_once(relay, connect):
    client = connect(relay.address)
    client.datasets.upload("keyless", [{"x": 1, "y": 2}, {"x": 2, "y": 40}], task="table")
    relay.lose_replies("UploadDataset", 1)

    client.datasets.upload("keyless", {"x": 2, "y": 4}, replace_rows=[2])

    assert [row["y"] for row in client.datasets.rows("keyless").values()] == ["2", "4"]


def test_a_model_follows_a_dataset_with_its_own_spec_or_the_one_given(north, jobs):
    train(north, jobs[:12], dataset="jobs", seed=7)
    assert north.models.retrain("mine", dataset="jobs", every_rows=99, seed=3).spec.seed == 3
    assert north.models.retrain("mine", dataset="jobs", every_rows=12).spec.seed == 7

    north.datasets.upload("jobs", jobs[12:])
    eventually(lambda: north.models.retraining("mine").last_job)

    assert north.jobs.wait(north.models.retraining("mine").last_job, progress=False).version == 2
    north.models.stop_retraining("mine")
    with pytest.raises(furrow.NotFoundError):
        north.models.retraining("mine")


def test_a_canary_answers_rows_under_any_names_with_one_version(north, jobs):
    first = train(north, jobs, ignore="operation")
    second = train(north, jobs, start_from=first)
    assert north.models.shadow(second).mode == "shadow"
    assert north.models.canary(second, percent=50, sticky_by="machine").percent == 50

    def versions(batch):
        machines = [f"m{batch}-{row // 500}" for row in range(1100)]
        rows = pd.DataFrame({"machine_id": machines, "rated_power_hp": 160, "total_time_s": 7200})
        answers = north.predict("fuel", rows, model="mine")
        assert answers.fuel_l.nunique() == 1
        return answers.model[0]

    seen = set()
    for batch in range(40):
        if len(seen := seen | {versions(batch)}) == 2:
            break
    assert seen == {"north.mine@1", "north.mine@2"}
    eventually(lambda: north.models.rollout("mine").candidate.answered_calls)
    assert north.models.stop_rollout("mine").state == "stopped"


def test_a_canary_with_other_columns_leaves_rows_to_the_version_they_were_read_for(north):
    rows = [{"a": n, "b": n * n % 7, "y": 3 * n - 2 * (n * n % 7)} for n in range(40)]
    for ignore in [], ["b"]:
        last = train(north, rows, "table", targets="y", learner="linear", ignore=ignore)
    served = north.predict("table", rows, model="mine")

    north.models.canary(last, percent=100)

    assert north.predict("table", rows, model="mine") == served
    eventually(lambda: north.models.rollout("mine").candidate.answered_calls)


def test_an_owner_is_erased_only_once_that_is_confirmed(north, jobs):
    north.datasets.upload("jobs", jobs, task="fuel")
    caller = north.whoami()
    assert (caller.name, caller.owner) == ("erp", "north")

    with pytest.raises(furrow.InvalidArgumentError, match="confirm"):
        north.owners.erase("north", confirm="yes")
    assert north.owners.erase("north", confirm="north").dataset_rows == 24
    assert north.datasets.list() == []


def test_an_erasure_has_no_deadline_but_its_own(relay, connect):
    left_s = []
    relay.after = lambda _, context: left_s.append(context.time_remaining())
    client = connect(relay.address, timeout=300)

    client.owners.erase("nobody", confirm="nobody")
    client.owners.erase("nobody", confirm="nobody", timeout=1000)

    assert left_s[0] is None or left_s[0] > 1e6
    assert 300 < left_s[1] < 1100
