import contextlib
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

from conftest import plain_environment, program_path

ROOT = Path(__file__).parents[2]
PORTS = ("50051", "8080", "1884", "9465")
PATIENCE_S = 600


def reserved_port(stack):
    """Bound but not listening, so that only a server that is told the number can take it."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return str(holder.getsockname()[1])


def run(script, folder):
    """Gives what the script printed, and ends the servers that it leaves if it fails."""
    settings = {"TMPDIR": str(folder), "FURROW_JOB_NICE": "0", "FURROW_DRAIN_SECONDS": "0"}
    output = folder / "output"
    with output.open("w") as file:
        shell = subprocess.Popen(
            ["bash", "-e", "-c", script],
            cwd=folder,
            env=plain_environment() | settings,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        assert shell.wait(PATIENCE_S) == 0, output.read_text()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return output.read_text()


def follow(tutorial, tmp_path):
    """Runs the page's commands as in a checkout, on free ports, and gives what they printed."""
    (tmp_path / "clients").symlink_to(ROOT / "clients")
    (tmp_path / "build/bin").mkdir(parents=True)
    (tmp_path / "build/bin/furrow").symlink_to(program_path())
    page = (ROOT / "docs" / tutorial).read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))

    with contextlib.ExitStack() as stack:
        ports = {usual: reserved_port(stack) for usual in PORTS}
        return run(re.sub("|".join(PORTS), lambda usual: ports[usual[0]], script), tmp_path)


def test_the_fleets_tutorial_goes_from_a_broker_to_a_retrained_model(tmp_path):
    printed = follow("fleet-tutorial.md", tmp_path)

    assert len(re.findall(r",finished,.*,2026-04-0[67] ", printed)) == 5
    assert ",job_finished," in printed
    assert "farm@1 is now serving" in printed
    assert re.search(r"^\w+,green,field,.*2026-04-08.*,farm@1,", printed, re.MULTILINE)
    assert "farm@2 is stored, and not serving" in printed
    liters = dict(re.findall(r"^on-(red|green),([\d.]+)", printed, re.MULTILINE))
    assert float(liters["green"]) > float(liters["red"])


def test_the_operators_tutorial_goes_from_a_signed_token_to_an_erased_farm(tmp_path):
    printed = follow("operator-tutorial.md", tmp_path)
    before, _, after = printed.partition("Erased of north")

    for pattern in [
        r"^name +north-office\nowner +north$",
        r"^Model platform.tillage@1",
        r"^north.tractor@1 is now serving",
        r"^South cannot see it",
        r"north.jobs has 8 rows.* 1 replaced",
        r"north.jobs has 7 rows: 1 removed",
        r"^last_job +job-",
        r"north.tractor@3 answered 20% .*\nStarted .*, and withdrawn",
    ]:
        assert re.search(pattern, before, re.MULTILINE), printed
    assert re.search(r"^versions +3$", after, re.MULTILINE)
    assert "platform.tillage" in after
    assert "north." not in after
