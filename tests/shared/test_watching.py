"""--watch: a command that runs again at every save."""

import subprocess
import sys
import time

import pytest

from support.chips import SOLVED, changed
from support.tools import environment, write_files


def test_watch_runs_again_when_a_file_is_saved(tmp_path):
    script = "load Not.hdl, output-list out; set in 1, eval, output;"
    write_files(tmp_path, {"Not.hdl": SOLVED["Not"], "Not.tst": script, "Not.cmp": "|out|\n| 0 |\n"})
    command = ["HardwareSimulator", "Not.tst", "--watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), **pipes) as process:
        try:
            assert "successfully" in process.stdout.readline()
            assert "Watching" in process.stdout.readline()
            write_files(tmp_path, {"Not.hdl": changed("Not", "b=in", "b=false")})
            assert "Comparison failure at line 2" in process.stdout.readline()
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_watch_ignores_its_own_temporary_files_and_says_why_it_stops(tmp_path):
    write_files(tmp_path, {"P.tst": "load P.asm; ticktock;", "P.asm": "@1"})
    command, env = ["CPUEmulator", "P.tst", "--watch"], environment(TMPDIR=str(tmp_path))
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=env, **pipes) as process:
        try:
            assert "Watching" in process.stderr.readline()
            time.sleep(0.3)  # for a second run to begin, if it is going to
            write_files(tmp_path, {"caf\udce9": ""})
            assert process.stderr.readline().startswith("error: cannot go on watching")
        finally:
            process.kill()
