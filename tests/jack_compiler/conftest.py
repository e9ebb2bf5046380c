import re
from typing import NamedTuple

import pytest

from n2t_jack_compiler import analyzer_cli, compiler_cli
from support.tools import write_files


class Outcome(NamedTuple):
    status: int
    stderr: str

    @property
    def messages(self):
        """Each message's first line, from its line number on."""
        return re.findall(r"^(?:\S+\.jack:)?((?:\d+:\d+: )?(?:error|warning): .*)", self.stderr, re.MULTILINE)


@pytest.fixture
def in_process(tmp_path, monkeypatch, capsys):
    """Run a command's main() in an empty folder that holds the given files, without a process's start-up."""
    monkeypatch.chdir(tmp_path)
    for module in (analyzer_cli, compiler_cli):
        monkeypatch.setattr(module, "allow_deep_trees", lambda: None)  # other stages' tests share this one

    def run(main, files, arguments):
        write_files(tmp_path, files if isinstance(files, dict) else {"Main.jack": files})
        monkeypatch.setattr("sys.argv", ["command", *map(str, arguments)])
        return Outcome(main(), capsys.readouterr().err)

    return run


@pytest.fixture
def compile_jack(in_process):
    return lambda files, *arguments: in_process(compiler_cli.main, files, arguments)


@pytest.fixture
def analyze(in_process):
    return lambda files, *arguments: in_process(analyzer_cli.main, files, arguments or ["."])


@pytest.fixture
def compile_body(compile_jack):
    """Compile statements, which begin on line 2, in a method that has a variable of each kind."""

    def run(statements):
        return compile_jack(
            "class Main { field int f; static int s; method void m(int x, boolean b, Array a, String t) {\n"
            f"{statements}\nlet f = s; return; }} }}"
        )

    return run
