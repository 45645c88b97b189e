import threading

import pytest

import furrow


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("furrow._connection.FIRST_PAUSE_S", 0.001)


@pytest.mark.parametrize("status", ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED"])
def test_a_prediction_is_tried_five_times(relay, connect, job, status):
    client = connect(relay.address)
    relay.lose_replies("PredictColumns", 4, status)
    assert client.predict("fuel", job)["fuel_l"] > 0

    relay.lose_replies("PredictColumns", 5, status)
    with pytest.raises((furrow.UnavailableError, furrow.ResourceExhaustedError), match="lost"):
        client.predict("fuel", job)
    assert len(relay.calls) == 10


def test_other_failures_are_not_retried(relay, connect, job):
    relay.lose_replies("PredictColumns", 1, "INTERNAL")
    with pytest.raises(furrow.FurrowError, match="INTERNAL: lost"):
        connect(relay.address).predict("fuel", job)


def test_a_write_whose_reply_is_lost_is_made_once(relay, connect, examples, tmp_path):
    client = connect(relay.address)
    relay.lose_replies("UploadDataset", 2)
    assert (
        client.datasets.upload("once", examples / "fuel-jobs.csv", task="fuel").dataset.rows == 24
    )

    relay.lose_replies("CreateJob", 2)
    client.jobs.wait(client.jobs.create("once", dataset="once", learner="linear"), progress=False)
    assert len(client.jobs.list("once")) == 1

    client.models.export("fuel-asabe", tmp_path / "fuel.furrow")
    relay.lose_replies("ImportModel", 2)
    versions = [client.models.import_file(tmp_path / "fuel.furrow", name="copy") for _ in range(3)]
    assert [one.version for one in versions] == [1, 2, 3]

    client.models.promote("copy@2")
    client.models.promote("copy@3")
    relay.lose_replies("RollBackModel", 1)
    with pytest.raises(furrow.UnavailableError):
        client.models.rollback("copy")
    assert client.models.get("copy").version == 2


def test_a_service_that_hangs_meets_the_deadline(relay, connect, job, tmp_path):
    over = threading.Event()
    relay.after = lambda *_: over.wait()
    try:
        with pytest.raises(furrow.DeadlineExceededError, match="PredictColumns"):
            connect(relay.address).predict("fuel", job, timeout=0.05)
        with pytest.raises(TimeoutError):
            connect(relay.address, timeout=0.05).models.list()
        with pytest.raises(TimeoutError):
            connect(relay.address, transfer_timeout=0.05).models.export("fuel", tmp_path / "file")
    finally:
        over.set()


def test_a_list_has_all_of_its_pages(relay, connect, monkeypatch):
    client = connect(relay.address)
    whole = client.models.list()
    monkeypatch.setattr("furrow._connection.PAGE_SIZE", 4)
    assert client.models.list() == whole
    assert len(relay.calls) > 2


def test_a_service_that_is_gone_is_named(start_server, connect, job):
    server = start_server()
    server.kill()
    client = connect(server.grpc)
    for call in (lambda: client.predict("fuel", job), client.logs.open):
        with pytest.raises(furrow.UnavailableError, match=f"no service answers at {server.grpc}"):
            call()
