"""The ring and the dictionary, as their addresses are reused."""

import random
from itertools import pairwise

from n2t_cpu_emulator.shell.dictionary import RING, RING_SIZE
from n2t_shared.hack import signed
from support.emulators import TRACED


def entry_address(user):
    return user.session.latest["Shell.do"].address


def test_thousands_of_entries_wrap_the_ring_with_right_results(user):
    rng = random.Random(8)
    user.types(
        "var int x, i;\nfunction int f(int n) { return n; }\nfunction int g(int n) { return f(n) + 1; }"
    )
    x, added, addresses = 0, 0, []
    for number in range(2000):
        a, b = rng.randrange(32768), rng.randrange(1, 200)
        if number % 100 == 0:
            added = a
            user.types(f"function int f(int n) {{ return n + {a}; }}")
        entry, x = rng.choice([
            (f"let x = x - {a}; x", x - a),
            (f"let x = (x * {b}) + {a}; x", x * b + a),
            (f"let x = g(x) + ({a} / {b}); x", x + added + 1 + a // b),
            (f"let x = x | {b}; x", x | b),
            (f"let i = 0; while (i < 50) {{ let x = x + {a}; let i = i + 1; }} x", x + 50 * a),
        ])  # fmt: skip
        x = signed(x)
        assert user.types(entry) == [str(x)], entry
        addresses.append(entry_address(user))
    assert min(addresses) == RING
    assert sum(later < earlier for earlier, later in pairwise(addresses)) > 30


def test_only_the_traces_of_reused_addresses_are_dropped(user):
    machine = user.session.machine
    machine.engine.tuning, machine.is_watched = TRACED._replace(hot=32), False
    machine.engine.use(machine.program)
    user.types(
        "var int x, i, j;\nfunction int spin() { while (j < 500) { let j = j + 1; } return j; }\nspin()"
    )
    resident = dict(machine.engine.native_tier.traces)
    padding = "let j = j + 2; " * 90  # so that each entry lands on the one before
    for step in range(2, 8):
        loop = f"let x = 0; let i = 0; while (i < 900) {{ let x = x + {step}; let i = i + 1; }}"
        assert user.types(f"{loop} {padding} x") == [str(900 * step)]
        assert any(entry >= RING for entry in machine.engine.native_tier.traces)
    assert entry_address(user) == RING and machine.engine.native_tier.compiler.compiled
    assert resident and all(
        machine.engine.native_tier.traces[entry] is trace for entry, trace in resident.items()
    )


def test_an_entry_larger_than_the_ring_borrows_the_free_room(user):
    text = "0123456789" * 30
    assert user.types(f'"{text}"') == [f'"{text}"']
    assert user.session.latest["Shell.do"].size > RING_SIZE
    assert user.types("function int f() { return 4; }\nf()") == ["4"]


def large_function(name, step):
    return f"function int {name}(int n) {{ {f'let n = n + {step}; ' * 250} return n; }}"


def test_replaced_code_gives_its_room_back(user):
    user.types(
        f'var String s;\nlet s = "kept";\n{large_function("f", 2)}\nfunction int g() {{ return f(0); }}'
    )
    rooms = []
    for step in range(3, 12):
        assert user.types(f"{large_function('f', step)}\ng()\ns") == [str(250 * step), '"kept"']
        rooms.append(user.session.dictionary.free_room)
    assert any(later > earlier for earlier, later in pairwise(rooms))


def test_a_full_dictionary_is_told_and_changes_nothing(user):
    user.types(f"class Big {{ {' '.join(large_function(f'f{n}', 2) for n in range(3))} }}")
    more = " ".join(large_function(f"g{n}", 3) for n in range(3))
    before = user.session.state
    assert "the dictionary is full: this needs " in user.fails(more)
    assert user.session.state == before
    assert user.types(f"Big.f2(1)\nclass Big {{ }}\n{more}\ng2(1)") == ["501", "751"]
