from types import SimpleNamespace

import pytest

from support.in_process import run_here


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    """Runs the command in a fresh folder, checks its exit code, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = run_here("HardwareSimulator", *arguments, status=status)
        return SimpleNamespace(out=result.stdout, err=result.stderr)

    return run
