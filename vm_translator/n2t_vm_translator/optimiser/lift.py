"""Turns stack code into IR, by running each block on a stack of expressions."""

from collections.abc import Container
from itertools import count
from typing import NamedTuple

from n2t_shared.diagnostics import Diagnostic
from n2t_shared.hack import ARG, FRAME_SIZE, LCL, SP, STACK, STATIC, THAT, THIS
from n2t_shared.source import Span
from n2t_shared.vm.commands import UNARY, Command, Program
from n2t_shared.vm.linker import BOOT, calls
from n2t_vm_translator import plain
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.algebra import binary, unary
from n2t_vm_translator.optimiser.analysis.addresses import Place
from n2t_vm_translator.optimiser.analysis.delays import find_delays
from n2t_vm_translator.optimiser.analysis.sizes import block_size
from n2t_vm_translator.optimiser.ir import Expression, Op, UnaryOp
from n2t_vm_translator.supplied import DELAY, DIVIDE, MULTIPLY, is_supplied

POINTERS = ("this", "that")
TIMED = " timed"  # ends the name of a function's copy that takes as long as its plain translation
SHORTEST_PAUSE = 4  # cycles
CYCLES_PER_WORD = 0.5  # that optimised code takes, for each estimated word of a block as it is lifted


class NeedsStandardMapping(Exception):
    """The program depends on how the book lays out the stack."""

    def __init__(self, reason: str, span: Span | None = None) -> None:
        self.diagnostic = Diagnostic(reason, span)


class Lifted(NamedTuple):
    procedures: ir.Procedures
    arithmetic: frozenset[str]  # MULTIPLY and DIVIDE, where they are known to do just that
    static_count: int
    shown_stack_end: int  # SP, if it ends as the course's tests do, for a script to look at low RAM; else 0
    doubts: dict[Place, str]  # why it depends on the standard mapping, if it gets there


def lift(program: Program) -> Lifted:
    lifter = _ProgramLifter(program)
    span = program.functions[BOOT].commands[0].span
    start = ir.Block([ir.Call(None, BOOT, (), span)], ir.Halt(span))
    procedures = {ir.START: ir.Procedure(ir.START, (), {ir.ENTRY: start}, count(1))}
    procedures |= {name: _FunctionLifter(lifter, name).lift() for name in lifter.file_names}
    delays = find_delays(procedures)
    lifter.endless = delays.endless
    procedures |= {name: _FunctionLifter(lifter, name, timed).lift() for name, timed in delays.blocks.items()}
    for name in lifter.timed:  # the list grows
        every_block = range(len(program.functions[name].commands))
        procedures[name + TIMED] = _FunctionLifter(lifter, name, every_block).lift(name + TIMED)
    return Lifted(procedures, lifter.arithmetic, len(lifter.statics), lifter.shown_stack_end, lifter.doubts)


class _ProgramLifter:
    def __init__(self, program: Program) -> None:
        self.source = program
        self.file_names = {
            function.name: file.name
            for file in program.files
            for function in file.functions
            if function.name in program.reachable
        }
        functions = [program.functions[name] for name in self.file_names]
        self.last = functions[-1]  # in the plain translation, a halt follows it
        self.arithmetic = frozenset(
            name for name in (MULTIPLY, DIVIDE) if name in program.reachable and is_supplied(name, program)
        )
        self.boot_is_called = any(call.name == BOOT for call in calls(functions))
        self.statics: dict[tuple[str, int], str] = {}  # at the addresses of the plain translation
        self.arities: dict[str, int] = {}
        for function, file_name in zip(functions, self.file_names.values(), strict=True):
            self.arities[function.name] = 0
            for op, segment, index, _ in function.commands:
                if op in ("push", "pop") and segment == "static":
                    self.statics.setdefault((file_name, index), f"@{STATIC + len(self.statics)}")
                elif op in ("push", "pop") and segment == "argument":
                    self.arities[function.name] = max(self.arities[function.name], index + 1)
        if self.arities[BOOT]:
            raise NeedsStandardMapping(f"{BOOT} uses arguments", program.functions[BOOT].commands[0].span)
        self.shown_stack_end = 0
        self.doubts: dict[Place, str] = {}
        self.endless: set[str] = set()
        self.timed: list[str] = []  # the functions that a delay calls


class _FunctionLifter:
    """Entry n of the stack mentions only the stack variables from n up, so they can be set in order."""

    def __init__(self, program: _ProgramLifter, name: str, timed: Container[int] = ()) -> None:
        """The `timed` blocks are to take as long as they do in the plain translation."""
        self.program = program
        self.function = function = program.source.functions[name]
        self.file_name = program.file_names[name]
        self.timed = timed
        self.is_timed = False  # the block at hand
        self.last = 0  # the command at hand
        commands = function.commands
        self.labels = {command.name: index for index, command in enumerate(commands) if command.op == "label"}
        parameters = tuple(f"argument{index}" for index in range(program.arities[function.name]))
        self.procedure = ir.Procedure(function.name, parameters, {}, count(len(commands) + 1))
        self.depths = {ir.ENTRY: 0}  # of the stack, by block; a block is numbered as its first command
        self.waiting = [ir.ENTRY]
        self.stack: list[Expression] = []
        self.statements: list[ir.Statement] = []
        self.span = commands[0].span

    def lift(self, name: str | None = None) -> ir.Procedure:
        blocks = {}
        cycles = plain.cycles(self.function, self.program.source) if self.timed else []
        while self.waiting:
            first = self.waiting.pop()
            self.stack = [f"stack{depth}" for depth in range(self.depths[first])]
            self.statements = []
            self.is_timed = first in self.timed
            blocks[first] = block = ir.Block(self.statements, self._block(first))
            if self.is_timed:
                saved = sum(cycles[first : self.last + 1]) - round(block_size(block) * CYCLES_PER_WORD)
                if saved >= SHORTEST_PAUSE:
                    block.statements.append(ir.Pause(saved, self._first_span(first)))
        return ir.Procedure(
            name or self.function.name, self.procedure.parameters, blocks, self.procedure.numbers
        )

    def _first_span(self, first: int) -> Span:
        """The place of a block's pause. At its last command, a map would show it as the loop's own test."""
        commands = self.function.commands[first : self.last + 1]
        return next((command.span for command in commands if command.op != "label"), self.span)

    def _block(self, first: int) -> ir.Exit:
        commands = self.function.commands
        for index in range(first, len(commands)):
            op, name, _, self.span = command = commands[index]
            self.last = index
            if op == "label" and index > first:
                return ir.Jump(self._leave_for(index), self.span)
            if op == "goto" and self.labels[name] == index - 1:
                break
            if op == "goto":
                return ir.Jump(self._leave_for(self.labels[name]), self.span)
            if op == "if-goto":
                condition = self._pop()
                return ir.Branch(
                    condition, self._leave_for(self.labels[name]), self._leave_for(index + 1), self.span
                )
            if op == "return":
                return ir.Return(self._pop(), self.span)
            if op == "call" and name not in self.program.arities:
                return ir.Halt(self.span)  # the linker has shown that it is never reached
            self._command(command)
        else:
            if self.function is not self.program.last:
                self.program.doubts[ir.Halt, self.span] = (
                    f"{self.function.name} runs on into the next function"
                )
        if self.function.name == BOOT and not self.program.boot_is_called:
            self._show_registers()
        return ir.Halt(self.span)

    def _command(self, command: Command) -> None:
        op, name, number, span = command
        if op == "push":
            self.stack.append(number if name == "constant" else self._place(name, number))
        elif op == "pop":
            value, place = self._pop(), self._place(name, number)
            if isinstance(place, ir.Load):
                self._protect(ir.MEMORY)
                self.statements.append(ir.Store(place.address, value, span))
            else:
                self._protect(place)
                self.statements.append(ir.Assign(place, value, span))
        elif op == "call":
            self._call(name, [self._pop() for _ in range(number)][::-1])
        elif op == "function":
            self.statements += [ir.Assign(f"local{index}", 0, span) for index in range(number)]
        elif op == DELAY:
            self.statements.append(ir.Delay(self._pop(), span))
        elif op in UNARY:
            self._push(unary(UnaryOp[op.upper()], self._pop()))
        elif op != "label":
            right, left = self._pop(), self._pop()
            self._push(binary(Op.LT, right, left) if op == "gt" else binary(Op[op.upper()], left, right))

    def _place(self, segment: str, index: int) -> str | ir.Load:
        if segment in POINTERS:
            return ir.Load(binary(Op.ADD, segment, index))
        if segment == "static":
            return self.program.statics[self.file_name, index]
        if segment == "local" and index >= self.function.local_count:
            raise NeedsStandardMapping(f"{self.function.name} reaches beyond its locals", self.span)
        return POINTERS[index] if segment == "pointer" else f"{segment}{index}"

    def _call(self, callee: str, arguments: list[Expression]) -> None:
        arity = self.program.arities[callee]
        if not (is_complete := len(arguments) >= arity):
            self.program.doubts[ir.Call, self.span] = f"{callee} uses more arguments than it is given"
        arguments = (arguments + [0] * arity)[:arity]
        if self.is_timed and callee not in self.program.endless:
            if callee not in self.program.timed:
                self.program.timed.append(callee)
            callee += TIMED
        elif callee == MULTIPLY and callee in self.program.arithmetic and is_complete:
            self._push_apart(binary(Op.MUL, *arguments))
            return
        self._settle()
        result = f"stack{len(self.stack)}"
        self.statements.append(ir.Call(result, callee, tuple(arguments), self.span))
        self.stack.append(result)

    def _push(self, value: Expression) -> None:
        if len(ir.nodes(value)) > ir.LARGEST_TREE:
            self._push_apart(value)
        else:
            self.stack.append(value)

    def _push_apart(self, value: Expression) -> None:
        variable = self.procedure.new_variable()
        self.statements.append(ir.Assign(variable, value, self.span))
        self.stack.append(variable)

    def _pop(self) -> Expression:
        if not self.stack:
            raise NeedsStandardMapping(f"{self.function.name} takes from an empty stack", self.span)
        return self.stack.pop()

    def _protect(self, variable: str) -> None:
        """What is on the stack was read before this variable changes."""
        if any(variable in ir.variables(entry) for entry in self.stack):
            self._settle()

    def _settle(self) -> None:
        for depth, entry in enumerate(self.stack):
            if entry != (variable := f"stack{depth}"):
                self.statements.append(ir.Assign(variable, entry, self.span))
                self.stack[depth] = variable

    def _leave_for(self, label: int) -> int:
        self._settle()
        if label not in self.depths:
            self.depths[label] = len(self.stack)
            self.waiting.append(label)
        elif self.depths[label] != len(self.stack):
            reason = f"the depth of the stack in {self.function.name} depends on the path taken"
            raise NeedsStandardMapping(reason, self.span)
        return label

    def _show_registers(self) -> None:
        """Leave the pointers and the stack as the standard mapping would."""
        self._settle()
        base = STACK + FRAME_SIZE
        frame = [*(f"local{index}" for index in range(self.function.local_count)), *self.stack]
        words: dict[int, Expression] = {
            SP: base + len(frame),
            LCL: base,
            ARG: STACK,
            THIS: "this",
            THAT: "that",
        }
        self.program.shown_stack_end = max(self.program.shown_stack_end, base + len(frame))
        words.update(enumerate(frame, base))
        self.statements += [ir.Assign(f"@{address}", value, self.span) for address, value in words.items()]
