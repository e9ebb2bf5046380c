"""The projects' compare files say what the book says, and their scripts catch subtle faults."""

import re

import pytest

from projects.book_hardware import compare_file
from projects.book_languages import machine_code, tokens_xml, tree_xml
from support.chips import SOLVED, changed, write_chips
from support.in_process import run_here
from support.tools import OFFICIAL, OS_FOLDER, PROJECTS, official, run, write_files


def ours(*patterns, but=()):
    paths = sorted(path for pattern in patterns for path in PROJECTS.glob(pattern) if path.stem not in but)
    assert paths
    return [pytest.param(path, id=path.relative_to(PROJECTS).as_posix()) for path in paths]


def beside(path, ending):
    return path.with_name(path.stem + ending).read_text()


def test_every_chip_has_a_script():
    assert set(SOLVED) <= {path.stem for path in PROJECTS.glob("0[1235]/*.tst")}


@pytest.mark.parametrize(
    "script", ours("0[1235]/*.tst", but=("Computer", "Memory-keyboard")) + official("classic/0[12]/*.tst")
)
def test_a_chips_table_is_the_specifications(script):
    commands = re.sub(r"(?s)/\*.*?\*/", "", script.read_text())

    assert compare_file(commands).strip() == beside(script, ".cmp").strip()


@pytest.mark.parametrize("source", ours("06/*.asm"))
def test_machine_code_is_the_specifications(source):
    assert machine_code(source.read_text()) == beside(source, ".cmp")


@pytest.mark.parametrize("source", ours("10/*.jack") + official("classic/10/Square/*.jack"))
def test_xml_is_the_grammars(source):
    assert tree_xml(source.read_text()) == beside(source, ".xml")
    assert tokens_xml(source.read_text()) == beside(source, "T.xml")


@pytest.mark.parametrize("table", ours("0[78]/*/*.cmp", "1[12]/*/*.cmp", but=("Branches", "SysTest")))
def test_a_programs_comments_give_the_values_in_its_compare_file(table):
    rows = [line.replace("|", " ").split() for line in table.read_text().splitlines()]
    values = {
        name: value for at in range(0, len(rows), 2) for name, value in zip(*rows[at : at + 2], strict=True)
    }
    sources = [*table.parent.glob("*.jack")] or table.parent.glob("*.vm")
    text = "".join(path.read_text() for path in sources)
    stated = re.findall(r"// (RAM\[\d+\]) = (-?\d+)", text)
    stated += [
        (f"RAM[{24000 + int(i)}]", value) for i, value in re.findall(r"let out\[(\d+)\].*// (-?\d+)", text)
    ]

    assert stated
    assert set(stated) <= set(values.items())


FAULTS = [
    ("Not16", "in=in[4]", "in=in[2]"),
    ("And16", "b=b[7]", "b=b[9]"),
    ("Or8Way", "b=in[7]", "b=in[1]"),
    ("Add16", "c=carry6", "c=carry3"),
    ("Inc16", "b=carry14", "b=carry8"),
    ("PC", "a=count, b=following", "a=in, b=following"),
    ("RAM64", "load=load2, address=address[0..2]", "load=load2, address=false"),
    ("Memory", "load=loadScreen, address", "load=address[14], address"),
]


@pytest.mark.parametrize(("name", "right", "wrong"), FAULTS)
def test_a_script_catches_a_fault_that_the_courses_lets_pass(name, right, wrong, tmp_path):
    write_chips(tmp_path, {name: changed(name, right, wrong)})

    def outcome(folder, status):
        write_files(tmp_path, {path.name: path.read_bytes() for path in folder.rglob(f"{name}.[tc][sm][tp]")})
        return run_here("HardwareSimulator", f"{name}.tst", "--keys", "K,Y", cwd=tmp_path, status=status)

    assert "Comparison failure" in outcome(PROJECTS, status=1).stderr
    if OFFICIAL:
        outcome(OFFICIAL / "classic", status=0)


def test_the_script_of_an_os_class_catches_a_leak(tmp_path):
    source = (OS_FOLDER / "Array.jack").read_text()
    leaking = source.replace("do Memory.deAlloc(this);", "")

    def outcome(files, status):
        folder = write_files(tmp_path, files)
        return run("VMEmulator", "--tests", PROJECTS / "12/ArrayTest", folder, status=status).stdout

    assert "there is no Array.jack" in outcome({}, status=1)
    assert "1 passed" in outcome({"Array.jack": source}, status=0)
    assert "Comparison failure" in outcome({"Array.jack": leaking}, status=1)
