"""The course's own scripts, on our solutions."""

import re

import pytest

from support.tools import PROJECTS, needs_course, official, run, writable_copy

pytestmark = needs_course
SETS = [*official("classic"), *official("edition2/zip"), *official("edition2/web-ide")]
SCRIPT_COUNTS = {"classic": 39, "zip": 35, "web-ide": 36}
SOLUTIONS = {path.name: path for path in PROJECTS.glob("0[1235]/*.hdl")}


def solved(course, target):
    """A copy of the course's hardware projects, with our chips in place of its stubs."""
    for folder in course.iterdir():
        if re.fullmatch("0?[1235]|demo", folder.name):
            writable_copy(folder, target / folder.name)
    for stub in target.rglob("*.hdl"):
        if stub.parent.name != "demo":
            stub.write_bytes(SOLUTIONS[stub.name].read_bytes())
    return target


@pytest.mark.parametrize("course", SETS)
def test_every_script_passes(course, tmp_path):
    result = run("HardwareSimulator", solved(course, tmp_path), "--keys", "K,Y")

    count = SCRIPT_COUNTS[course.name]
    assert result.stdout.endswith(f"{count} scripts: {count} passed\n")
    assert result.stderr == ""


@pytest.mark.parametrize("course", official("classic"))
def test_scripts_pass_with_every_chip_built_from_nand_and_dff(course, tmp_path):
    for path in [*course.glob("0[1235]/**/*.*"), *SOLUTIONS.values()]:
        (tmp_path / path.name).write_bytes(path.read_bytes())

    assert run("HardwareSimulator", tmp_path, "--keys", "K,Y").stdout.endswith("38 scripts: 38 passed\n")
    for output in tmp_path.glob("*.out"):
        expected = re.escape(output.with_suffix(".cmp").read_text().strip()).replace(r"\*", ".")
        assert re.fullmatch(expected, output.read_text().strip())


@pytest.mark.parametrize("course", official("classic"))
def test_no_unfinished_stub_passes(course, tmp_path):
    for project in ("01", "02", "03", "05"):
        writable_copy(course / project, tmp_path / project)

    result = run("HardwareSimulator", tmp_path, "--keys", "K,Y", status=1)

    assert result.stdout.endswith("38 scripts: 38 failed\n")
    assert "chip Mux has no parts yet" in result.stderr


@pytest.mark.parametrize("course", official("classic"))
@pytest.mark.parametrize(
    ("chip", "right", "wrong", "script"),
    [
        ("01/Xor.hdl", "a=b, b=notBoth", "a=a, b=notBoth", "01/Xor.tst"),
        ("02/FullAdder.hdl", "Or(", "And(", "02/ALU.tst"),
        ("03/b/RAM512.hdl", "load=load2", "load=load3", "03/b/RAM512.tst"),
        ("05/CPU.hdl", "b=instruction[2]", "b=instruction[1]", "05/CPU.tst"),
        ("05/Memory.hdl", "load=loadRam, ", "load=loadDevice, ", "05/ComputerAdd.tst"),
    ],
)
def test_a_broken_chip_fails(course, chip, right, wrong, script, tmp_path):
    path = solved(course, tmp_path) / chip
    assert right in path.read_text()
    path.write_text(path.read_text().replace(right, wrong))

    result = run("HardwareSimulator", tmp_path / script, status=1)

    assert result.stderr.startswith("Comparison failure at line ")
