import re
from typing import NamedTuple

import pytest

from support.in_process import run_here
from support.tools import write_files


class Outcome(NamedTuple):
    status: int
    stderr: str

    @property
    def messages(self):
        """Each message's first line, from its line number on."""
        return re.findall(r"^(?:\S+\.jack:)?((?:\d+:\d+: )?(?:error|warning): .*)", self.stderr, re.MULTILINE)


@pytest.fixture
def run_on(tmp_path, monkeypatch):
    """Runs a tool in an empty folder that is given some files, or the text of Main.jack."""
    monkeypatch.chdir(tmp_path)

    def run(tool, files, arguments):
        write_files(tmp_path, files if isinstance(files, dict) else {"Main.jack": files})
        result = run_here(tool, *arguments, status=None)
        return Outcome(result.returncode, result.stderr)

    return run


@pytest.fixture
def compile_jack(run_on):
    return lambda files, *arguments: run_on("JackCompiler", files, arguments)


@pytest.fixture
def analyze(run_on):
    return lambda files, *arguments: run_on("JackAnalyzer", files, arguments or ["."])


@pytest.fixture
def compile_body(compile_jack):
    """Compile statements, which begin on line 2, in a method that has a variable of each kind."""

    def run(statements):
        return compile_jack(
            "class Main { field int f; static int s; method void m(int x, boolean b, Array a, String t) {\n"
            f"{statements}\nlet f = s; return; }} }}"
        )

    return run
