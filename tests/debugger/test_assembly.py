"""Machine code, and what the prompt makes of what is typed."""

import pytest

from debugger.book_translator import RECURSION, translated
from debugger.sessions import call, debug
from support.tools import run, write_files

SUM = """\
// Adds 1 to R0.
    @i
    M=0
(LOOP)
    @i
    MD=M+1
    @sum
    M=D+M
    @R0
    D=M-D
    @LOOP
    D;JGT
(END)
    @END
    0;JMP
"""


@pytest.fixture
def total(tmp_path):
    return write_files(tmp_path, {"Sum.asm": SUM}) / "Sum.asm"


@pytest.fixture(scope="module")
def assembled(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("Sum"), {"Sum.asm": SUM})
    run("Assembler", folder, "-g")
    return folder / "Sum.hack"


def test_labels_and_variables_go_by_their_names(total):
    commands = [
        "set R0 = 10",
        "break LOOP if i = 3",
        "continue",
        "next 4",
        "show changed",
        "until END",
        "p sum",
    ]
    answers = debug("CPUEmulator", total, *commands)

    assert answers[2].endswith("LOOP at Sum.asm:5: @i")
    assert answers[4].split() == ["Changed", "RAM", "i", "3", "→", "4", "sum", "6", "→", "10"]
    assert answers[6] == "sum = 55"


def test_print_works_out_an_expression_in_the_form_asked_for(total):
    asked = {
        "p 2 + 3 * 4 - (1 - 2)": "15",
        "p R0 < 0 & R0 >= -2": "true",
        "p/x R0": "0xFFFE",
        "p/u R0": "65534",
        "p/b ~R0 | 0x10": "0b0000000000010001",
        "p/c 'a' + %B1": "98 'b'",
        "p RAM[&sum - 17]": "-2",
        "p END": "10",
        "p ROM[LOOP]": "16",
    }
    answers = debug("CPUEmulator", total, *asked, options=["--set", "RAM[0]=-2"])

    assert [answer.rpartition(" = ")[2] for answer in answers] == list(asked.values())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("contnue", "did you mean 'continue'?"),
        ("print summ", "did you mean 'sum'?"),
        ("print", "'print' needs more"),
        ("print 1 +", "missing at the end"),
        ("print (1", "a ')' is missing"),
        ("print RAM[30000]", "no RAM at address 30000"),
        ("print 70000", "does not fit"),
        ("print/z 1", "not a way to print"),
        ("print " + "(" * 500, "too long"),
        ("print " + "-" * 150 + "x", "nothing called 'x'"),
        ("print \x1b[2J", "\\x1b"),
        ("set LOOP = 1", "can be read, but not set"),
        ("set time = 1", "can be read, but not set"),
        ("break 99", "no code on line 99"),
        ("break Other.asm:1", "no file Other.asm"),
        ("break LOP", "did you mean 'LOOP'?"),
        ("break *99", "no instruction at 99"),
        ("break if", "missing at the end"),
        ("break if time > 5", "not a 16-bit word"),
        ("watch RAM[5..1]", "not a range"),
        ("delete 4", "no breakpoint 4"),
        ("step 0", "at least 1"),
        ("finish", "no functions"),
        ("key nokey", "is not a key"),
        ("level jack", "no level 'jack'"),
        ("tick", "is for chips"),
        ("up", "nothing so far up"),
        ("screen x.txt", "does not end in .png"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_wrong_command_is_explained_and_the_session_goes_on(assembled, command, message):
    answers = debug("CPUEmulator", assembled, command, "print 1", status=1)

    assert message in answers[0]
    assert answers[1] == "1 = 1"


def test_machine_code_with_no_map_is_disassembled(total):
    run("Assembler", total)
    transcript = call("CPUEmulator", total.with_suffix(".hack"), "--debug", typed="step 3\nlist")

    assert "this is a disassembly" in transcript
    assert ">    5      MD=M+1" in transcript


def test_next_and_finish_follow_the_calls_of_any_standard_translation(tmp_path):
    path = translated(tmp_path, RECURSION)
    commands = ["until Main.sum if RAM[RAM[2]] = 3", "finish", "p RAM[SP - 1]"]
    answers = debug(
        "CPUEmulator", path, *commands, "goto start", "until Main.sum", "rs", "next", "p RAM[SP-1]"
    )

    assert answers[2] == "RAM[SP - 1] = 6"
    assert answers[7] == "RAM[SP-1] = 15"


def test_an_ordinary_run_imports_nothing_of_the_debugger(total):
    imports = run("CPUEmulator", total, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "n2t_cpu_emulator.engine" in imports
    assert not any(name in imports for name in (".debug", "rich", "prompt_toolkit"))


def test_piped_commands_may_begin_with_a_byte_order_mark(tmp_path):
    path = write_files(tmp_path, {"Five.asm": "@5\nD=A\n"}) / "Five.asm"

    assert debug("CPUEmulator", path, "\ufeffstep 2", "print D")[1] == "D = 5"
