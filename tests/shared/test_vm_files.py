"""Reading and linking .vm files."""

import pytest
from hypothesis import given

from n2t_shared.diagnostics import InputError, Report
from n2t_shared.display import plain_text
from n2t_shared.source import Source
from n2t_shared.vm.linker import link
from n2t_shared.vm.parser import parse
from support.mutation import mutations
from support.tools import write_files

MAIN = "function Main.main 0\npush constant 6\npush constant 7\ncall Math.multiply 2\nreturn\n"


def messages(text):
    report = Report()
    parse(Source("X.vm", text), report)
    return plain_text(report.diagnostics)


def linked(folder, files, target="", **options):
    report = Report()
    program = link(str(write_files(folder, files) / target), report, **options)
    return {file.name: file.supplied for file in program.files}, plain_text(report.diagnostics)


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("psuh constant 1", "1:1", "did you mean 'push'"),
        ("  push locl 1", "1:8", "did you mean 'local'"),
        ("push constant", "1:1", "needs a segment and an index"),
        ("add 1", "1:5", "too many words"),
        ("push constant -1", "1:15", "use neg"),
        ("push constant 32768", "1:15", "0 to 32767"),
        ("pop constant 1", "1:5", "cannot be popped"),
        ("pop pointer 2", "1:13", "0 to 1"),
        ("label A\nlabel A", "2:7", "defined twice"),
        ("function X.f 0\nlabel A\nfunction X.g 0\ngoto A", "4:6", "its own function"),
        ("lable A\ngoto A", "1:1", "did you mean 'label'"),
    ],
)
def test_a_mistake_is_placed_and_explained(text, place, words):
    found = messages(text)
    assert found.startswith(f"X.vm:{place}: error") and words in found and found.count("error:") == 1


@given(mutations(MAIN + "label A\nif-goto A\n"))
def test_a_damaged_file_gives_only_placed_messages(text):
    assert all(line.startswith("X.vm:") for line in messages(text).splitlines() if ": error: " in line)


def test_missing_os_classes_are_supplied_and_the_folders_own_win(tmp_path):
    own = "function Math.init 0\nreturn\nfunction Math.multiply 0\nreturn\n"
    own += "function Sys.init 0\ncall Main.main 0"
    assert linked(tmp_path, {"Main.vm": MAIN})[0]["Math"] is True
    assert linked(tmp_path, {"Math.vm": own}) == ({"Main": False, "Math": False}, "")
    assert linked(tmp_path, {}, builtin=["Math"])[0]["Math"] is True


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"Math.jack": ""}, {}, "has not been compiled"),
        ({}, {"under_test": ["Math"]}, "the OS class under test, is missing"),
        ({}, {"builtin": ["Maths"]}, "did you mean 'Math'"),
        ({"Other.vm": MAIN}, {}, "Main.main is defined twice"),
        ({"Main.vm": MAIN.replace("multiply", "multipy")}, {}, "did you mean 'Math.multiply'"),
    ],
)
def test_a_program_that_cannot_be_linked_is_told_why(files, options, words, tmp_path):
    with pytest.raises(InputError) as raised:
        linked(tmp_path, {"Main.vm": MAIN} | files, **options)
    assert words in plain_text(raised.value.diagnostics)


def test_an_undefined_call_in_dead_code_is_only_a_warning(tmp_path):
    _, warnings = linked(tmp_path, {"Main.vm": MAIN + "function Main.unused 0\ncall Gone.f 0\nreturn\n"})
    assert "warning: Gone.f is not defined" in warnings
