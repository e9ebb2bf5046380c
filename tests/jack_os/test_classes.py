"""The classes as files: what they are made from, what they call, and the course's own tests of them."""

import graphlib
import re
import runpy

import pytest

from n2t_shared.vm.linker import OS_CLASSES
from support.tools import OS_FOLDER, ROOT, official, run


def call_graph():
    code = "".join(path.read_text() for path in OS_FOLDER.glob("*.vm"))
    functions = re.split(r"^function ", code, flags=re.MULTILINE)[1:]
    return {body.split()[0]: set(re.findall(r"^call (\S+)", body, re.MULTILINE)) for body in functions}


def test_the_vm_files_are_what_the_compiler_makes_without_a_warning(tmp_path):
    result = run("JackCompiler", OS_FOLDER, "-o", tmp_path)

    assert result.stderr == ""
    for name in OS_CLASSES:
        assert (OS_FOLDER / f"{name}.vm").read_text() == (tmp_path / f"{name}.vm").read_text()


def test_the_packed_font_is_what_the_drawings_make():
    with_font = runpy.run_path(ROOT / "jack_os" / "pack_font.py")["with_font"]
    source = (OS_FOLDER / "Output.jack").read_text()
    emptied = re.sub(r"(?<=from here\n).*?(?=^ *// to here)", "", source, flags=re.DOTALL | re.MULTILINE)

    assert with_font(emptied) == source != emptied


def test_no_class_calls_a_private_subroutine_of_another():
    private = {
        f"{path.stem}.{name}"
        for path in OS_FOLDER.glob("*.jack")
        for name in re.findall(r"/\*\* Private\..*\n\s*\w+ \w+ (\w+)", path.read_text())
    }
    foreign = {
        callee
        for caller, callees in call_graph().items()
        for callee in callees
        if callee.split(".")[0] != caller.split(".")[0]
    }

    assert len(call_graph().keys() - private) == 49  # the book's API, with the init functions
    assert not foreign & private


def test_nothing_recurses_not_even_through_an_error():
    """The optimiser gives fixed RAM cells only to functions that cannot recurse."""
    order = list(graphlib.TopologicalSorter(call_graph()).static_order())

    assert order.index("Output.printInt") < order.index("Sys.error") < order.index("Math.divide")


@pytest.mark.parametrize("script", official("**/12/**/*.tst"))
def test_project_12_scripts_pass(tmp_path, script):
    name = re.sub("Test|Diag", "", script.stem)
    for path in [*script.parent.glob(f"{script.stem}.*"), script.with_name("Main.jack")]:
        (tmp_path / path.name).write_bytes(path.read_bytes())
    (tmp_path / f"{name}.jack").write_bytes((OS_FOLDER / f"{name}.jack").read_bytes())
    run("JackCompiler", tmp_path)

    assert "Comparison ended successfully" in run("VMEmulator", tmp_path / script.name).stdout
