import itertools
import math
import random

import pytest

from n2t_shared.hack import signed
from support.jack_programs import EDGES, compile_main, emulate, evaluate, literal, results_in


def pairs():
    """Every pair of edge values, and random ones of every size."""
    rng = random.Random(1)
    words = [rng.choice((1, -1)) * rng.getrandbits(rng.randint(1, 15)) for _ in range(2400)]
    return [*itertools.product(EDGES, EDGES), *zip(words[::2], words[1::2], strict=True)]


@pytest.mark.parametrize(
    ("name", "model"),
    [("multiply", int.__mul__), ("divide", lambda x, y: math.trunc(x / y)), ("min", min), ("max", max)],
)
def test_two_argument_functions_match_python(tmp_path, name, model):
    cases = [(x, y) for x, y in pairs() if y or name != "divide"]

    results = evaluate(tmp_path, [f"Math.{name}({literal(x)}, {literal(y)})" for x, y in cases])

    assert list(zip(cases, results, strict=True)) == [(case, signed(model(*case))) for case in cases]


def test_abs_wraps_only_for_the_most_negative_number(tmp_path):
    assert evaluate(tmp_path, [f"Math.abs({literal(x)})" for x in EDGES]) == [signed(abs(x)) for x in EDGES]


def test_sqrt_steps_up_exactly_at_each_square(tmp_path):
    statements = """
        let j = -1;
        while (~(i < 0)) {
            if (~(Math.sqrt(i) = j)) { let j = Math.sqrt(i); do Main.put(i); do Main.put(j); }
            let i = i + 1;
        }"""

    results = results_in(emulate(compile_main(tmp_path, statements)))

    assert results == [value for root in range(182) for value in (root * root, root)]
