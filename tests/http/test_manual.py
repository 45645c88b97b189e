import json
import re
import shutil
import subprocess
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs/reference/http.md"


def test_the_manuals_commands_work(start_server, examples, tmp_path):
    server = start_server()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    script = script.replace("localhost:8080", server.http).replace("curl", "curl --fail-with-body")
    folder = shutil.copytree(examples, tmp_path / "examples")
    printed = subprocess.check_output(["bash", "-eo", "pipefail", "-c", script], cwd=folder)
    assert b'"state":"succeeded"' in printed
    assert json.loads(printed.splitlines()[-1])["finished"]
    assert (folder / "mine.furrow").stat().st_size > 0
