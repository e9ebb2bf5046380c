"""The commands that begin with a colon, and images."""

import json
import os
import re
import zlib

import pytest

from support.tools import run, write_files

POINT = "/** A point. */\nclass Point {\n function int x() { return %d; }\n}\n"


def test_an_entry_is_shown_at_each_level(user, tmp_path):
    user.types("7 + 2")
    assert user.types(":vm") == ["function Shell.do 0", "push constant 7", "push constant 2", "add", "return"]
    assembly = user.types(":asm")
    rows = [row.split() for row in user.types(":hack")]
    assert [row[2] for row in rows] == [line.strip() for line in assembly if line.startswith(" ")]
    write_files(tmp_path, {"X.asm": "\n".join(assembly[:-2])})
    run("Assembler", "X.asm")
    assert (tmp_path / "X.hack").read_text().split() == [row[1] for row in rows[:-2]]


def test_a_resident_function_is_shown_at_its_address(user):
    user.types("function int f(int a) { return a; }")
    _, row = user.types(":words f")
    address, size, heading = row.split(None, 2)
    assert heading == "function int f(int a)"
    binary = user.types(":hack f")
    assert (binary[0].split()[0], len(binary)) == (address, int(size))
    assert user.types(":vm Math.abs")[0] == "function Math.abs 0"
    assert sum(line.startswith("function") for line in user.types(":vm Array")) == 2


def test_cycles_are_exact(user):
    def cycles(passes):
        return int(user.types(f"var int i; while (i < {passes}) {{ let i = i + 1; }}\n:cycles")[0])

    assert cycles(20002) - cycles(2) == 20000 * (cycles(3) - cycles(2)) > 0


def test_the_free_room_shrinks(user):
    def room():
        return [int(n.replace(",", "")) for n in re.findall(r"([\d,]+) of", user.types(":words")[-1])]

    words, statics = room()
    user.types("var int x; function int f() { return x; }")
    assert room()[0] < words and room()[1] == statics - 1
    assert any(line.endswith("Shell: f") for line in user.types(":words"))


def test_ram_variables_and_screen_are_shown(user, tmp_path):
    user.types(
        "var Array a; var boolean b; let a = 9000; let a[1] = -5; do Screen.drawRectangle(8, 4, 10, 7);"
    )
    assert user.types(":ram 9000..9001") == user.types(":ram a 2") == ["RAM[9000]=0", "RAM[9001]=-5"]
    assert [line.split(None, 1)[1] for line in user.types(":vars")] == [
        "Array a = Array@9000",
        "boolean b = false",
    ]
    assert user.types(":screen") == ["from x=8, y=4:", "\u28ff\u2847"]
    user.types(":screen my screen.png")
    assert (tmp_path / "my screen.png").read_bytes().startswith(b"\x89PNG")


def test_keys_are_pressed_during_the_next_entry(user):
    assert user.types(':keys 4,2,enter\nKeyboard.readInt("n? ")\nKeyboard.keyPressed()') == ["42", "0"]


def test_undo_takes_back_an_entry_or_a_reset(user):
    user.types("var int x; let x = 1; function int f() { return 1; }")
    user.types("let x = 2; function int f() { return 20; }")
    assert user.types(":undo\nx + f()\n:reset\nx + f()\n:undo\nx + f()") == ["2", "1", "2"]


def test_files_and_folders_are_loaded(user, tmp_path):
    files = {
        "Point.jack": POINT % 1,
        "lib/Point.jack": POINT % 2,
        "lib/Point.vm": "stale",
        "lib/Raw.vm": "function Raw.next 0\npush static 3\npush constant 1\nadd\npop static 3\n"
        "push static 3\nreturn",
        "steps.txt": ":load Point.jack\nvar int x;\nlet x = Point.x();\nx + 1\n",
    }
    write_files(tmp_path, files)
    assert user.types(f":load steps.txt\n:load {tmp_path}/lib\nPoint.x() + x\nRaw.next()\nRaw.next()") == [
        "2",
        "3",
        "1",
        "2",
    ]
    assert user.types(":load lib/Raw.vm\nRaw.next()") == ["1"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Point.jack", (POINT % 2).replace("2", "y"), "Point.jack:3:28: error: 'y' is not declared"),
        (
            "Point.jack",
            "class Point {\nfunction int x() { return 2; } }\nfunction int y() { return 2; }\n}",
            "ends the class",
        ),
        ("Point.vm", "function Point.x 0\npush nothing 1", "Point.vm:2:6: error"),
        ("Point.vm", "push constant 1", "names begin with 'Point.'"),
        ("steps", f"y\n{POINT % 2}", "the rest of steps, from line 3, was left out"),
        ("steps", ":load steps", "steps loads itself"),
    ],
)
def test_a_faulty_file_is_not_half_loaded(user, tmp_path, name, text, message):
    user.types(POINT % 1)
    write_files(tmp_path, {name: text})
    assert message in user.fails(f":load {name}")
    assert user.types("Point.x()") == ["1"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (":word1", "did you mean 'words'?"),
        (":", "there is no command"),
        (":res", "could be :resume or :reset"),
        ("exit", "did you mean :quit?"),
        (":save", ":save takes FILE"),
        (":cycles 3", ":cycles takes no argument"),
        (":vm", "the last entry made no code"),
        (":asm Math.abz", "did you mean 'Math.abs'?"),
        (":vars Mat", "did you mean 'Math'?"),
        (":ram 24570..24580", "it runs from 0 to 24576"),
        (":ram x", "neither a number nor a variable"),
        (":screen Main.jack", "does not end in .png"),
        (":keys lift", "did you mean 'left'?"),
        (":load absent.jack", "does not exist"),
        (":load .", "there is no .jack or .vm file"),
    ],
)
def test_a_wrong_command_is_explained(user, command, message):
    assert message in user.fails(command)


def test_an_image_holds_the_whole_machine(user, tmp_path):
    user.types('var String s; let s = "kept"; do Screen.drawPixel(2, 0); function int f() { return 1; }')
    user.types("function int g() { return f() + s.length(); }\n:save old.image\n:save old.image")
    write_files(tmp_path, {"steps": "s\nMemory.peek(16384)\ng()\nfunction int f() { return 2; }\ng()\n"})
    expected = ['"kept"', "4", "5", "6"]
    assert user.types(":reset\nclass Shell { }\n:resume old.image\n:load steps") == expected
    assert [path.name for path in tmp_path.glob(".*")] == []


def rewritten(change):
    def damage(data):
        heading, _, content = data.partition(b"\n")
        image = json.loads(zlib.decompress(content))
        change(image)
        return heading + b"\n" + zlib.compress(json.dumps(image).encode())

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is not a JackShell image"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data + b"\n", "is damaged"),
        (lambda data: data[:900] + bytes([data[900] ^ 4]) + data[901:], "is damaged"),
        (lambda data: data.replace(b"image 1", b"image x", 1), "is damaged"),
        (lambda data: data.replace(b"image 1", b"image 2", 1), "saved by a newer JackShell"),
        (rewritten(lambda image: image["ram"].pop()), "is damaged"),
        (rewritten(lambda image: image.pop("ram")), "is damaged"),
        (rewritten(lambda image: image["dictionary"]["rom"].append("1")), "is damaged"),
        (rewritten(lambda image: image["dictionary"]["statics"].clear()), "is damaged"),
    ],
)
def test_a_damaged_or_newer_image_is_refused(user, tmp_path, damage, message):
    user.types(":save x.image\nvar int x; let x = 3;")
    write_files(tmp_path, {"x.image": damage((tmp_path / "x.image").read_bytes())})
    assert message in user.fails(":resume x.image")
    assert user.types("x") == ["3"]


def test_an_image_of_another_release_is_built_again(user, tmp_path):
    def age(image):
        image["toolchain"] = "0.0.1"
        image["dictionary"]["rom"] = [0] * len(image["dictionary"]["rom"])

    user.types("var int x; let x = 6; function int f() { return x * 7; }\n:save x.image")
    write_files(tmp_path, {"x.image": rewritten(age)((tmp_path / "x.image").read_bytes())})
    assert user.types(":resume x.image\nf()") == ["42"]


def test_loading_an_image_points_to_resume(user):
    user.types(":save x.image")
    assert "type :resume x.image" in user.fails(":load x.image")


def test_saving_replaces_no_other_file(user, tmp_path):
    write_files(tmp_path, {"Main.jack": "class Main { }"})
    assert "is not an image, so it is not replaced" in user.fails(":save Main.jack")
    assert (tmp_path / "Main.jack").read_text() == "class Main { }"


@pytest.mark.parametrize("command", [":save", ":screen"])
def test_no_source_is_replaced_through_a_link(user, tmp_path, command):
    write_files(tmp_path, {"Main.jack": ""})
    try:
        (tmp_path / "link.png").symlink_to("Main.jack")
    except OSError:
        pytest.skip("no symbolic links here")
    assert "Main.jack" in user.fails(f"{command} link.png")
    assert (tmp_path / "Main.jack").read_text() == ""


def test_old_vm_code_never_runs_in_place_of_its_edited_source(user, tmp_path):
    write_files(
        tmp_path, {"Point.jack": POINT % 2, "Point.vm": "function Point.x 0\npush constant 1\nreturn"}
    )
    os.utime(tmp_path / "Point.vm", (0, 0))
    assert "Point.vm is out of date: Point.jack has changed" in user.fails(":load Point.vm")
    assert user.types(f":load {tmp_path}\nPoint.x()") == ["2"]


def test_escape_sequences_are_spelt_out(user):
    assert "a\\x1b[2J does not exist" in user.fails(":load a\x1b[2J")
