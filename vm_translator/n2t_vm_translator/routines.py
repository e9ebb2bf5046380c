"""The code that the plain translation shares among all calls, returns and comparisons."""

from typing import NamedTuple

from n2t_shared.hack import FRAME_SIZE

PUSH_D = "@SP M=M+1 A=M-1 M=D"
POP_D = "@SP AM=M-1 D=M"

_SAVE = " ".join(f"@{pointer} D=M @SP AM=M+1 M=D" for pointer in ("LCL", "ARG", "THIS", "THAT"))
_RESTORE = " ".join(f"@LCL AM=M-1 D=M @{pointer} M=D" for pointer in ("THAT", "THIS", "ARG"))


class Routine(NamedTuple):
    purpose: str  # for the comment above it
    code: str
    skipped: int = 0  # words that a usual run jumps over

    @property
    def cycles(self) -> int:
        return words_in(self.code) - self.skipped


def words_in(code: str) -> int:
    return sum(word[0] != "(" for word in code.split())


def _comparison(name: str, jump: str, if_only_x_is_negative: str, if_only_y_is_negative: str) -> str:
    """Subtracting is safe only when the signs agree; otherwise they decide."""
    return f"""
        @R14 M=D {POP_D} @${name}.negative D;JLT
        @R13 D=M @${name}.{if_only_y_is_negative} D;JLT
        (${name}.alike) @SP A=M D=M-D @${name}.true D;{jump}
        (${name}.false) D=0 @R14 A=M 0;JMP
        (${name}.negative) @R13 D=M @${name}.alike D;JLT @${name}.{if_only_x_is_negative} 0;JMP
        (${name}.true) D=-1 @R14 A=M 0;JMP"""


_COMPARES = "pops x, and leaves x {} R13 in D; comes back to the address in D"
_OTHER_WAYS = 10  # words for a negative x, and for the other answer

ROUTINES = {
    "$call": Routine(
        "completes the frame, and enters the function at R14, which has D arguments",
        f"""@SP D=M-D @R13 M=D {_SAVE}
        @SP MD=M+1 @LCL M=D @R13 D=M @ARG M=D
        @R14 A=M 0;JMP""",
    ),
    "$return": Routine(
        "returns D to the caller, and restores its frame",
        f"""@R13 M=D @LCL D=M @{FRAME_SIZE} A=D-A D=M @R14 M=D
        @R13 D=M @ARG A=M M=D D=A+1 @SP M=D
        {_RESTORE} @LCL A=M-1 D=M @LCL M=D
        @R14 A=M 0;JMP""",
    ),
    "$gt": Routine(_COMPARES.format(">"), _comparison("gt", "JGT", "false", "true"), _OTHER_WAYS),
    "$lt": Routine(_COMPARES.format("<"), _comparison("lt", "JLT", "true", "false"), _OTHER_WAYS),
}


def call_routine(function: str, argument_count: int) -> Routine:
    """What all calls of one function have in common."""
    return Routine(
        f"calls {function}, which comes back to the address in D",
        f"@SP A=M M=D @{function} D=A @R14 M=D @{argument_count} D=A @$call 0;JMP",
    )
