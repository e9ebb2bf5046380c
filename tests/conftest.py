import gc
import shutil
import subprocess

import pytest
from hypothesis import settings

from n2t_cpu_emulator.engine import steps

pytest.register_assert_rewrite("support")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_unconfigure():
    """A debugger's conditions keep its emulator in these caches, and wasmtime complains if it goes last."""
    steps._compiled.clear()
    steps._uses.clear()
    gc.collect()


@pytest.fixture
def display():
    """The name of a virtual screen of the test's own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
