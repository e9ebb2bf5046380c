"""The Assembler's files and options."""

import pytest

from support.tools import run, write_files

LOOP = "@i\nM=1\n(LOOP)\n@100\n@END\nD;JGT\n(END)\n@END\n0;JMP\n"


def test_a_name_without_its_extension_is_completed_for_either_direction(tmp_path):
    write_files(tmp_path, {"X.asm": "@5"})
    run("Assembler", "X", cwd=tmp_path)
    assert run("Assembler", "--disassemble", "X", cwd=tmp_path).stdout.split() == ["@5"]


def test_one_bad_file_hides_no_other(tmp_path):
    write_files(tmp_path, {"A.asm": "@-1", "B.asm": "D=X"})
    errors = run("Assembler", "A.asm", "B.asm", cwd=tmp_path, status=1).stderr
    assert "A.asm:1" in errors and "B.asm:1" in errors


def test_a_source_may_be_named_twice(tmp_path):
    write_files(tmp_path, {"a.b.asm": "@1"})
    run("Assembler", ".", "a.b.asm", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.b.asm", "a.b.hack"]


@pytest.mark.parametrize("output", ["X.asm", "Other.asm"])
def test_a_source_is_never_overwritten(output, tmp_path):
    write_files(tmp_path, {"X.asm": "@1", "Other.asm": "@2"})
    run("Assembler", "X.asm", "-o", output, cwd=tmp_path, status=1)
    assert (tmp_path / output).read_text().startswith("@")


def test_a_listing_has_addresses_and_symbols(tmp_path):
    write_files(tmp_path, {"X.asm": LOOP})
    listing = run("Assembler", "X", "--listing", cwd=tmp_path).stdout
    assert "    2  0000000001100100      4  @100" in listing
    assert "    5  END" in listing and "   16  i" in listing


def test_a_disassembly_labels_the_targets_of_jumps(tmp_path):
    run("Assembler", write_files(tmp_path, {"X.asm": LOOP}))
    assert "(L5)\n    @L5\n    0;JMP\n" in run("Assembler", "--disassemble", "X.hack", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [("1110000001000000\n", "no way to write"), ("\n01x1\n", "X.hack:2:3"), ("0" * 17, "17 digits")],
)
def test_bad_machine_code_is_refused(text, message, tmp_path):
    write_files(tmp_path, {"X.hack": text})
    assert message in run("Assembler", "--disassemble", "X.hack", cwd=tmp_path, status=1).stderr
