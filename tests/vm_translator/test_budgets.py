"""ROM words, and cycles from reset to the halt."""

import re
from random import Random
from string import ascii_letters

import pytest

from n2t_shared.diagnostics import InputError
from n2t_shared.hack import ROM_SIZE, SCREEN
from support.tools import OFFICIAL, ROOT, needs_course
from vm_translator.translating import (
    RESULT,
    compiled,
    jack_classes,
    jack_program,
    run_rom,
    run_vm,
    translated,
)

BENCHMARKS = {
    #              -O words, -O cycles, -Os words
    "Arithmetic": (3_800, 2_500_000, 3_100),
    "Drawing": (3_700, 2_900_000, 3_500),
    "Heap": (3_900, 900_000, 3_000),
    "Life": (2_800, 1_700_000, 2_800),
    "Recursion": (4_800, 1_900_000, 2_700),
    "Sorting": (3_600, 2_700_000, 3_000),
    "Text": (3_400, 1_900_000, 3_200),
}


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_benchmark_gives_its_result_within_its_budget(tmp_path, name):
    classes = jack_classes(ROOT / "benchmarks" / "programs" / name)
    result = int(re.search(r"RAM\[8000\] = (\S+)", classes["Main"])[1])
    most_words, most_cycles, most_words_if_small = BENCHMARKS[name]

    fast, small = (translated(compiled(tmp_path, classes), mode).rom for mode in ("-O", "-Os"))
    fast_run, small_run = run_rom(fast), run_rom(small)

    assert fast_run.ram[RESULT] == result
    assert fast_run.visible == small_run.visible
    assert len(fast) <= most_words
    assert fast_run.cycles <= most_cycles
    assert len(small) <= most_words_if_small


@needs_course
@pytest.mark.parametrize(
    ("mode", "most_words", "most_for_a_game", "most_before_main"),
    [("plain", 17_000, 3_500_000, 10_000), ("-O", 5_600, 450_000, 1_500)],
)
def test_pong_keeps_within_its_budgets(tmp_path, mode, most_words, most_for_a_game, most_before_main):
    pong = jack_classes(OFFICIAL / "classic" / "11" / "Pong")
    hurried = pong | {"PongGame": pong["PongGame"].replace("do Sys.wait(50);", "")}
    stopped = pong | {"Main": pong["Main"].replace("var PongGame game;", "var PongGame game; do Sys.halt();")}

    game = run_rom(translated(compiled(tmp_path, hurried), mode).rom)

    assert game.visible == run_vm(tmp_path).visible
    assert game.cycles <= most_for_a_game
    assert run_rom(translated(compiled(tmp_path, stopped), mode).rom).cycles <= most_before_main
    assert len(translated(compiled(tmp_path, pong), mode).rom) <= most_words


def test_a_string_constant_takes_little_over_two_words_a_character(tmp_path):
    def words(length):
        text = ("Sphinx of black quartz, judge my vow. " * 30)[:length]
        return len(translated(jack_program(tmp_path, f'do Memory.poke(8000, "{text}");'), "-O").rom)

    assert words(1020) - words(20) <= 2200


def mixing_program(folder, factors):
    """Multiplying by a constant of many digits takes some thirty words of ROM."""
    steps = (f"let x = (x * {factor}) | {number}; let a[0] = x;" for number, factor in enumerate(factors))
    return jack_program(folder, f"var Array a; var int x; let a = {SCREEN}; let x = a[0]; {' '.join(steps)}")


def test_a_program_that_overflows_rom_is_shrunk_until_it_fits(tmp_path):
    folder = mixing_program(tmp_path, [21845] * 1100)

    translation = translated(folder, "-O")

    assert len(translation.rom) <= ROM_SIZE
    assert run_rom(translation.rom).visible == run_vm(folder).visible
    assert ["made smaller" in warning for warning in translation.warnings] == [True]


def test_a_program_that_cannot_be_made_to_fit_is_refused(tmp_path):
    text = "".join(Random(1).choices(ascii_letters, k=16_000))  # at over two words a character

    with pytest.raises(InputError, match="more than its 32,768"):
        translated(jack_program(tmp_path, f'do Memory.poke(8000, "{text}");'), "-Os")
