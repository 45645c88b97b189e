"""Follows each tutorial as its reader would, in a terminal.

A page's `sh` blocks run in one shell. A `text` block shows all that the `sh` block before it
prints, with `...` for whatever is left out or differs from run to run. If it has an `error:` line,
the command must fail.
"""

import contextlib
import os
import pty
import re
import select
import signal
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import plain_environment, program_path

ROOT = Path(__file__).parents[2]
TUTORIALS = sorted((ROOT / "docs/tutorials").glob("*.md"))
PORTS = ("50051", "8080", "1884", "9465")
PATIENCE_S = 600
END_OF_STEP = "[end of step]"
# What a page promises in words, where the output around it differs from run to run.
PROMISED = {"fleet": "job_finished"}


@dataclass
class Step:
    commands: str
    shown: str | None = None

    def script(self) -> str:
        commands = self.commands
        if re.search(r"^error:", self.shown or "", re.MULTILINE):
            commands = f"if {commands}then exit 1; fi\n"
        return f"{commands}echo '{END_OF_STEP}'\n"


def steps_of(page: str) -> list[Step]:
    steps: list[Step] = []
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE):
        if language == "sh":
            steps.append(Step(block))
        elif language == "text":
            assert steps[-1].shown is None, f"No commands print this:\n{block}"
            steps[-1].shown = block
        else:
            assert language == "console", f"Nothing would check this:\n{block}"
    return steps


def shows(shown: str, printed: str) -> bool:
    """A line of `...` stands for any lines, and `...` in a line for any part of that line."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, printed.strip("\n") + "\n") is not None


def on_screen(output: str) -> str:
    """The text that stays on a terminal: no colors, and no progress bar that was drawn over."""
    lines = re.sub(r"\x1b\[[\d;]*[Km]", "", output).split("\r\n")
    return "\n".join(line.rpartition("\r")[2].rstrip() for line in lines)


def reserved_port(stack: contextlib.ExitStack) -> str:
    """Bound but not listening, so that only a server that is told the number can take it."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return str(holder.getsockname()[1])


def read_to_end(terminal: int) -> str:
    output = b""
    # Linux reports the end of a terminal's output as an error.
    with contextlib.suppress(OSError):
        while select.select([terminal], [], [], PATIENCE_S)[0]:
            output += os.read(terminal, 65536)
        pytest.fail(f"The commands hang after:\n{output.decode()}")
    return on_screen(output.decode())


def run(script: str, folder: Path) -> str:
    """Gives what the script printed, and ends the servers that it leaves if it fails."""
    settings = {"TMPDIR": str(folder), "FURROW_JOB_NICE": "0", "FURROW_DRAIN_SECONDS": "0"}
    terminal, device = pty.openpty()
    shell = subprocess.Popen(
        ["bash", "-e", "-c", script],
        cwd=folder,
        env=plain_environment() | settings,
        stdin=subprocess.DEVNULL,
        stdout=device,
        stderr=device,
        start_new_session=True,
    )
    os.close(device)
    try:
        printed = read_to_end(terminal)
        assert shell.wait(PATIENCE_S) == 0, printed
    finally:
        os.close(terminal)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return printed


def follow(steps: list[Step], folder: Path) -> list[str]:
    """Runs the steps as in a checkout, on free ports, and gives what each of them printed."""
    (folder / "clients").symlink_to(ROOT / "clients")
    (folder / "build/bin").mkdir(parents=True)
    (folder / "build/bin/furrow").symlink_to(program_path())
    script = "".join(step.script() for step in steps)

    with contextlib.ExitStack() as stack:
        ports = {usual: reserved_port(stack) for usual in PORTS}
        script = re.sub(rf"\b({'|'.join(PORTS)})\b", lambda usual: ports[usual[0]], script)
        return run(script, folder).split(END_OF_STEP)[:-1]


@pytest.mark.parametrize("tutorial", TUTORIALS, ids=lambda path: path.stem)
def test_a_tutorials_commands_print_what_it_shows(tutorial: Path, tmp_path: Path) -> None:
    steps = steps_of(tutorial.read_text())
    assert any(step.shown for step in steps)
    outputs = follow(steps, tmp_path)
    assert PROMISED.get(tutorial.stem, "") in "".join(outputs)

    stale = [
        f"{step.commands}\nThe page shows:\n{step.shown}\nThe commands print:\n{printed}"
        for step, printed in zip(steps, outputs, strict=True)
        if step.shown is not None and not shows(step.shown, printed)
    ]
    if stale:
        pytest.fail("\n\n".join(stale), pytrace=False)


def test_the_readmes_first_answer_is_what_its_command_prints(tmp_path: Path) -> None:
    readme = (ROOT / "README.md").read_text()
    ((command, shown),) = re.findall(r"^```console\n\$ (.*?\n)(.*?)^```$", readme, re.S | re.M)
    (printed,) = follow([Step(command)], tmp_path)

    assert shows(shown, printed), printed


def test_shown_output_may_differ_only_where_it_has_dots() -> None:
    printed = "job: job-e65e\nfuel_l  11.6\nserving\n"

    assert shows("job: ...\nfuel_l  11.6\nserving\n", printed)
    assert shows("...\nfuel_l  11.6\n...\n", printed)
    assert not shows("...\nfuel_l  11.7\n...\n", printed)
    assert not shows("job: ...\nserving\n", printed)
    assert not shows("job: ...\nfuel_l  11.6\n", printed)
