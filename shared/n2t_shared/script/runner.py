"""Runs one script on one simulator, from its first command through its loops to its verdict."""

import operator
import os
from collections.abc import Callable, Iterator
from itertools import count

from n2t_shared.building import Outputs
from n2t_shared.diagnostics import Diagnostic, InputError, SourceError, counted
from n2t_shared.files import with_extension
from n2t_shared.script.commands import Commands, Stop
from n2t_shared.script.comparison import Comparison, ComparisonFailure
from n2t_shared.script.output_file import ROWS, check_output_file
from n2t_shared.script.parser import Command, Repeat, Script, While
from n2t_shared.script.values import parse_number
from n2t_shared.simulation.options import RunOptions
from n2t_shared.simulation.simulator import Simulator, Word
from n2t_shared.source import read_source

PASSED = "End of script - Comparison ended successfully"
ENDED = "End of script"

MOST_PASSES = 2_000_000  # of an open-ended loop that goes command by command
PASSES_BY_HAND = 4096  # a `while` that lasts longer is worth compiling
WATCHED_PASSES = 1024  # after each power of two, so many passes are checked for a repeated state
_COMPARISONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def default_program(script: Script, simulator: type[Simulator]) -> str:
    stem = os.path.splitext(script.source.path)[0]
    shorter = script.source.stem.rpartition("-")[0]
    return simulator.default_program(
        [stem, *([os.path.join(os.path.dirname(stem), shorter)] if shorter else [])]
    )


def default_compare_file(script: Script) -> str | None:
    path = with_extension(script.source.path, ".cmp")
    return path if not script.commands("compare-to") and os.path.isfile(path) else None


class Runner(Commands):
    """`run` does all of a script. The other public methods serve a caller that goes a command at a time."""

    def __init__(self, script: Script, simulator: Simulator, options: RunOptions) -> None:
        super().__init__(script, simulator, options)
        # Runs so many cycles (None: for ever) in a display, and tells if that is still open.
        self.watch: Callable[[int | None], bool] | None = None
        self.keys = options.keys  # those that are yet to be pressed
        self.loop_end = 0  # the cycle by which the present open-ended loop must end

    def run(self) -> str:
        """Give the official closing message, or raise InputError."""
        for command in self.script.commands("output-file"):
            check_output_file(self.script, command.words[1], is_written=not self.locate)
        try:
            message = self._run()
        except InputError as error:
            if any(self.outputs.values()):  # the rows of an earlier run must not pass for this one's
                self._write_rows()
            if isinstance(error, ComparisonFailure):
                self.add_likely_causes(error)
            raise
        self._write_rows()
        return message

    def begin(self) -> None:
        """Take the compare file and the program that the script leaves unnamed."""
        if path := default_compare_file(self.script):
            self.comparison = Comparison(read_source(path))
        if self.script.steps and not self.script.commands("load"):
            self._load(default_program(self.script, type(self.simulator)), None)

    def do(self, command: Command) -> None:
        """One command. What a `!` after it means is left to the caller."""
        self._do(command._replace(terminator=";") if command.terminator == "!" else command)

    def finish(self, message: str = PASSED, hint: str | None = None) -> str:
        if self.comparison:
            self.comparison.finish(hint)
        return ENDED if message == PASSED and not self.comparison else message

    def save(self) -> Callable[[], None]:
        """Gives a function that puts the runner, but not its simulator or its output, back as it is now."""
        attributes = vars(self).copy()
        matched = self.comparison.matched if self.comparison else 0

        def restore() -> None:
            vars(self).update(attributes, actions={})  # an action is bound to what was loaded then
            if self.comparison:
                self.comparison.matched = matched

        return restore

    def cycles_in(self, loop: Repeat | While) -> int:
        """The cycles of one pass, if the simulator can run the loop on its own; else 0."""
        if any(len(command.texts) > 1 or command.terminator == "!" for command in loop.body):
            return 0
        return self._loaded(loop).cycles_in([command.name for command in loop.body])

    def condition(self, loop: While) -> Callable[[], bool]:
        left, right = self._operand(loop.left, loop), self._operand(loop.right, loop)
        if isinstance(left(), str) != isinstance(right(), str):
            raise SourceError("this compares a number with text", loop.span)
        compare = _COMPARISONS[loop.op]
        return lambda: compare(left(), right())

    def can_end_unchanged(self, loop: Repeat | While) -> bool:
        """Whether a loop may end although the simulator's state repeats: by a count, the time or a row."""
        if isinstance(loop, While):
            return "time" in (loop.left.text, loop.right.text)
        return bool(loop.times or self.comparison)

    def press_next_key(self) -> None:
        if self.keys and not self.key_down:
            self.key_down, self.keys = self.keys[0].key, self.keys[1:]
            self.simulator.press(self.key_down)

    def add_likely_causes(self, failure: ComparisonFailure) -> None:
        if failure.wrong_columns:
            own = self.simulator.failure()
            failure.diagnostics += [own] if own else self.simulator.likely_causes(failure.wrong_columns)

    def _write_rows(self) -> None:
        if self.locate:
            return
        outputs = Outputs()
        # One file may be named in two ways.
        for path in {os.path.realpath(path): path for path in self.outputs}.values():
            outputs.add(path, ROWS, "".join(line + os.linesep for line in self.outputs[path]))
        outputs.write()

    def _run(self) -> str:
        self.begin()
        message, hint = PASSED, None
        try:
            for step in self.script.steps:
                if isinstance(step, Command):
                    self._do(step)
                elif isinstance(step, Repeat):
                    self._repeat(step)
                else:
                    self._while(step)
        except Stop as stop:
            message, hint = stop.args
        return self.finish(message, hint)

    def _advance(self, cycles: int | None) -> None:
        if self.watch:
            if not self.watch(cycles):
                raise Stop(ENDED, "the window was closed first")
        elif cycles:
            self.simulator.advance(cycles)

    def _repeat(self, loop: Repeat) -> None:
        cycles = self.cycles_in(loop)
        if loop.times and cycles:
            self._advance(loop.times * cycles)
        elif loop.times:
            for _ in range(loop.times):
                self._pass(loop)
        elif cycles and (self.watch or self.options.cycles is not None):
            self._advance(self.options.cycles)
            raise Stop(ENDED, "its endless loop was cut short")
        elif cycles:
            hint = "give --window to play it, or --cycles N to run it for a while"
            raise SourceError("this loop never ends, and nobody is there to stop it", loop.span, hint)
        else:
            for _ in self._open_ended(loop):
                self._pass(loop)

    def _pass(self, loop: Repeat | While) -> None:
        for command in loop.body:
            self._do(command)

    def _while(self, loop: While) -> None:
        holds = self.condition(loop)
        if not holds():
            return
        self.press_next_key()
        for passes in self._open_ended(loop):
            self._pass(loop)
            if passes % PASSES_BY_HAND == 0 and not self.watch:
                self._hurry(loop)
            if not holds():
                return

    def _hurry(self, loop: While) -> None:
        """Let the simulator watch the condition itself, then finish the pass that it stopped in."""
        simulator, start = self.simulator, self.simulator.time
        if cycles := self.cycles_in(loop):
            simulator.advance_while(loop.left, loop.op, loop.right, max(0, self.loop_end - start))
            simulator.advance((start - simulator.time) % cycles)

    def _operand(self, word: Word, loop: While) -> Callable[[], int | str]:
        if (number := parse_number(word.text)) is not None:
            return lambda: number
        try:
            return self._loaded(loop).variable(word).get
        except InputError:
            other = loop.right if word is loop.left else loop.left
            if not self.loaded or parse_number(other.text) is not None:
                raise
            if not isinstance(self.simulator.variable(other).get(), str):
                raise
            return lambda: word.text  # text to compare a text variable with, such as a function's name

    def _open_ended(self, loop: Repeat | While) -> Iterator[int]:
        """Count passes until the loop proves endless."""
        simulator, cycles = self._loaded(loop), self.options.cycles
        start, checkpoint, landmark = simulator.time, 1, None
        watched = 0 if self.can_end_unchanged(loop) else WATCHED_PASSES
        self.loop_end = start + (simulator.default_bound if cycles is None else cycles)
        for passes in count(1):
            yield passes
            if self.watch:
                self._advance(0)
                continue
            if passes == checkpoint:
                checkpoint, landmark = 2 * checkpoint, simulator.state()
            elif passes - checkpoint // 2 <= watched and simulator.state() == landmark:
                raise self._endless(loop, "this loop never ends: nothing changes any more", self._key_hint())
            if simulator.time >= self.loop_end or passes >= (MOST_PASSES if cycles is None else cycles):
                spent = (
                    counted(simulator.time - start, simulator.unit)
                    if simulator.time > start
                    else f"{passes:,} passes"
                )
                hint = f"--cycles N sets how many {simulator.unit}s it may take"
                raise self._endless(loop, f"this loop has not ended after {spent}", hint)

    def _key_hint(self) -> str:
        if self.key_down:
            return f"key {self.key_down} is down, but the loop's condition does not change"
        used = (
            f"its {counted(len(self.options.keys), 'key')} went to earlier loops" if self.options.keys else ""
        )
        return "if it waits for a key, name the keys in order, as in --keys K,Y" + (used and f"; {used}")

    def _endless(self, loop: Repeat | While, claim: str, hint: str) -> InputError:
        failure = self.simulator.failure()
        return InputError([Diagnostic(claim, loop.span, hint), *([failure] if failure else [])])
