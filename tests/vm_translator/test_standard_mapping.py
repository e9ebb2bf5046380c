"""The plain translation."""

from itertools import product

import pytest

from n2t_shared.diagnostics import InputError
from support.tools import official, run, writable_copy, write_files
from vm_translator.translating import MODES, compiled, run_rom, translated

EDGES = (-32768, -32767, -2, -1, 0, 1, 2, 32766, 32767)
POINTERS = {0: 256, 1: 300, 2: 400, 3: 3000, 4: 4000}


def push(number):
    return f"push constant {number}\n" if number >= 0 else f"push constant {~number}\nnot\n"


def ram_after(tmp_path, code, preset=None):
    path = write_files(tmp_path, {"Code.vm": code}) / "Code.vm"
    result = run_rom(translated(path, "plain").rom, preset=POINTERS | (preset or {}))
    assert result.halted
    return result.ram


@pytest.mark.parametrize(
    ("op", "meaning"),
    [
        ("add", lambda x, y: (x + y + 32768) % 65536 - 32768),
        ("sub", lambda x, y: (x - y + 32768) % 65536 - 32768),
        ("and", lambda x, y: x & y),
        ("or", lambda x, y: x | y),
        ("eq", lambda x, y: -(x == y)),
        ("gt", lambda x, y: -(x > y)),
        ("lt", lambda x, y: -(x < y)),
    ],
)
def test_operators_are_right_where_results_and_differences_overflow(tmp_path, op, meaning):
    pairs = list(product(EDGES, EDGES))

    ram = ram_after(tmp_path, "".join(f"{push(x)}{push(y)}{op}\n" for x, y in pairs))

    assert ram[256 : ram[0]] == [meaning(x, y) for x, y in pairs]


@pytest.mark.parametrize(
    ("segment", "base"), [("local", 300), ("argument", 400), ("this", 3000), ("that", 4000)]
)
def test_segments_are_where_the_book_puts_them(tmp_path, segment, base):
    indexes = (0, 1, 2, 3, 7, 8, 50)
    pops = "".join(f"{push(-index - 1)}pop {segment} {index}\n" for index in indexes)

    ram = ram_after(tmp_path, pops + "".join(f"push {segment} {index}\n" for index in indexes))

    assert [ram[base + index] for index in indexes] == ram[256 : ram[0]] == [-index - 1 for index in indexes]


def test_temp_pointer_and_static_are_where_the_book_puts_them(tmp_path):
    places = ("pointer 0", "pointer 1", "temp 0", "temp 7", "static 9")

    ram = ram_after(tmp_path, "".join(f"{push(70 + n)}pop {place}\n" for n, place in enumerate(places)))

    assert [ram[address] for address in (3, 4, 5, 12, 16)] == [70, 71, 72, 73, 74]


def test_a_call_builds_the_books_frame_and_clears_the_locals(tmp_path):
    code = "push constant 8\npush constant 9\ncall Code.f 2\nfunction Code.f 3\nlabel STAY\ngoto STAY\n"

    ram = ram_after(tmp_path, code, dict.fromkeys(range(256, 270), -1))

    assert ram[:3] == [266, 263, 256]
    assert ram[256:258] + ram[259:266] == [8, 9, 300, 400, 3000, 4000, 0, 0, 0]


def test_only_a_program_that_boots_gets_a_bootstrap(tmp_path):
    assert ram_after(tmp_path, "push constant 5\n", {0: 500})[0] == 501
    assert ram_after(tmp_path, "function Sys.init 0\npush constant 5\n", {0: 500})[0] == 262


def test_each_command_is_named_above_its_code(tmp_path):
    path = write_files(tmp_path, {"Code.vm": "function Code.f 0\nlabel TOP\npush static 3\nif-goto TOP\n"})

    lines = [line.strip() for line in translated(path, "plain").text.splitlines()]

    assert lines[lines.index("// push static 3") + 1] == "@Code.3"
    assert lines[lines.index("// label TOP") + 1] == "(Code.f$TOP)"


@pytest.mark.parametrize("mode", MODES)
def test_any_names_give_distinct_symbols(tmp_path, mode):
    """Each name could be taken for another, for one of the translator's own, or for the assembler's."""
    names = [
        "SP",
        "R13",
        "sp",
        "1st",
        "a-b",
        "a:2d:b",
        "größe",
        "a$b",
        "a",
        "$end",
        "$call",
        "Sys.0",
        "x(y)",
        "@",
    ]
    labels = ["b", "ret.1", "ret.:31:", "1", "halt.1", "$", "é"]
    body = "".join(f"goto {label}\nlabel {label}\n" for label in labels)
    body += "push argument 0\npush constant 1\nadd\ncall Sys.same 1\nreturn\n"
    calls = "".join(f"call {name} 1\n" * 2 for name in names)
    files = {
        "Sys": f"function Sys.init 0\npush static 0\n{calls}call My.f 1\npop temp 1\nlabel END\ngoto END\n"
        "function Sys.same 0\npush argument 0\nreturn\n",
        "9 lives, ü": "function My.f 0\npush argument 0\npop static 0\npush static 0\nreturn\n"
        + "".join(f"function {name} 0\n{body}" for name in names),
    }

    ram = run_rom(translated(compiled(tmp_path, files), mode).rom).ram

    assert ram[6] == 2 * len(names)


@pytest.mark.parametrize("mode", MODES)
def test_an_undefined_call_may_follow_an_endless_loop(tmp_path, mode):
    main = "class Main { function void main() { do Memory.poke(8000, 1); %s do Gone.away(); return; } }"

    assert (
        run_rom(translated(compiled(tmp_path, {"Main": main % "while (true) {}"}), mode).rom).ram[8000] == 1
    )
    with pytest.raises(InputError, match=r"Gone\.away is not defined"):
        translated(compiled(tmp_path, {"Main": main % "while (Memory.peek(8001)) {}"}), mode)


@pytest.mark.parametrize("projects", [*official("classic"), *official("edition2/*")])
@pytest.mark.parametrize("mode", ["plain", "-O"])
def test_the_courses_scripts_pass(tmp_path, projects, mode):
    scripts = []
    for project in projects.glob("*[78]"):
        for script in writable_copy(project, tmp_path / project.name).rglob("*VME.tst"):
            name = script.stem.removesuffix("VME")
            script.with_name(f"{name}.asm").write_text(translated(script.parent, mode).text)
            scripts.append(script.with_name(f"{name}.tst"))

    assert len(scripts) == 11
    run("CPUEmulator", *scripts)
