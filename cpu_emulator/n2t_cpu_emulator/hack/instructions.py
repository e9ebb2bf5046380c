"""What a Hack instruction does."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

from n2t_cpu_emulator.engine.instruction_set import ONWARD, Flow, InstructionSet
from n2t_cpu_emulator.engine.path import A_REGISTER, D_REGISTER, END_OF_PROGRAM, FIRST_FAULT, POINTERS, Path
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.hack import LARGEST_CONSTANT, SIGN_BIT, SP

BAD_WORD, BAD_ADDRESS, BAD_JUMP = range(FIRST_FAULT, FIRST_FAULT + 3)

# A shape is a C-instruction's word, or one of these.
A_INSTRUCTION, PAST_THE_END, NO_INSTRUCTION = range(3)

FIRST_C_INSTRUCTION = 0b111 << 13

A_BIT = 1 << 12
ZX, NX, ZY, NY, F, NO = (1 << bit for bit in range(11, 5, -1))
ALU_BITS = ZX | NX | ZY | NY | F | NO
JUST_X, JUST_Y = ZY | NY, ZX | NX  # two in three computations, so worth a short cut
DEST_A, DEST_D, DEST_M = 1 << 5, 1 << 4, 1 << 3
JUMP_BITS = JMP = 7
# By jump bits: the comparison, and whether zero is its left operand.
JUMPS = {
    1: ("lt", True),
    2: ("eq", False),
    3: ("ge", False),
    4: ("lt", False),
    5: ("ne", False),
    6: ("ge", True),
}


class HackProgram(InstructionSet[int]):
    registers = frozenset((A_REGISTER, D_REGISTER, SP))
    trace_length = 400
    stub_length = 72

    def __init__(self, words: list[int]) -> None:
        self.words = words

    def decode(self, pc: int) -> tuple[int, int]:
        if pc >= len(self.words):
            return PAST_THE_END, 0
        word = self.words[pc]
        if word < SIGN_BIT:
            return A_INSTRUCTION, word
        # SIGN_BIT alone fills the official emulator's unused ROM, and is a no-op wherever it stands.
        return (NO_INSTRUCTION if SIGN_BIT < word < FIRST_C_INSTRUCTION else word), 0

    def is_boundary(self, pc: int) -> bool:
        return self.decode(pc)[0] in (A_INSTRUCTION, PAST_THE_END)

    def is_shared(self, pc: int) -> bool:
        return self._jumps_to[pc] > 2

    @cached_property
    def _jumps_to(self) -> Counter[int]:
        return Counter([word for word, then in pairwise(self.words) if then & JUMP_BITS and then & SIGN_BIT])

    def successors(self, pc: int) -> tuple[int, ...] | None:
        shape, _ = self.decode(pc)
        if shape in (PAST_THE_END, NO_INSTRUCTION):
            return (pc,)
        if not shape & JUMP_BITS:
            return (pc + 1,)
        if not pc or (target := self.words[pc - 1]) > LARGEST_CONSTANT:
            return None
        return (target,) if shape & JUMP_BITS == JMP else (target, pc + 1)

    def lower(self, path: Path, shape: int, pc: Value, operand: Value) -> Flow:
        if shape == A_INSTRUCTION:
            path.set_cell(A_REGISTER, operand)
            return ONWARD
        if shape in (PAST_THE_END, NO_INSTRUCTION):
            path.trap_if(TRUE, END_OF_PROGRAM if shape == PAST_THE_END else BAD_WORD)
        a = y = address = path.cell(A_REGISTER)
        reads_m = shape & A_BIT and not shape & ZY
        if reads_m or shape & DEST_M:
            address = path.checked(a, POINTERS, BAD_ADDRESS)
        if reads_m:
            y = path.read(address)
        x = FALSE if shape & ZX else path.cell(D_REGISTER)
        comp = shape & ALU_BITS
        out = (
            y if comp == JUST_Y else x if comp == JUST_X else _alu(path, comp, x, FALSE if shape & ZY else y)
        )
        flow = ONWARD
        if jump := shape & JUMP_BITS:
            condition = TRUE
            if jump != JMP:
                op, zero_first = JUMPS[jump]
                condition = path.compare(op, FALSE, out) if zero_first else path.compare(op, out, FALSE)
            if a[0] or a[1] > LARGEST_CONSTANT:
                path.trap_if(path.bitwise("and", condition, path.compare("lt", a, FALSE)), BAD_JUMP)
            flow = Flow(condition, a)
        if shape & DEST_M:
            path.store(address, out)
        if shape & DEST_D:
            path.set_cell(D_REGISTER, out)
        if shape & DEST_A:
            path.set_cell(A_REGISTER, out)
        return flow


def _alu(path: Path, bits: int, x: Value, y: Value) -> Value:
    """The ALU chip after its zx and zy, for all 64 settings, in the terms that fold best."""
    nx, ny, no = bool(bits & NX), bool(bits & NY), bool(bits & NO)
    if bits & F:
        # !v is -v - 1, so the sum is x and y, each added or taken away, and a constant.
        number = nx + ny - 1 if no else -nx - ny
        if nx == no:
            return plus(path.add(x, y) if ny == no else path.sub(x, y), number)
        return plus(path.sub(y, x) if ny == no else path.sub(FALSE, path.add(x, y)), number)
    # De Morgan: !(x & y) is !x | !y.
    x, y = path.invert(x) if nx != no else x, path.invert(y) if ny != no else y
    return path.bitwise("or" if no else "and", x, y)
