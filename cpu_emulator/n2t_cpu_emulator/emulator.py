"""What the CPUEmulator and the VMEmulator share: a simulator that runs on the engine."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar

from n2t_cpu_emulator.engine.engine import Engine
from n2t_cpu_emulator.engine.instruction_set import InstructionSet
from n2t_cpu_emulator.engine.machine import Trap, Tuning
from n2t_cpu_emulator.engine.path import END_OF_PROGRAM, WATCH
from n2t_shared.diagnostics import Diagnostic, InputError, SourceError, counted, did_you_mean
from n2t_shared.hack import KBD, SCREEN, signed
from n2t_shared.script.values import parse_number
from n2t_shared.simulation.simulator import Context, Simulator, Status, Variable, Word
from n2t_shared.source import Span

if TYPE_CHECKING:
    from n2t_cpu_emulator.debug.follower import Follower
    from n2t_cpu_emulator.engine.watch import Operand
    from n2t_shared.debugger.target import Target
    from n2t_shared.simulation.options import RunOptions
    from n2t_shared.simulation.polling import Lookahead

_INDEXED = re.compile(r"(\w+)\[(-?[0-9]{0,9})\]")
FINISHING_CYCLES = 20_000  # a program that is not idle by then has not finished
LONGEST_PASS = 4  # seconds at the nominal rate: an idle loop up to so long is seen wherever a run stops
FIRST_LOOK_PAUSE, LONGEST_LOOK_PAUSE = 0.125, 8  # seconds between looks for a stuck loop in a window


class Emulator(Simulator):
    step_command: ClassVar[str]
    named_cells: ClassVar[Mapping[str, int]]
    engine: Engine
    follower: Follower | None = None
    can_profile = True

    def __init__(self, context: Context, tuning: Tuning | None = None) -> None:
        super().__init__(context)
        self.tuning = tuning or Tuning()
        self.loaded = False
        self.look_pause, self.next_look = FIRST_LOOK_PAUSE, 0.0

    @abstractmethod
    def fault(self, reason: int) -> InputError:
        """Explain why the instruction at the pc trapped."""

    @abstractmethod
    def place(self) -> Span | None:
        """The source of the instruction at the pc."""

    @abstractmethod
    def sys_error(self) -> Diagnostic | None:
        """The error that the program is stopping with, if it is inside Sys.error."""

    @abstractmethod
    def may_be_stuck(self) -> bool:
        """False if there is no VM code to tell by, or if the program is plainly ending."""

    @abstractmethod
    def stuck_loop(self, period: int) -> Diagnostic | None:
        """The loop that repeats in so many cycles, if it has a way out that it never takes."""

    def failure(self, longest_period: int | None = None) -> Diagnostic | None:
        if error := self.sys_error():
            return error
        period = self._suspect_period(longest_period)
        return self.stuck_loop(period) if period else None

    def _suspect_period(self, longest: int | None = None) -> int:
        """The cycles after which the present state comes again with no key read; 0 if all is well."""
        if not self.may_be_stuck():
            return 0
        if idling := self.engine.idling:
            return idling.period if idling.status == "halted" else 0
        from n2t_cpu_emulator.engine.period import find_period

        return find_period(self.engine, longest or min(self.time, LONGEST_PASS * self.nominal_rate))

    def _stop_if_stuck(self) -> None:
        """A run that is watched has no end of its own, at which to be judged."""
        period = self._suspect_period()
        if period and (fault := self.stuck_loop(period)):
            raise InputError([fault])
        self.look_pause = min(2 * self.look_pause, LONGEST_LOOK_PAUSE)
        self.next_look = float("inf") if period else perf_counter() + self.look_pause

    def run_past_end(self, cycles: int) -> None:
        self.engine.time += cycles

    def start(self, program: InstructionSet[Any]) -> None:
        """Put a program in a new engine. As in the official tools, only RAM below the screen survives."""
        engine = Engine(program, self.tuning)
        if self.loaded:
            engine.memory[:SCREEN] = self.engine.memory[:SCREEN]
            engine.memory[KBD] = self.engine.memory[KBD]
        self.engine, self.loaded = engine, True

    def debug_target(self) -> Target:
        from n2t_cpu_emulator.debug.target import ProgramTarget

        return ProgramTarget(self)

    def observe(self, options: RunOptions) -> None:
        from n2t_cpu_emulator.debug.profile import Profile
        from n2t_cpu_emulator.debug.trace import Trace

        self.follower = self.follower or (Trace if options.trace else Profile)(self)

    def conclude(self) -> None:
        if self.follower:
            self.follower.conclude()

    @property
    def time(self) -> int:
        return self.engine.time

    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        if not self.follower:
            return self._advance(cycles, stop_at_key_read, stop_when_idle)
        with self.follower.following():
            return self._advance(cycles, stop_at_key_read, stop_when_idle)

    def _advance(self, cycles: int, stop_at_key_read: bool, stop_when_idle: bool) -> Status:
        end = self.time + cycles
        self.engine.is_watched = self.is_watched
        if self.is_watched and self.context.script is None and perf_counter() > self.next_look:
            self._stop_if_stuck()
        try:
            return self.engine.advance(cycles, stop_at_key_read, stop_when_idle)
        except Trap as trap:
            if trap.reason == WATCH:
                return "running"
            if trap.reason != END_OF_PROGRAM:
                raise self.fault(trap.reason) from None
        if not stop_when_idle:
            self.run_past_end(end - self.time)
        return "halted"

    def advance_while(self, left: Word, op: str, right: Word, cycles: int) -> None:
        from n2t_cpu_emulator.engine.watch import Watched, script_condition

        first, second = self.operand(left), self.operand(right)
        if not first or not second:
            return
        program = self.engine.program
        self.engine.use(Watched(program, (script_condition(first, op, second).opposite(),)))
        try:
            self.advance(cycles, stop_when_idle=True)
        finally:
            self.engine.use(program)

    def action(self, words: Sequence[Word]) -> Callable[[], object] | None:
        return (lambda: self.advance(1)) if words[0].text == self.step_command else self._reset_ram

    def _reset_ram(self) -> None:
        for address in range(KBD):
            self.engine.write(address, 0)

    def cycles_in(self, commands: Sequence[str]) -> int:
        return len(commands) if set(commands) == {self.step_command} else 0

    def press(self, key: int) -> None:
        self.engine.write(KBD, key)

    def look_ahead(self) -> Lookahead:
        from n2t_cpu_emulator.engine.lookahead import EngineLookahead

        return EngineLookahead(self.engine)

    def screen(self) -> bytes:
        return self.engine.memory[SCREEN:KBD].tobytes()

    def state(self) -> object:
        return self.engine.state()

    def cell_variable(self, address: Callable[[], int]) -> Variable:
        return Variable(
            lambda: signed(self.engine.memory[address()]), lambda word: self.engine.write(address(), word)
        )

    def _cell(self, name: Word) -> int | None:
        return self.named_cells.get(name.text, index_in(name, "RAM", KBD + 1))

    def operand(self, name: Word) -> Operand | None:
        """A variable or a number as compiled code can read it, if it can."""
        from n2t_cpu_emulator.engine.watch import Operand

        number, cell = parse_number(name.text), self._cell(name)
        if number is not None:
            return Operand("number", number) if number == signed(number) else None
        return None if cell is None else Operand("cell", cell)

    def jump_to(self, pc: int) -> None:
        self.engine.pc = pc
        self.engine.disturb()

    def common_variable(self, name: Word, others: Iterable[str]) -> Variable:
        """`RAM[i]`, the named cells and `time`; `others` are the names to suggest for anything else."""
        if name.text == "time":
            return Variable(lambda: self.time)
        if (address := self._cell(name)) is not None:
            return self.cell_variable(lambda: address)
        index = match[2] if (match := _INDEXED.fullmatch(name.text)) else "i"
        names = [
            other.replace("[i]", f"[{index}]") for other in ("RAM[i]", *self.named_cells, *others, "time")
        ]
        hint = did_you_mean(name.text, names) or f"its variables are {', '.join(names)}"
        raise SourceError(f"the {self.name} has no variable '{name.text}'", name.span, hint)

    def likely_causes(self, wrong_columns: Sequence[str]) -> list[Diagnostic]:
        """Look ahead to see whether the program had finished, then put everything back."""
        engine, place = self.engine, self.place()
        now = engine.snapshot()
        try:
            engine.disturb()
            finished = self.advance(FINISHING_CYCLES, stop_when_idle=True) == "halted"
        except InputError:
            finished = False
        more, failure = engine.time - now.time, self.failure()
        engine.restore(now)
        engine.disturb()
        if failure:
            return [failure]
        if finished and more <= 1:
            return []
        claim = f"the program had not finished after {counted(now.time, self.unit)}; it was here"
        hint = (
            f"it ends {counted(more, self.unit)} later" if finished else "look for a loop that does not end"
        )
        return [Diagnostic(claim, place, hint, severity="warning")]


def index_in(name: Word, array: str, size: int) -> int | None:
    """The i of `array[i]`, or None if the name is another."""
    match = _INDEXED.fullmatch(name.text)
    if not match or match[1] != array:
        return None
    if not match[2].isdigit() or int(match[2]) >= size:
        raise SourceError(f"there is no {name.text}", name.span, f"its indexes run from 0 to {size - 1}")
    return int(match[2])
