import random

import pytest

from support.jack_programs import call, compile_main, emulate
from support.screen import pixel_rows
from support.tools import OFFICIAL, needs_course, run, writable_copy


def pixel(x, y):
    return [(x, y)]


def rectangle(x1, y1, x2, y2):
    return [(x, y) for x in range(x1, x2 + 1) for y in range(y1, y2 + 1)]


def line(x1, y1, x2, y2):
    """At each step along the longer axis, the nearest pixel. A tie goes to the end that is further along."""
    if abs(x2 - x1) < abs(y2 - y1):
        return [(x, y) for y, x in line(y1, x1, y2, x2)]
    (x1, y1), (x2, y2) = sorted([(x1, y1), (x2, y2)])
    dx, dy, sign = x2 - x1, abs(y2 - y1), 1 if y2 > y1 else -1
    return [(x1 + step, y1 + sign * ((2 * step * dy + dx) // (2 * dx or 1))) for step in range(dx + 1)]


def circle(x, y, r):
    """A pixel is in if its edge that faces the centre is. Where the midpoint method rounds, so does this."""
    square = rectangle(-r, -r, r, r)
    sizes = {point: sorted(map(abs, point)) for point in square}
    return [(x + i, y + j) for (i, j), (a, b) in sizes.items() if a * a + b * b - b < r * r or b == 0]


MODELS = {"drawPixel": pixel, "drawLine": line, "drawRectangle": rectangle, "drawCircle": circle}


def random_arguments(name, rng):
    x, y = rng.randrange(512), rng.randrange(256)
    reach = rng.choice((3, 20, 60, 500 if name == "drawLine" else 100))
    x2 = min(511, max(0, x + rng.randint(-reach, reach)))
    y2 = min(255, max(0, y + rng.randint(-reach, reach)))
    return {
        "drawPixel": (x, y),
        "drawLine": (x, y, x2, y2),
        "drawRectangle": (min(x, x2), min(y, y2), max(x, x2), max(y, y2)),
        "drawCircle": (x, y, min(rng.randrange(30), x, y, 511 - x, 255 - y)),
    }[name]


def assert_draws_as_modelled(folder, shapes):
    statements, expected = [], [0] * 256
    for black, name, arguments in shapes:
        statements += [call("Screen.setColor", -black), call(f"Screen.{name}", *arguments)]
        for x, y in MODELS[name](*arguments):
            expected[y] = expected[y] & ~(1 << x) | black << x

    assert pixel_rows(emulate(compile_main(folder, statements))) == expected


@pytest.mark.parametrize("name", MODELS)
def test_random_shapes_in_both_colours(tmp_path, name):
    rng = random.Random(name)
    shapes = [(rng.random() < 0.6, name, random_arguments(name, rng)) for _ in range(250)]

    assert_draws_as_modelled(tmp_path, [(True, "drawRectangle", (0, 0, 255, 255)), *shapes])


def test_shapes_reach_every_edge_of_the_screen(tmp_path):
    shapes = [
        (True, "drawRectangle", (0, 0, 511, 255)),
        (False, "drawCircle", (127, 127, 127)),
        (False, "drawCircle", (384, 128, 127)),
        *[(False, "drawLine", ends) for ends in [(511, 0, 0, 0), (0, 255, 0, 0), (0, 0, 511, 255)]],
        (True, "drawLine", (0, 255, 511, 0)),
        (True, "drawPixel", (511, 255)),
    ]

    assert_draws_as_modelled(tmp_path, shapes)


def test_short_lines_in_every_direction(tmp_path):
    ends = [(24 * i + 12, 12 * j + 6, i % 11 - 5, j % 11 - 5) for i in range(21) for j in range(21)]

    assert_draws_as_modelled(tmp_path, [(True, "drawLine", (x, y, x + i, y + j)) for x, y, i, j in ends])


def test_clear_screen_whitens_all_and_keeps_the_colour(tmp_path):
    statements = (
        "do Screen.drawRectangle(0, 0, 511, 255); do Screen.clearScreen(); do Screen.drawPixel(2, 0);"
    )

    assert pixel_rows(emulate(compile_main(tmp_path, statements))) == [4] + [0] * 255


@needs_course
def test_the_course_picture_has_the_official_pixels(tmp_path):
    run("JackCompiler", writable_copy(OFFICIAL / "classic/12/ScreenTest", tmp_path))
    raster = (OFFICIAL / "expected/12/ScreenTest/screen.pbm").read_bytes()[-256 * 64 :]
    expected = [int(f"{int.from_bytes(raster[64 * y : 64 * y + 64]):0512b}"[::-1], 2) for y in range(256)]

    assert pixel_rows(emulate(tmp_path)) == expected
