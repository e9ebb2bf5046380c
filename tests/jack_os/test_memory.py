import itertools
import random

import pytest

from n2t_shared.hack import HEAP, SCREEN
from support.jack_programs import RESULTS, build, call, compile_main, emulate, results_in

LARGEST_BLOCK = 14269  # as the manual says

# Each block is filled with its slot's number, and checked as it is freed.
SLOTS = """
    static Array blocks, sizes;
    function void take(int slot, int size) {
        var Array block;
        if (blocks = 0) { let blocks = 24000; let sizes = 24200; }
        let block = Memory.alloc(size);
        let blocks[slot] = block;
        let sizes[slot] = size;
        while (size > 0) { let size = size - 1; let block[size] = ~slot; }
        do Main.put(block);
        return;
    }
    function void free(int slot) {
        var Array block;
        var int i;
        let block = blocks[slot];
        while (i < sizes[slot]) {
            if (~(block[i] = ~slot)) { do Sys.error(99); }
            let i = i + 1;
        }
        do Memory.deAlloc(block);
        return;
    }
"""


def run_on_heap(folder, statements, functions=""):
    """The results go to the screen, which leaves all of the heap to the program."""
    return results_in(emulate(compile_main(folder, statements, functions, SCREEN)), SCREEN)


@pytest.mark.parametrize(("seed", "largest"), [(1, 20), (2, 150), (3, 500)])
def test_random_blocks_never_overlap_and_all_merge_again(tmp_path, seed, largest):
    rng = random.Random(seed)
    steps, taken = [], set()
    for slot in [rng.randrange(60) for _ in range(1500)]:
        steps.append((slot, None if slot in taken else rng.randint(0, rng.choice((18, largest)))))
        taken ^= {slot}
    steps += [(slot, None) for slot in taken] + [(0, LARGEST_BLOCK)]
    statements = [
        call("Main.free", slot) if size is None else call("Main.take", slot, size) for slot, size in steps
    ]

    addresses = iter(run_on_heap(tmp_path, statements, SLOTS))

    live = {}
    for slot, size in steps:
        if size is None:
            del live[slot]
            continue
        start = next(addresses)
        live[slot] = (start, start + max(size, 1))
        bounds = [HEAP, *itertools.chain(*sorted(live.values())), SCREEN]
        assert bounds == sorted(bounds)


def test_a_heap_full_of_small_objects_serves_another_size_once_they_are_freed(tmp_path):
    statements = """
        let j = 1;
        while (j < 4) {
            let i = 0;
            while (i < (14268 / (j + 1))) { let b = Array.new(j); let b[0] = a; let a = b; let i = i + 1; }
            while (a > 0) { let b = a[0]; do a.dispose(); let a = b; }
            do Main.put(i);
            let j = j + 1;
        }"""

    assert run_on_heap(tmp_path, statements) == [7134, 4756, 3567]


def test_a_program_has_nearly_all_of_the_heap_whatever_it_prints(tmp_path):
    statements = """
        while (i < 220) { let a = Array.new(4); let i = i + 1; }
        while (i < 370) { let a = Array.new(85); let i = i + 1; }
        let i = 0;
        while (i < 128) { do Output.printChar(i); let i = i + 1; }
        do Main.put(Array.new(119) + 119);"""

    ram = emulate(compile_main(tmp_path, statements, results=SCREEN + 8000))

    assert results_in(ram, SCREEN + 8000) == [SCREEN - 1]  # the last word is the block's link


@pytest.mark.parametrize("order", ["abc", "cba", "acb", "bac"])
def test_large_neighbours_merge_as_soon_as_they_are_freed(tmp_path, order):
    statements = [f"let {name} = Array.new(100);" for name in "abc"] + ["let i = Array.new(1);"]
    statements += [f"do {name}.dispose();" for name in order] + ["do Main.put(Array.new(304) - a);"]

    assert run_on_heap(tmp_path, statements) == [0]


@pytest.mark.parametrize("size", [3, 16, 17, 40])
def test_careless_disposing_does_no_harm(tmp_path, size):
    statements = f"""
        let a = Array.new({size});
        let a[0] = 7;
        let a[{size - 1}] = 8;
        let b = Array.new({size});
        do a.dispose();
        do b.dispose();
        do Main.put(a[0]);
        do Main.put(a[{size - 1}]);
        do a.dispose();
        do Memory.deAlloc(null);
        do Main.put(Array.new({size}) = Array.new({size}));"""

    assert run_on_heap(tmp_path, statements) == [7, 8, 0]


def test_peek_and_poke_reach_below_the_heap(tmp_path):
    statements = "do Memory.poke(2000, -5); let a = 2000; do Main.put(a[0]); do Main.put(Memory.peek(2000));"

    assert run_on_heap(tmp_path, statements) == [-5, -5]


def test_the_os_starts_on_ram_that_is_not_clear(tmp_path):
    statements = 'do Output.printString("Hi"); do Memory.poke(24000, Array.new(9000));'
    program = build(compile_main(tmp_path, statements))
    rubbish = [f"--set=RAM[{address}]=-77" for address in [*range(300), *range(HEAP, HEAP + 1500)]]

    assert emulate(program, *rubbish)[RESULTS:] == emulate(program)[RESULTS:]
