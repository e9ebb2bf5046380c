"""The virtual machine, as scripts and plain runs see it."""

import os
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from n2t_cpu_emulator.emulator import Emulator, index_in
from n2t_cpu_emulator.vm.instructions import VMProgram
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS, Layout
from n2t_shared.diagnostics import Diagnostic, InputError, SourceError
from n2t_shared.files import require_file
from n2t_shared.hack import KBD, SP, STACK, TEMP, TEMP_SIZE
from n2t_shared.simulation.simulator import Variable, Word
from n2t_shared.source import Span, stem_of
from n2t_shared.vm.linker import BOOT, MAIN, TESTED_CLASSES, link

if TYPE_CHECKING:
    from n2t_cpu_emulator.vm.call_stack import Call
    from n2t_shared.batch.grading import Grading

NOMINAL_VM_RATE = 650_000  # VM commands a second in a plain run; the OS's Sys.wait is tuned to it


class VMEmulator(Emulator):
    name = "VMEmulator"
    unit = "step"
    step_command = "vmstep"
    nominal_rate = NOMINAL_VM_RATE
    named_cells = MappingProxyType({"sp": SP, **SEGMENT_POINTERS})
    default_bound = 20_000_000_000
    layout: Layout

    @classmethod
    def default_program(cls, stems: Sequence[str]) -> str:
        paths = [stem.removesuffix("VME") + ".vm" for stem in stems]
        alone = (path for path in paths if os.path.isfile(path) and stem_of(path) not in ("Main", "Sys"))
        return next(alone, os.path.dirname(stems[0]) or os.curdir)

    def solution(self, path: str, grading: Grading) -> str:
        from n2t_cpu_emulator.vm.grading import solution

        return solution(path, self.context.script or "", self.context.builtin, grading)

    def _under_test(self) -> str | None:
        return TESTED_CLASSES.get(stem_of(self.context.script or ""))

    def load(self, path: str, span: Span | None) -> None:
        report, builtin, script = self.context.report, self.context.builtin, self.context.script
        under_test = [name] if (name := self._under_test()) else []
        if not os.path.isdir(path):
            require_file(path, span)
        program = link(path, report, builtin=builtin, under_test=under_test)
        layout = self.layout = Layout(program)
        self.start(VMProgram(layout))
        self.engine.pc = layout.entry
        self.engine.memory[SP] = STACK
        if script is None and program.boots:  # what the bootstrap does; a script sets up its own frame
            from n2t_cpu_emulator.vm.call_stack import lay_first_frame

            lay_first_frame(self.engine.memory, layout.end)
        elif script is None and os.path.isdir(path) and layout.scopes and layout.scopes[0].function.name:
            raise SourceError(f"{path} has no {MAIN} or {BOOT} to start at")

    def variable(self, name: Word) -> Variable:
        if name.text == "currentFunction":
            return Variable(self._current_function)
        if name.text == "line":
            return Variable(self._line, lambda pc: self.jump_to(min(pc, self.layout.end)))
        if (index := index_in(name, "temp", TEMP_SIZE)) is not None:
            return self.cell_variable(lambda: TEMP + index)
        for segment in SEGMENT_POINTERS:
            if (offset := index_in(name, segment, KBD + 1)) is not None:
                return self._segment_variable(name, SEGMENT_POINTERS[segment], offset)
        segments = [f"{segment}[i]" for segment in (*SEGMENT_POINTERS, "temp")]
        return self.common_variable(name, (*segments, "currentFunction", "line"))

    def _segment_variable(self, name: Word, pointer: int, index: int) -> Variable:
        def address() -> int:
            if (found := self.engine.memory[pointer] + index) > KBD:
                raise SourceError(f"{name.text} is at address {found}, outside RAM", name.span)
            return found

        return self.cell_variable(address)

    def _current_function(self) -> str:
        return self.layout.scope(self.engine.pc).function.name if self.time and self.layout.scopes else ""

    def _line(self) -> str:
        """The function, and how many commands of it that are not labels come before the pc."""
        pc = self.engine.pc
        if not self.layout.scopes:
            return ".0"
        scope = self.layout.scope(pc)
        before = scope.function.commands[: pc - scope.start]
        return f"{self._current_function()}.{sum(command.op != 'label' for command in before)}"

    def place(self) -> Span | None:
        pc = self.engine.pc
        return self.layout.commands[pc].span if pc < self.layout.end else None

    def fault(self, reason: int) -> InputError:
        from n2t_cpu_emulator.vm.faults import explain_trap

        return InputError([explain_trap(reason, self.layout, self.engine.memory, self.engine.pc)])

    def sys_error(self) -> Diagnostic | None:
        from n2t_cpu_emulator.vm.faults import explain_sys_error

        return explain_sys_error(self._calls(), self.engine.memory)

    def may_be_stuck(self) -> bool:
        from n2t_cpu_emulator.vm.call_stack import is_ending

        return not is_ending(self._calls())

    def stuck_loop(self, period: int) -> Diagnostic | None:
        from n2t_cpu_emulator.vm.stuck_loop import stuck_loop

        return stuck_loop(self.engine, period, self.layout.place, self._calls())

    def _calls(self) -> list[Call]:
        from n2t_cpu_emulator.vm.call_stack import calls_in_progress

        return [*calls_in_progress(self.layout, self.engine.memory, self.engine.pc)]
