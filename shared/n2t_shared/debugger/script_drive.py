"""A script that runs a command at a time, and can be put back to any earlier point."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from n2t_shared.debugger.drive import Drive, Ended
from n2t_shared.debugger.expressions import parse_word
from n2t_shared.debugger.stops import Change, MachineStop, ScriptPoint, Stop
from n2t_shared.debugger.target import Restore, Stride, Target
from n2t_shared.diagnostics import InputError, SourceError
from n2t_shared.script.comparison import ComparisonFailure
from n2t_shared.script.parser import Command, Repeat, Script, Step, While
from n2t_shared.script.runner import Runner
from n2t_shared.simulation.keyboard import Stroke
from n2t_shared.simulation.options import RunOptions
from n2t_shared.simulation.simulator import Status
from n2t_shared.source import Span

ROWS_KEPT = 12


class Position(NamedTuple):
    step: int
    done: int = 0  # the commands of a loop that have run, over all its passes


class ScriptDrive(Drive):
    """Writes no output file: with the user's changes in it, that file would not be the script's."""

    def __init__(self, target: Target, script: Script, options: RunOptions) -> None:
        super().__init__(target)
        self.script = script
        self.runner = Runner(script, target.simulator, options)
        self.position = Position(0)
        self.last: Span | None = None  # the command that has just run
        self.program = ""  # as the last `load` named it
        self.fault: InputError | None = None  # in a loop's condition, which the next move will meet
        self.breakpoints: tuple[tuple[Stop, str], ...] = ()
        self.echo = ""
        self.on_echo: Callable[[str], object] | None = None
        self.rows: tuple[str, ...] = ()  # the last that were printed
        self.expected = ""  # the row that the last of them should have been, if it was wrong
        self.landmark: object = None  # the state at an earlier pass of an open-ended loop
        pauses = frozenset(command.span for command in script.commands() if command.terminator == "!")
        self.pauses = [(ScriptPoint(pauses, after=True), "the script's '!'")] if pauses else []
        self.runner.begin()
        self._move_to(self.position)
        while not self.runner.loaded and self.command:
            self._one_command(self.command)
        if not self.runner.loaded:
            raise self.fault or SourceError(f"{script.source.path} loads nothing")
        self.moves = 0

    @property
    def step(self) -> Step | None:
        steps = self.script.steps
        return steps[self.position.step] if self.position.step < len(steps) else None

    @property
    def command(self) -> Command | None:
        """The next to run."""
        step = self.step
        if isinstance(step, Repeat | While):
            return step.body[self.position.done % len(step.body)] if step.body else None
        return step

    def advance(self, most: int, stops: Sequence[Stop], is_first: bool, stop_when_idle: bool) -> Status:
        if self.fault:
            raise self.fault
        step, command = self.step, self.command
        if not step:
            raise Ended(self.runner.finish())
        if not command:
            return "waiting"  # in an empty loop
        if not is_first and not isinstance(step, Command) and (passes := self._passes_at_once(step, most)):
            compiled, is_all = self.compiled(self._with_condition(step, stops))
            spans = {command.span for command in step.body}
            if is_all and not any(isinstance(stop, ScriptPoint) and stop.spans & spans for stop in stops):
                return self._run_passes(step, passes, compiled, stop_when_idle)
        is_cycle = len(command.texts) == 1 and self.target.simulator.cycles_in([command.name])
        with self.target.watching(self.compiled(stops)[0] if is_cycle else [], is_first=True):
            self._one_command(command)
        return "waiting" if stop_when_idle and self._is_stuck() else "running"

    def _passes_at_once(self, loop: Repeat | While, most: int) -> int:
        passes, rest = divmod(self.position.done, len(loop.body))
        if rest or not self.runner.cycles_in(loop):
            return 0
        most //= len(loop.body)
        return min(most, loop.times - passes) if isinstance(loop, Repeat) and loop.times else most

    def _with_condition(self, loop: Repeat | While, stops: Sequence[Stop]) -> Sequence[Stop]:
        if isinstance(loop, Repeat):
            return stops
        try:
            term = parse_word(
                f"{loop.left.text} {loop.op} {loop.right.text}", self.target.script_scope()
            ).term
        except InputError:
            term = self.target.equals("time", "")  # no compiled code can watch this
        return [*stops, Change(term)]

    def _run_passes(
        self, loop: Repeat | While, passes: int, stops: list[MachineStop], stop_when_idle: bool
    ) -> Status:
        simulator, start = self.target.simulator, self.target.simulator.time
        is_open = isinstance(loop, While) or loop.times is None
        try:
            with self.target.watching(stops, is_first=False):
                cycles = passes * self.runner.cycles_in(loop)
                status = simulator.advance(cycles, stop_when_idle=stop_when_idle and is_open)
                return status if is_open else "running"
        finally:
            done = (simulator.time - start) * self.target.moves_per_cycle
            self.moves += done
            if done > 0:
                self.last = loop.body[(done - 1) % len(loop.body)].span
                self._move_to(Position(self.position.step, self.position.done + done))

    def _one_command(self, command: Command) -> None:
        match command.name:
            case "echo" | "clear-echo":
                self._say(" ".join(word.text for word in command.words[1:]))
            case "breakpoint":
                self._add_breakpoint(command)
            case "clear-breakpoints":
                self.breakpoints = ()
            case name if name != "output-file":
                self._do(command)
        if command.name == "load":
            self.program = " ".join(command.texts[1:])
        self.moves += 1
        self.last = command.span
        step, done = self.position
        self._move_to(Position(step + 1) if self.step is command else Position(step, done + 1))

    def _move_to(self, position: Position) -> None:
        """Go there, and on past every loop that is over."""
        self.position = position
        try:
            while isinstance(loop := self.step, Repeat | While) and self._is_over(loop):
                self.position = Position(self.position.step + 1)
        except InputError as error:
            self.fault = error

    def _is_over(self, loop: Repeat | While) -> bool:
        done = self.position.done
        if isinstance(loop, Repeat):
            return loop.times is not None and done >= loop.times * len(loop.body)
        if done and done % len(loop.body):
            return False
        if not self.runner.condition(loop)():
            return True
        if not done:
            self.runner.press_next_key()
        return False

    def _is_stuck(self) -> bool:
        """Whether an open-ended loop has come round to a state that it was in before."""
        loop, done = self.step, self.position.done
        if not isinstance(loop, Repeat | While) or not done or done % len(loop.body):
            return False
        if self.runner.can_end_unchanged(loop):
            return False
        passes, state = done // len(loop.body), (loop.span, self.target.simulator.state())
        if passes & (passes - 1) == 0:
            self.landmark = state
            return False
        return state == self.landmark

    def _do(self, command: Command) -> None:
        printed: list[str] = []
        self.runner.lines = printed
        try:
            self.runner.do(command)
        except ComparisonFailure as failure:
            if printed and (comparison := self.runner.comparison):
                ahead = comparison.rows[comparison.matched :]
                self._keep_row(printed[0], expected=ahead[0][1] if ahead else "(no row)")
            restore = self.target.save()
            self.runner.add_likely_causes(failure)
            restore()
            raise
        if printed:
            self._keep_row(printed[0])

    def _keep_row(self, row: str, expected: str = "") -> None:
        """A wrong row is printed anew when its command is tried again."""
        earlier = self.rows[:-1] if self.expected else self.rows
        self.rows, self.expected = (*earlier[-ROWS_KEPT:], row), expected

    def _add_breakpoint(self, command: Command) -> None:
        if not self.runner.loaded:
            raise SourceError("a breakpoint needs a program", command.span, "put the 'load' command first")
        _, name, value = command.words
        self.target.simulator.variable(name)  # an unknown name is reported at its place
        stop = Change(self.target.equals(name.text, value.text), is_condition=True)
        point = stop, f"the script's breakpoint, {name.text} = {value.text}"
        if point not in self.breakpoints:
            self.breakpoints += (point,)

    def _say(self, text: str) -> None:
        self.echo = text
        if text and self.on_echo:
            self.on_echo(text)

    def save(self) -> Restore:
        attributes, restore_runner = vars(self).copy(), self.runner.save()

        def restore() -> None:
            vars(self).update(attributes, on_echo=self.on_echo, landmark=None)
            restore_runner()

        return restore

    def press_keys(self, strokes: list[Stroke]) -> None:
        """The first key goes down now, and the others when a `while` waits."""
        runner, self.landmark = self.runner, None
        runner.keys, runner.key_down = [*strokes, *runner.keys], 0
        runner.press_next_key()

    def own_stops(self) -> list[tuple[Stop, str]]:
        return [*self.breakpoints, *self.pauses]

    def is_at(self, point: ScriptPoint) -> bool:
        if point.after:
            return self.last in point.spans
        step, command = self.step, self.command
        is_starting = step and not self.position.done and step.span in point.spans
        return bool(is_starting or (command and command.span in point.spans))

    def goal(self, stride: Stride) -> ScriptPoint | None:
        """`next` runs to the end of a line of commands, which is a `;`, or of a loop."""
        steps = self.script.steps
        if stride == "step":
            return None
        starts = [
            step.span
            for before, step in zip([None, *steps], steps, strict=False)
            if stride == "finish" or not isinstance(before, Command) or before.terminator != ","
        ]
        return ScriptPoint(frozenset(starts))

    def at_line(self, line: int) -> Span | None:
        """The first command or loop that starts on this line or after it."""
        spans = [item.span for item in (*self.script.steps, *self.script.commands())]
        return min((span for span in spans if span.line >= line), key=lambda span: span.start, default=None)
