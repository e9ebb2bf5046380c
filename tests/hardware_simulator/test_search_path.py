"""--parts: chips from other folders serve as parts."""

import pexpect
import pytest

from support.chips import SOLVED, chip
from support.tools import environment, posix_only, run, write_files

WRONG_NOT = chip("Not", "in", "out", "Nand(a=in, b=false, out=out);")
TEST = {
    "work/And.hdl": chip("And", "a, b", "out", "Nand(a=a, b=b, out=x); Not(in=x, out=out);"),
    "work/And.tst": "load And.hdl, compare-to And.cmp, output-list out; set a 0, eval, output;",
    "work/And.cmp": "|out|\n| 0 |\n",
}


@pytest.fixture
def folder(tmp_path):
    chips = {"right/Not.hdl": SOLVED["Not"], "wrong/a/Not.hdl": WRONG_NOT, "right/And.hdl": SOLVED["And"]}
    return write_files(tmp_path, TEST | chips)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        pytest.param("--parts wrong", 1, id="it is searched before the built-ins"),
        pytest.param("--parts right --parts wrong", 0, id="the first folder wins"),
        pytest.param("--parts wrong --parts right", 1, id="the last does not"),
        pytest.param("--parts wrong --builtin Not", 0, id="builtin wins"),
        pytest.param("--parts wrong --timeout 60", 1, id="it reaches another process"),
        pytest.param("--parts right --timeout 60", 0, id="and passes there"),
        pytest.param("--parts wrong --prove", 1, id="a proof takes it"),
    ],
)
def test_a_part_comes_from_the_first_place_that_has_it(folder, options, status):
    run("HardwareSimulator", "work", *options.split(), cwd=folder, status=status)


def test_the_chips_own_folder_wins(folder):
    write_files(folder, {"work/Not.hdl": SOLVED["Not"]})

    run("HardwareSimulator", "work", "--parts", "wrong", cwd=folder)


def test_the_chip_under_test_never_comes_from_it(folder):
    (folder / "work/And.hdl").unlink()

    result = run("HardwareSimulator", "work", "--parts", "right", cwd=folder, status=1)

    assert "And.hdl does not exist" in result.stderr


def test_an_error_in_a_part_names_that_parts_file(folder):
    write_files(folder, {"right/Not.hdl": WRONG_NOT.replace("b=", "c=")})

    result = run("HardwareSimulator", "work", "--parts", "right", cwd=folder, status=1)

    assert "right/Not.hdl:5:" in result.stderr


@pytest.mark.parametrize(
    ("name", "claim"), [("absent", "no folder absent"), ("empty", "no .hdl file in empty")]
)
def test_a_folder_with_no_chips_is_an_error(folder, name, claim):
    (folder / "empty").mkdir()

    assert claim in run("HardwareSimulator", "work", "--parts", name, cwd=folder, status=1).stderr


@posix_only
def test_saving_a_part_runs_a_watched_script_again(folder):
    command = "HardwareSimulator work/And.tst --parts right --watch"
    with pexpect.spawn(command, cwd=folder, env=environment(), timeout=60) as watcher:
        watcher.expect("ended successfully")
        watcher.expect("Watching")
        write_files(folder, {"right/Not.hdl": WRONG_NOT})
        watcher.expect("Comparison failure")
