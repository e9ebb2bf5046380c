"""Plays Tetris by scripted keys, and compares its screen with a model of the rules."""

import itertools
import random

import pytest

from n2t_shared.hack import ROM_SIZE
from projects.tetris_model import BLOCKS, DOWN, ENTER, LEFT, RIGHT, SPACE, UP, Model, P, Z, good_taps
from support.in_process import run_here
from support.jack_programs import build, call, compile_main, emulate, results_in
from support.screen import crop, pixel_rows, text_rows
from support.tools import PROJECTS, write_files

DRIVER = """
    static Game game;
    function void hold(int key, int ticks) {
        if (game = null) { let game = Game.new(); }
        while (ticks > 0) { do game.tick(key); let ticks = ticks - 1; }
        return;
    }
    function void tap(int key) { do Main.hold(key, 1); do Main.hold(0, 1); return; }
"""


def copy_of_tetris(folder):
    return write_files(
        folder, {path.name: path.read_text() for path in (PROJECTS / "09/Tetris").glob("*.jack")}
    )


def drive(folder, statements):
    return emulate(compile_main(copy_of_tetris(folder), statements, DRIVER))


def play(folder, taps, then=()):
    return drive(folder, [call("Main.hold", ENTER, 1), *(call("Main.tap", key) for key in taps), *then])


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    """What the bag deals when Enter is down on the first tick."""
    statements = """var Bag bag; let bag = Bag.new(); do bag.stir();
        while (i < 700) { do Main.put(bag.draw()); let i = i + 1; }"""
    return results_in(drive(tmp_path_factory.mktemp("bag"), statements))


def assert_shows(ram, model):
    rows, text, tiles = pixel_rows(ram), text_rows(ram), model.tiles()
    shown = [y for y in range(20) if not (model.over and 8 <= y < 12)]  # a message hides four rows
    seen = {
        (tiles.get((x, y), 0), crop(rows, 196 + 12 * x, 236 - 12 * y, 12, 12))
        for x in range(10)
        for y in shown
    }
    kind = model.kinds[0]
    preview = [(x + 1, y + (kind == 1)) for x, y in BLOCKS[kind]]
    for x, y in itertools.product(range(4), range(2)):
        seen.add((kind * ((x, y) in preview), crop(rows, 388 + 12 * x, 56 - 12 * y, 12, 12)))

    assert len(seen) == len(dict(seen)) == len({picture for _, picture in seen}), (
        "tiles differ from the model"
    )
    assert [int(text[row][50:59]) for row in (11, 15, 19)] == [model.points, model.lines, model.level]
    assert ("GAME OVER" in text[10]) == model.over


def test_the_bag_deals_all_seven_kinds_in_ever_new_orders(kinds):
    bags = [tuple(kinds[start : start + 7]) for start in range(0, 700, 7)]

    assert all(sorted(bag) == list(BLOCKS) for bag in bags)
    assert len(set(bags)) > 90
    assert {bag[0] for bag in bags} == set(BLOCKS)


def test_a_good_player_clears_lines_and_climbs_levels(tmp_path, kinds):
    model = Model(kinds)
    taps = good_taps(model, 90) + [0] * 70  # the last piece falls by itself, at this level's speed
    model.play([0] * 70)

    assert model.level >= 4
    assert_shows(play(tmp_path, taps), model)


@pytest.mark.parametrize("seed", range(4))
def test_wild_steering_kicks_and_locks_as_modelled(tmp_path, kinds, seed):
    rng = random.Random(seed)
    taps = [
        key
        for key in rng.choices([LEFT, RIGHT, UP, Z, DOWN, DOWN, 0], k=350)
        for _ in range(rng.randint(1, 6))
    ]
    model = Model(kinds).play(taps)

    assert model.kicks > 10
    assert_shows(play(tmp_path, taps), model)


def test_a_game_left_alone_ends(tmp_path, kinds):
    model = Model(kinds).play([0] * 4000)

    assert model.over
    assert_shows(play(tmp_path, [], [call("Main.hold", 0, 8000)]), model)


def test_a_held_arrow_repeats_after_a_delay_and_other_keys_do_not(tmp_path, kinds):
    holds = [(LEFT, 11), (DOWN, 5), (ord("z"), 14), (SPACE, 15)]
    model = Model(kinds)
    for key in [LEFT, *[0] * 9, LEFT, DOWN, 0, DOWN, 0, DOWN, Z, *[0] * 13, SPACE, *[0] * 14]:
        model.tick(key)

    assert_shows(play(tmp_path, [], [call("Main.hold", *hold) for hold in holds]), model)


def test_nothing_moves_during_a_pause(tmp_path, kinds):
    before, during = [LEFT, SPACE, SPACE, SPACE, SPACE, SPACE], [P, SPACE, LEFT, ENTER, *[0] * 99]

    assert "PAUSED" in text_rows(play(tmp_path, before + during))[10]
    assert_shows(play(tmp_path, [*before, *during, P]), Model(kinds).play([*before, 0]))


def test_points_follow_the_level_and_outgrow_a_word(tmp_path):
    clears = [1, 2, 3, 4] * 30
    statements = ["var Score score; let score = Score.new();", *(call("score.addLines", n) for n in clears)]
    statements += [f"do Main.put(score.{part}());" for part in ("thousands", "units", "lines", "level")]
    levels = [min(20, 1 + lines // 10) for lines in itertools.accumulate(clears[:-1], initial=0)]
    points = sum([100, 300, 500, 800][n - 1] * level for n, level in zip(clears, levels, strict=True))

    assert results_in(drive(tmp_path, statements)) == [*divmod(points, 1000), 300, 20]


def test_restarts_begin_afresh_and_leak_no_memory(tmp_path):
    statements = f"""
        while (i < 8) {{
            do Main.tap({ENTER}); do Main.tap({P}); do Main.tap({P});
            let j = 0;
            while (j < 25) {{ do Main.tap({SPACE}); let j = j + 1; }}
            let a = Array.new(1000);
            do Main.put(a);
            do a.dispose();
            let i = i + 1;
        }}"""

    over, again = drive(tmp_path, statements), drive(tmp_path, statements + call("Main.tap", ENTER))

    assert len(set(results_in(over))) == 1
    assert "GAME OVER" in text_rows(over)[10]
    assert int(text_rows(again)[11][50:59]) == 0
    cells = [crop(pixel_rows(again), 196 + 12 * x, 8 + 12 * y, 12, 12) for x in range(10) for y in range(20)]
    assert cells.count(cells[0]) == 192  # all but the piece and its landing mark


@pytest.mark.parametrize("options", [[], ["-O"]], ids=["plain", "optimised"])
def test_the_game_fits_in_rom_and_plays_on_the_cpu(tmp_path, kinds, options):
    assert run_here("JackCompiler", copy_of_tetris(tmp_path)).stderr == ""
    program = build(tmp_path, *options)
    taps = {"left": LEFT, "up": UP, "space": SPACE, "right": RIGHT, "z": Z}
    names = ["left", "up", "space", "right", "right", "z", "space"]

    ram = emulate(program, "--keys", ",".join(["enter:1s", *names]), "--cycles", "9M")

    assert len(program.read_text().split()) < ROM_SIZE
    model = Model(kinds).play(taps[name] for name in names)
    rows = pixel_rows(ram)
    empty = crop(rows, 196, 8, 12, 12)
    assert len(model.stack) == 8
    assert all(crop(rows, 196 + 12 * x, 236 - 12 * y, 12, 12) != empty for x, y in model.stack)
    points = int(text_rows(ram)[11][50:59])
    assert model.points - 6 <= points <= model.points  # the pieces also fell by themselves
