"""Translated code, with the checks that keep one entry's slip from ruining the machine for the next."""

from n2t_cpu_emulator.engine.instruction_set import Flow
from n2t_cpu_emulator.engine.path import A_REGISTER, POINTERS, Ladder, Path
from n2t_cpu_emulator.hack.emulator import UNUSED_ROM
from n2t_cpu_emulator.hack.instructions import A_BIT, BAD_ADDRESS, BAD_JUMP, DEST_M, HackProgram
from n2t_cpu_emulator.vm.instructions import FROM_THE_HEAP_UP
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.hack import HEAP, SIGN_BIT, SP, STACK, THAT, THIS

STOP, STACK_OVERFLOW, NULL_OBJECT = range(BAD_JUMP + 1, BAD_JUMP + 4)

# Marks in a shape, above the instruction's own bits.
PUSHES, STORES, STORES_IN_OBJECT, USES_FIELD = (1 << bit for bit in range(16, 20))
_CHECKS: dict[int, tuple[Ladder, int]] = {
    PUSHES: (((STACK, HEAP - 1),), STACK_OVERFLOW),
    STORES: (POINTERS[:-1], BAD_ADDRESS),  # all but RAM[0..15]
    STORES_IN_OBJECT: (FROM_THE_HEAP_UP, BAD_ADDRESS),
}

# The translator's two ways to reach far into a segment, by the instruction that computes the address:
# how many instructions before the access the segment's pointer is named.
_FAR_ACCESSES = {
    0b111_0_000010_100_000: 4,  # @THIS D=M @k A=D+A D=M
    0b111_1_010011_100_000: 6,  # @THIS D=D+M @k D=D+A @R13 A=D-M M=D-A
}


class GuardedProgram(HackProgram):
    """The machine stops before a word of unused ROM, which no assembler makes."""

    def __init__(self, words: list[int]) -> None:
        super().__init__(words)
        self.unconfined: set[int] = set()  # the instructions that may store below the heap

    def decode(self, pc: int) -> tuple[int, int]:
        shape, operand = super().decode(pc)
        if not shape & (A_BIT | DEST_M) or not self.words[pc - 1] & SIGN_BIT:
            return shape, operand
        base = self._base(pc)
        if base == THIS:
            shape |= USES_FIELD
        if shape & DEST_M:
            is_confined = base in (THIS, THAT) and pc not in self.unconfined
            shape |= PUSHES if base == SP else STORES_IN_OBJECT if is_confined else STORES
        return shape, operand

    def _base(self, pc: int) -> int | None:
        """The pointer from which this instruction's address was computed."""
        words = self.words
        if distance := _FAR_ACCESSES.get(words[pc - 1]):
            return words[pc - distance]
        return next((words[at] for at in reversed(range(pc)) if not words[at] & SIGN_BIT), None)

    def lower(self, path: Path, shape: int, pc: Value, operand: Value) -> Flow:
        if shape == UNUSED_ROM:
            path.trap_if(TRUE, STOP)
        if shape & USES_FIELD:
            path.trap_if(path.compare("eq", path.cell(THIS), FALSE), NULL_OBJECT)
        if check := _CHECKS.get(shape & (PUSHES | STORES | STORES_IN_OBJECT)):
            path.checked(path.cell(A_REGISTER), *check)
        return super().lower(path, shape, pc, operand)

    def write(self, origin: int, code: list[int]) -> set[int]:
        """Gives the addresses whose meaning has changed."""
        words = self.words
        written = [pc for pc, word in enumerate(code, origin) if words[pc] != word]
        words[origin : origin + len(code)] = code
        changed = set(written)
        for pc in written:  # an instruction is decoded in the light of those before it
            for distance in _FAR_ACCESSES.values():
                if pc + distance < len(words) and words[pc + distance - 1] in _FAR_ACCESSES:
                    changed.add(pc + distance)
            while (pc := pc + 1) < len(words) and words[pc] > UNUSED_ROM and pc not in changed:
                changed.add(pc)
        return changed

    def set_unconfined(self, addresses: set[int]) -> set[int]:
        """Gives the addresses whose meaning has changed."""
        changed, self.unconfined = self.unconfined ^ addresses, addresses
        return changed

    def recount_jumps(self) -> None:
        vars(self).pop("_jumps_to", None)
