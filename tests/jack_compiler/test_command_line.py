import subprocess
import sys
from pathlib import Path

import pytest

from n2t_shared.source import read_source
from n2t_shared.source_map import SourceMaps
from support.tools import run, write_files

MAIN = """class Main {
    // 日本語のコメント
    function int main(int n) {
        while (n > 0) {
            let n = n - 1;
        }
        return 7;
    }
}
"""


def test_the_current_folder_is_the_default_and_success_is_silent(tmp_path):
    write_files(tmp_path, {"Main.jack": MAIN, "._Main.jack": b"\0\5", "inner/Bad.jack": "?"})

    result = run("JackCompiler", cwd=tmp_path)

    assert result.stdout + result.stderr == ""
    assert [path.name for path in tmp_path.rglob("*.vm")] == ["Main.vm"]


def test_it_runs_as_a_module(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "n2t_jack_compiler", write_files(tmp_path, {"Main.jack": MAIN})], check=True
    )

    assert (tmp_path / "Main.vm").exists()


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(MAIN.encode("utf-8-sig"), id="BOM"),
        pytest.param(MAIN.encode("utf-16"), id="UTF-16"),
        pytest.param(MAIN.encode("shift_jis"), id="Shift_JIS"),
        pytest.param(MAIN.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(MAIN.replace("\n", "\r"), id="CR"),
        pytest.param(MAIN.replace(" ", "\u3000"), id="full-width spaces"),
        pytest.param(MAIN.replace(" ", "\xa0"), id="no-break spaces"),
        pytest.param(MAIN.replace(" ", "\t") + "// end", id="tabs, and no final newline"),
        pytest.param(MAIN + "\x1a", id="DOS end mark"),
        pytest.param(MAIN + "/* left open", id="open comment after the class"),
    ],
)
def test_a_file_is_read_however_it_was_saved(compile_jack, saved):
    assert (
        compile_jack({"plain/Main.jack": MAIN, "my é.v2/Main.v2.jack": saved}, "plain", "my é.v2/").status
        == 0
    )
    assert Path("my é.v2/Main.v2.vm").read_bytes() == Path("plain/Main.vm").read_bytes()


def test_the_map_leads_each_command_to_its_line(compile_jack):
    compile_jack(MAIN, "-g", "-o", "build")
    code, maps = read_source("build/Main.vm"), SourceMaps()

    lines = [maps.origin(code.line_span(line)).line for line in range(1, code.text.count("\n") + 1)]

    assert lines == [3, *[4] * 6, *[5] * 4, 6, 6, 7, 7]


def test_a_failing_class_hides_no_other(compile_jack):
    outcome = compile_jack({"Main.jack": MAIN.replace("7", "seven"), "Other.jack": "class Other {"})

    assert outcome.status == 1
    assert "Main.jack:7" in outcome.stderr and "Other.jack:1" in outcome.stderr


def test_two_sources_may_not_share_an_output(compile_jack):
    outcome = compile_jack({"a/Main.jack": MAIN, "b/Main.jack": "class Main { }"}, "a", "b", "-o", "out")

    assert outcome.status == 1
    assert "would overwrite" in outcome.stderr
    assert not Path("out").exists()


def test_a_source_may_be_named_twice(compile_jack):
    assert compile_jack(MAIN, ".", "Main.jack") == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Mian.jack"], "did you mean 'Main.jack'?"),
        (["empty"], "there is no .jack file"),
        (["empty/notes.txt"], "is not a .jack file"),
        (["-o", "Main.jack"], "cannot write"),
    ],
)
def test_a_wrong_path_is_explained(compile_jack, arguments, message):
    outcome = compile_jack({"Main.jack": MAIN, "empty/notes.txt": ""}, *arguments)

    assert outcome.status == 1
    assert message in outcome.stderr
