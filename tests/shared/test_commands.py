"""What holds for every command."""

import signal
import subprocess
import sys
import time

import pytest

from n2t_shared import VERSION
from n2t_shared.files import wildcard_matches
from support.tools import COMMANDS, environment, posix_only, run, write_files


def shell(command, cwd):
    return subprocess.run(command, shell=True, cwd=cwd, env=environment(), capture_output=True, text=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_gives_help_and_its_version_and_refuses_wrong_usage(command):
    assert run(command, "--help").stdout.startswith(f"usage: {command}")
    assert run(command, "--version").stdout == f"{command} {VERSION}\n"
    assert "usage:" in run(command, "--no-such-option", status=2).stderr


@pytest.mark.parametrize(
    "data",
    [
        pytest.param("\ufeff@5\r\nD=A".encode(), id="BOM and CRLF"),
        pytest.param("@5\rD=A\r".encode("utf-16"), id="UTF-16 and CR"),
        pytest.param("@5 // 表を読む能\nD=A\n".encode("shift_jis"), id="Shift_JIS comment"),
        pytest.param("\u3000@5\u3000// 表\n\tD\xa0=\tA".encode(), id="wide spaces"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(data, tmp_path):
    write_files(tmp_path, {"週 1/é.v2.asm": data})
    run("Assembler", "週 1/", cwd=tmp_path)
    assert (tmp_path / "週 1/é.v2.hack").read_text() == "0000000000000101\n1110110000010000\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("@5\n".encode("utf-16-le"), "UTF-16"),
        ("\u3000D=A".encode("shift_jis"), "not UTF-8"),
        (b"{\\rtf1 @5}", "RTF"),
    ],
)
def test_a_file_that_cannot_be_read_has_its_cause_named(data, cause, tmp_path):
    assert cause in run("Assembler", write_files(tmp_path, {"X.asm": data}), status=1).stderr


def test_a_users_text_cannot_drive_the_terminal(tmp_path):
    errors = run("Assembler", write_files(tmp_path, {"X.asm": "D=\x1b[2J\x07"}), status=1).stderr
    assert "\x1b" not in errors and "\\x1b[2J" in errors


@posix_only
def test_a_closed_pipe_ends_quietly(tmp_path):
    result = shell("Assembler X.asm --listing | head -1", write_files(tmp_path, {"X.asm": "@1\n" * 20000}))
    assert (result.stderr, len(result.stdout.splitlines())) == ("", 1)


@posix_only
def test_a_write_that_fails_leaves_no_partial_file(tmp_path):
    result = shell(
        "ulimit -f 8; PYTHONDONTWRITEBYTECODE=1 Assembler X.asm",
        write_files(tmp_path, {"X.asm": "@1\n" * 20000}),
    )
    assert result.returncode == 1 and "cannot write X.hack" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["X.asm"]


@posix_only
def test_ctrl_c_ends_a_run_cleanly(tmp_path):
    write_files(tmp_path, {"X.asm": "(L)\n@0\nM=M+1\n@L\n0;JMP\n@L\n(L2)\n@unused\n0;JMP"})
    command = ["CPUEmulator", "X.asm", "--cycles", "9000G"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE, text=True
    ) as process:
        assert "warning" in process.stderr.readline()  # so it has started
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    errors = run("Assembler", write_files(tmp_path, {"X.asm": "\n" * ((16 << 20) + 1)}), status=1).stderr
    assert "larger than 16 MB" in errors


def test_a_flood_of_errors_is_cut_short(tmp_path):
    errors = run("VMTranslator", write_files(tmp_path, {"X.vm": "psuh\n" * 1_000_000}), status=1).stderr
    assert errors.count("error:") == 100 and errors.endswith("mend these first\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_machine_code_runs_under_a_memory_cap(tmp_path):
    write_files(tmp_path, {"X.asm": "(L)\n@0\nM=M+1\n@L\n0;JMP"})
    result = shell("ulimit -v 600000; CPUEmulator X.asm --cycles 400000004 --print 'RAM[0]'", tmp_path)
    assert result.stdout == f"RAM[0]={100_000_001 % 65536 - 65536}\n"


@pytest.mark.parametrize(("loaded", "value"), [("X.asm", 1), ("Other.asm", 2), ("X.hack", 3)])
def test_a_script_gets_what_it_loads_and_leaves_no_temporary_file(loaded, value, tmp_path):
    script = f"load {loaded}, output-list A%D0.1.0; ticktock, output;"
    programs = {"X.asm": "@1", "Other.asm": "@2", "X.hack": f"{3:016b}"}
    write_files(tmp_path, {**programs, "X.tst": script, "X.cmp": f"|A|\n|{value}|"})
    (temporary := tmp_path / "temporary").mkdir()
    result = run("CPUEmulator", "X.tst", cwd=tmp_path, env={"TMPDIR": str(temporary)})
    assert "ended successfully" in result.stdout
    assert not list(temporary.iterdir())


def test_the_end_mark_of_a_joined_file_is_no_code(tmp_path):
    write_files(tmp_path, {"P.asm": "@5\r\n\x1a", "P.vm": "push constant 5\r\n\x1a"})
    run("Assembler", "P.asm", cwd=tmp_path)
    assert (tmp_path / "P.hack").read_text().split() == ["0000000000000101"]
    assert run("VMEmulator", "P.vm", "--print", "RAM[256]", cwd=tmp_path).stdout == "RAM[256]=5\n"


def test_a_name_without_its_extension_suggests_the_tools_input(tmp_path):
    write_files(tmp_path, {"Main.jack": "class Main { }", "Main.vm": ""})
    assert "'Main.jack'" in run("JackCompiler", "Main", cwd=tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("*.asm", ["A.asm", "B[1].asm"]), ("B[1].as?", ["B[1].asm"]), ("*.vm", ["*.vm"]), ("C.asm", ["C.asm"])],
)
def test_wildcards_are_expanded_for_windows_as_a_shell_would(pattern, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, dict.fromkeys(["B[1].asm", "A.asm", ".hidden.asm"], "")))
    assert wildcard_matches(pattern) == expected


def test_another_stages_messages_arrive_whole_in_any_encoding(tmp_path):
    write_files(tmp_path, {"X.asm": "D=é"})
    env = environment(PYTHONIOENCODING="cp1252")
    result = subprocess.run(["CPUEmulator", "X.asm"], cwd=tmp_path, env=env, capture_output=True)
    assert "D=é".encode("cp1252") in result.stderr


@pytest.mark.parametrize("tool", COMMANDS)
def test_a_usage_error_spells_out_control_characters(tool):
    messages = run(tool, "a", "b", "--\x1b[2J", status=2).stderr
    assert "\\x1b[2J" in messages and "\x1b" not in messages
