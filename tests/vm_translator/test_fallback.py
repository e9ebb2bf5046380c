"""Programs that cannot be optimised get the plain translation, and a warning."""

import pytest

from vm_translator.translating import (
    RESULT,
    compiled,
    run_rom,
    translated,
)

SHOW = "push constant 8000\npop pointer 1\npop that 0\nlabel END\ngoto END\n"


@pytest.mark.parametrize(
    ("code", "result", "reason"),
    [
        pytest.param(
            "function Sys.init 1\nlabel MORE\npush constant 7\n"
            "push local 0\npush constant 1\nadd\npop local 0\n"
            f"push local 0\npush constant 3\nlt\nif-goto MORE\nadd\nadd\n{SHOW}",
            21,
            "depth of the stack",
            id="a loop that pushes",
        ),
        pytest.param(
            f"function Sys.init 1\npush constant 4\npop local 0\n{SHOW}",
            4,
            "empty stack",
            id="popping a local",
        ),
        pytest.param(
            f"function Sys.init 0\npush constant 4\npush local 0\n{SHOW}",
            4,
            "beyond its locals",
            id="local 0 of none",
        ),
        pytest.param(
            f"function Sys.init 0\ncall Sys.f 0\n{SHOW}function Sys.f 0\npush argument 1\nreturn\n",
            261,
            "more arguments",
            id="reading the frame",
        ),
        pytest.param(
            f"function Sys.init 0\ncall Sys.g 0\ncall Sys.f 0\n{SHOW}"
            "function Sys.f 0\npush constant 4\nfunction Sys.g 0\npush constant 5\nreturn\n",
            5,
            "runs on",
            id="no return",
        ),
        pytest.param(
            f"function Sys.init 2\npush constant 0\npop pointer 1\npush that 0\n{SHOW}",
            263,
            "RAM[0]",
            id="reading SP",
        ),
        pytest.param(
            "function Sys.init 0\npush constant 1\npop static 0\npush constant 16\npop pointer 1\n"
            f"push constant 2\npop that 0\npush static 0\n{SHOW}",
            2,
            "RAM[16]",
            id="a static through a pointer",
        ),
    ],
)
def test_a_program_that_needs_the_standard_mapping_gets_it(tmp_path, code, result, reason):
    translation = translated(compiled(tmp_path, {"Sys": code}), "-O")

    assert run_rom(translation.rom).ram[RESULT] == result
    assert [reason in warning for warning in translation.warnings] == [True]


def test_a_missing_argument_in_a_call_that_is_never_made_does_not_matter(tmp_path):
    code = (
        "function Sys.init 0\npush constant 0\nif-goto NEVER\npush constant 3\ncall Sys.f 1\n"
        f"{SHOW}label NEVER\ncall Sys.f 0\npop temp 0\ngoto END\nfunction Sys.f 0\npush argument 0\nreturn\n"
    )

    translation = translated(compiled(tmp_path, {"Sys": code}), "-O")

    assert run_rom(translation.rom).ram[RESULT] == 3
    assert not translation.warnings
