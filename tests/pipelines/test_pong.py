"""Pong, from Jack to a game that answers its keys."""

import pytest

from support.tools import OFFICIAL, needs_course, printed_values, run, writable_copy

pytestmark = needs_course
BAT_ROW = 16384 + 32 * 232


def bat_position(tool, program, key, cycles):
    """Which of the 32 words across the screen the bat starts in."""
    row = f"RAM[{BAT_ROW}..{BAT_ROW + 31}]"
    return printed_values(run(tool, program, "--keys", key, "--cycles", cycles, "--print", row)).index(-1)


@pytest.fixture(scope="module")
def pong(tmp_path_factory):
    folder = writable_copy(OFFICIAL / "classic/11/Pong", tmp_path_factory.mktemp("game") / "Pong")
    run("JackCompiler", folder)
    run("VMTranslator", folder)
    run("Assembler", folder / "Pong.asm")
    return folder


@pytest.mark.parametrize(
    ("tool", "program", "cycles"), [("CPUEmulator", "Pong.hack", "6M"), ("VMEmulator", "", "2M")]
)
def test_project_11s_pong_follows_the_arrow_keys(pong, tool, program, cycles):
    assert bat_position(tool, pong / program, "left", cycles) < 10
    assert bat_position(tool, pong / program, "right", cycles) > 20


def test_the_courses_own_pong_follows_the_arrow_keys():
    program = OFFICIAL / "classic/06/pong/Pong.asm"
    assert bat_position("CPUEmulator", program, "left", "8M") < 10
    assert bat_position("CPUEmulator", program, "right", "8M") > 20
