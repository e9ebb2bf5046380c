"""Jack source level, in both emulators."""

import re

import pytest

from debugger.sessions import SMALL_SYS, build, call, debug
from support.in_process import run_here
from support.tools import OFFICIAL, needs_course, writable_copy, write_files


def lines(answers):
    return [re.search(r"\] \S+ at (\S+):", answer)[1] for answer in answers]


def test_next_goes_over_calls_and_reverse_next_retraces_it(tool, lists):
    answers = debug(tool, lists[tool], *["next"] * 5, *["reverse-next"] * 5)

    assert lines(answers[:5]) == [f"Main.jack:{line}" for line in (9, 10, 11, 12, 13)]
    assert answers[5:9] == answers[3::-1]
    assert lines(answers[9:]) == ["Main.jack:8"]


def test_step_enters_the_users_calls_but_not_the_os(tool, lists):
    answers = debug(tool, lists[tool], "step", "step", "step 2", "finish", "reverse-step", "reverse-finish")

    assert lines(answers) == [
        *("Main.jack:9", "Node.jack:5", "Node.jack:7"),
        *("Main.jack:9", "Node.jack:7", "Main.jack:9"),
    ]


def test_next_passes_over_deeper_calls_of_a_recursion_and_stops_in_the_caller(tool, lists):
    answers = debug(tool, lists[tool], "until Main.jack:23 if n = 4", "next", "print n")

    assert lines(answers[1:2]) == ["Main.jack:23"]
    assert answers[2] == "n = 5"


def test_values_are_shown_by_their_type(tool, lists):
    asked = "print word, letter, done, list.next.value, list.next.next, calls, list"
    shown = debug(tool, lists[tool], "until 12", asked)[1]

    assert re.sub(r"@\d+", "@", shown).splitlines() == [
        'word = "two words" @',
        "letter = 65 'A'",
        "done = true",
        "list.next.value = 2",
        "list.next.next = null",
        "calls = 25",
        "list = @ {value: 1, next: @}",
    ]


def test_a_field_of_null_is_refused(tool, lists):
    assert "this Node is null" in debug(tool, lists[tool], "print list.value", status=1)[0]


def test_each_frame_has_its_own_arguments_and_fields(tool, lists):
    commands = ["break Node.add if amount = 11", "continue", "bt", "p amount, value", "up", "p amount, value"]
    _, _, backtrace, inner, _, outer = debug(tool, lists[tool], *commands)

    assert re.findall(r"(\S+) at", backtrace) == ["Node.add", "Node.add", "Main.main", "Sys.init"]
    assert (inner, outer) == ("amount = 11\nvalue = 2", "amount = 10\nvalue = 11")


def test_a_function_that_begins_with_a_loop_stops_once(tool, lists):
    answers = debug(tool, lists[tool], "break Main.spin", "continue", "print count", "continue")

    assert answers[2] == "count = 300"
    assert "halted" in answers[3]


def test_a_write_of_the_same_value_counts(tool, lists):
    answers = debug(tool, lists[tool], "until 31", "who same", "print i", "who same", "print i")

    assert "is set to 0 again, by Main.spin at Main.jack:28" in answers[1]
    assert answers[2::2] == ["i = 299", "i = 298"]


def test_a_watch_on_a_local_ends_with_its_call(tool, lists):
    answers = debug(tool, lists[tool], "until 31", "watch i", "continue", "break")

    assert "is gone with its call" in answers[2]
    assert answers[3] == "There are no breakpoints or watchpoints."


def test_what_is_set_is_replayed_until_the_past_is_changed(tool, lists):
    commands = ["until 12", "set list.value = 100", "until 15", "p list.value", "goto start", "until 15"]
    answers = debug(tool, lists[tool], *commands, "rn 4", "set letter 0", "until 15", "p list.value")

    assert answers[3] == "list.value = 110"
    assert "Replayed: set list.value = 100" in answers[5]
    assert answers[9] == "list.value = 11"


def test_a_lower_level_shows_the_stack_and_the_segments(tool, lists):
    answers = debug(tool, lists[tool], "until 10", "level vm", "step", "step", "show segments", "p local[3]")

    assert [answer.rpartition(": ")[2] for answer in answers[1:3]] == ["push constant 65", "pop local 3"]
    assert re.search(r"local +@266: \d+ \d+ 0 65\n", answers[4])
    assert answers[5] == "local[3] = 65"


def test_keys_are_replayed(tool, tmp_path):
    main = 'class Main { function void main() { var int n;\nlet n = Keyboard.readInt("");\nreturn; } }'
    commands = [
        "break 3",
        "continue",
        "key 2,enter",
        "continue",
        "print n",
        "goto start",
        "continue",
        "print n",
    ]
    answers = debug(tool, build(tmp_path, {"Main": main})[tool], *commands, options=["--keys", "4"])

    assert "waits for a key" in answers[1]
    assert answers[4] == answers[7] == "n = 42"
    assert answers[3].splitlines()[-1] == answers[6].splitlines()[-1]


def test_a_fault_stops_at_its_place_and_can_be_left_backwards(tmp_path):
    main = "class Main { function void main() { var Array a;\nlet a = 30000;\nlet a[1] = 5;\nreturn; } }"
    for tool, path in build(tmp_path, {"Main": main}).items():
        fault, value = debug(tool, path, "continue", "print a", status=1)
        earlier = debug(tool, path, "continue", "who a")[1]

        assert "30001" in fault
        assert lines([fault, earlier]) == ["Main.jack:3", "Main.jack:2"]
        assert value == "a = @30000"


def test_a_string_of_another_layout_is_read_through_its_methods(tmp_path):
    string = """class String { field Array letters; field int size;
        constructor String new(int n) { let letters = Array.new(n); let size = 0; return this; }
        method String appendChar(char c) { let letters[size] = ~c; let size = size + 1; return this; }
        method int length() { return size; }
        method char charAt(int i) { return ~letters[i]; } }"""
    main = 'class Main { function void main() { var String s;\nlet s = "odd";\nreturn; } }'
    for tool, path in build(tmp_path, {"Main": main, "String": string, "Sys": SMALL_SYS}).items():
        assert debug(tool, path, "until Main.jack:3", "print s")[1].startswith('s = "odd" @')


def test_optimised_code_has_lines_but_shows_no_variable(optimised_lists):
    typed = "break Main.jack:19\ncontinue\nprint n\nprint calls\nprint local[0]\nnext\nfinish\nbt"
    transcript = call("CPUEmulator", optimised_lists, "--debug", typed=typed, status=1)

    assert transcript.startswith("This code is optimised")
    assert "Breakpoint 1: Main.fib at Main.jack:19\n[cycle" in transcript
    assert transcript.count("not kept by optimised code") == 2
    assert transcript.count("keeps no frames") == 2
    assert not re.search(r"^\S+ = ", transcript, re.MULTILINE)
    assert transcript.endswith("(n2t) bt\n  >0  Main.fib at Main.jack:19\n")


@pytest.mark.parametrize("spoil", ["source", "map"])
def test_a_lost_source_or_a_damaged_map_falls_back_to_vm_code(lists, tmp_path, spoil):
    folder = writable_copy(lists["VMEmulator"], tmp_path)
    for name in ("Main", "Node"):
        if spoil == "source":
            (folder / f"{name}.jack").unlink()
        else:
            write_files(folder, {f"{name}.vm.map": "[1"})

    assert debug("VMEmulator", folder, "level") == ["The level is vm, of vm."]


@needs_course
def test_the_courses_pong_can_be_stepped_both_ways(tmp_path):
    folder = writable_copy(OFFICIAL / "classic/11/Pong", tmp_path)
    run_here("JackCompiler", folder, "-g")
    commands = ["break Ball.bounce", "continue", "print x", "delete", "continue"]
    answers = debug("VMEmulator", folder, *commands, "break Ball.bounce", "rc", "bt")

    assert "halted" in answers[4]
    assert re.findall(r"(\S+) at", answers[7])[:3] == ["Ball.bounce", "PongGame.moveBall", "PongGame.run"]
