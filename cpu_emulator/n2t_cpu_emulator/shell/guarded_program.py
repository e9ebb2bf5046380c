"""Translated code, with the checks that keep one entry's slip from ruining the machine for the next."""

from n2t_cpu_emulator.engine.instruction_set import Flow
from n2t_cpu_emulator.engine.path import A_REGISTER, POINTERS, Ladder, Path
from n2t_cpu_emulator.hack.emulator import UNUSED_ROM
from n2t_cpu_emulator.hack.instructions import A_BIT, BAD_ADDRESS, BAD_JUMP, DEST_M, HackProgram
from n2t_shared.codegen.ir import TRUE, Value
from n2t_shared.hack import HEAP, SIGN_BIT, SP, STACK, THIS

STOP, STACK_OVERFLOW = BAD_JUMP + 1, BAD_JUMP + 2

# Marks in a shape, above the instruction's own bits.
PUSHES, USES_OBJECT = 1 << 16, 1 << 17
_CHECKS: dict[int, tuple[Ladder, int]] = {
    PUSHES: (((STACK, HEAP - 1),), STACK_OVERFLOW),
    USES_OBJECT: (POINTERS[:-1], BAD_ADDRESS),  # all but RAM[0..15], where a null pointer leads
}


class GuardedProgram(HackProgram):
    """The machine stops before a word of unused ROM, which no assembler makes."""

    def decode(self, pc: int) -> tuple[int, int]:
        shape, operand = super().decode(pc)
        if not shape & (A_BIT | DEST_M) or not self.words[pc - 1] & SIGN_BIT:
            return shape, operand
        # A was computed, starting from what the last A-instruction named.
        base = next((self.words[at] for at in reversed(range(pc)) if not self.words[at] & SIGN_BIT), None)
        if shape & DEST_M:
            return shape | (PUSHES if base == SP else USES_OBJECT), operand
        return (shape | USES_OBJECT if base == THIS else shape), operand

    def lower(self, path: Path, shape: int, pc: Value, operand: Value) -> Flow:
        if shape == UNUSED_ROM:
            path.trap_if(TRUE, STOP)
        if check := _CHECKS.get(shape & (PUSHES | USES_OBJECT)):
            path.checked(path.cell(A_REGISTER), *check)
        return super().lower(path, shape, pc, operand)

    def write(self, origin: int, code: list[int]) -> set[int]:
        """Gives the addresses whose meaning has changed."""
        words = self.words
        changed = {pc for pc, word in enumerate(code, origin) if words[pc] != word}
        words[origin : origin + len(code)] = code
        for pc in list(changed):  # an instruction is decoded in the light of those before it
            while (pc := pc + 1) < len(words) and words[pc] > UNUSED_ROM and pc not in changed:
                changed.add(pc)
        return changed

    def recount_jumps(self) -> None:
        vars(self).pop("_jumps_to", None)
