"""The JackOS command."""

import sys

import pytest

from n2t_shared.vm.linker import OS_CLASSES
from support.jack_programs import compile_main, emulate
from support.screen import text_of
from support.tools import OS_FOLDER, run, write_files


def stems(folder, extension):
    return {path.stem for path in folder.glob(f"*{extension}")}


@pytest.mark.parametrize(("options", "extension"), [([], ".vm"), (["--source"], ".jack")])
def test_an_empty_folder_gets_every_class(tmp_path, options, extension):
    run("JackOS", tmp_path, *options)

    copied = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert copied == {name + extension: (OS_FOLDER / (name + extension)).read_bytes() for name in OS_CLASSES}


def test_the_copied_sources_make_a_working_program(tmp_path):
    run("JackOS", tmp_path, "--source")

    assert text_of(emulate(compile_main(tmp_path, "do Output.printInt(6 * 7);"))) == "42"


@pytest.mark.parametrize("options", [[], ["--source"]])
def test_a_class_of_the_folder_is_neither_overwritten_nor_shadowed(tmp_path, options):
    own = {"Math.vm": "mine", "Screen.jack": "mine too", "sys.vm": "also mine"}

    run("JackOS", write_files(tmp_path, own), *options)

    kept = [path for path in tmp_path.iterdir() if path.stem.lower() in ("math", "screen", "sys")]
    assert {path.name: path.read_text() for path in kept} == own


def test_a_source_that_is_not_compiled_is_pointed_out(tmp_path):
    assert "Math.jack has not been compiled" in run("JackOS", write_files(tmp_path, {"Math.jack": ""})).stderr


@pytest.mark.parametrize(
    ("folder", "file", "name"),
    [("ScreenTest", "Main.jack", "Screen"), ("work", "MemoryDiag.tst", "Memory")],
)
def test_the_class_under_test_is_not_supplied(tmp_path, folder, file, name):
    result = run("JackOS", ".", cwd=write_files(tmp_path / folder, {file: ""}))

    assert stems(tmp_path / folder, ".vm") == set(OS_CLASSES) - {name}
    assert f"{name} is the class under test" in result.stderr


def test_a_second_run_has_nothing_to_copy(tmp_path):
    run("JackOS", tmp_path)

    assert "Nothing to copy" in run("JackOS", tmp_path).stdout


@pytest.mark.parametrize(("name", "problem"), [("absent", "does not exist"), ("Main.vm", "is not a folder")])
def test_the_path_must_be_a_folder(tmp_path, name, problem):
    write_files(tmp_path, {"Main.vm": ""})

    assert f"{name} {problem}" in run("JackOS", name, cwd=tmp_path, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["Main.vm"]


@pytest.mark.skipif(sys.platform == "win32", reason="no file's name holds a control character")
def test_an_escape_sequence_in_the_folders_name_is_spelt_out(tmp_path):
    (folder := tmp_path / "a\x1b[2J").mkdir()

    assert run("JackOS", folder).stdout.endswith("a\\x1b[2J\n")
