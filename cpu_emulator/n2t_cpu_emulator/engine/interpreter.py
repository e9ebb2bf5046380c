"""Steps as machine code, for what is too cold to repay a trace. They also gather the profile."""

from collections.abc import Hashable, Iterable
from typing import Any

from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.profile import Profile
from n2t_cpu_emulator.engine.steps import lowered_step
from n2t_cpu_emulator.engine.wasm_steps import StepFunction, Tables, gate
from n2t_shared.codegen.ir import REASON
from n2t_shared.codegen.native import NativeCode
from n2t_shared.codegen.wasm_words import FIRST_BYTE

PAGE = 512  # instructions that are decoded together
TABLE_CELLS = 2 * REASON
WAIVED = 1 << 31


class Interpreter:
    def __init__(self, program: InstructionSet[Any], hot: int, tolerated_failures: int) -> None:
        self.program = program
        first_cell = program.cell_count + program.cell_count % 2
        cells = range(first_cell, first_cell + TABLE_CELLS * len(Tables._fields), TABLE_CELLS)
        self.code = NativeCode(cells.stop, program.registers)
        self.memory = self.code.memory[: program.cell_count]
        self.tables = Tables(*(FIRST_BYTE + 2 * cell for cell in cells))
        views = (self.code.memory[cell : cell + TABLE_CELLS].cast("B").cast("I") for cell in cells)
        self.steps, self.operands, visits, jumps, self.heats, self.failures = views
        self.profile = Profile(visits, jumps)
        self.places: dict[Hashable, int] = {}  # by shape
        self.code.add(
            self.code.compile_text({0: gate(self.code.target, self.tables, hot, tolerated_failures)})
        )

    def decode(self, pcs: Iterable[int]) -> None:
        """Prepare the pages that these are in, and compile the shapes that are new."""
        steps, operands, places, decode = self.steps, self.operands, self.places, self.program.decode
        pages = (range(page * PAGE, (page + 1) * PAGE) for page in {pc // PAGE for pc in pcs})
        decoded = {pc: decode(pc) for page in pages for pc in page if not steps[pc]}
        if new := list({shape for shape, _ in decoded.values()} - places.keys()):
            slot = next(self.code.free_slots)
            routines = [lowered_step(self.program, shape) for shape in new]
            function = StepFunction(routines, self.code.target, self.tables, slot)
            self.code.add(self.code.compile_text({slot: function.text()}))
            places.update((shape, place) for place, shape in enumerate(new, function.first_place))
        for pc, (shape, operand) in decoded.items():
            steps[pc], operands[pc] = places[shape], operand

    def forget(self, pcs: set[int]) -> None:
        for pc in pcs:
            self.steps[pc] = self.heats[pc] = self.profile.visits[pc] = self.profile.jumps[pc] = 0

    def waive(self, reason: int) -> None:
        """From now on, a Bail for this reason goes on with the newest trace at its pc."""
        self.failures[reason] = WAIVED
