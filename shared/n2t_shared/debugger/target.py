"""What a simulator offers to the debugger."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple

from n2t_shared.debugger.stops import MachineStop, Write
from n2t_shared.debugger.terms import Named, Number, Term, Value, evaluate, operation
from n2t_shared.diagnostics import Diagnostic, SourceError
from n2t_shared.hack import WORD_MASK, signed
from n2t_shared.script.values import parse_number
from n2t_shared.simulation.simulator import Simulator, Variable, Word
from n2t_shared.source import Source, Span

type Stride = Literal["step", "next", "finish"]
type Restore = Callable[[], None]  # puts back what was saved, any number of times


class Frame(NamedTuple):
    """A call in progress, or a chip among its parents."""

    name: str
    place: Span | None
    is_own: bool = True  # the user has its source, in the language that is being stepped

    @property
    def description(self) -> str:
        return f"{self.name} at {short_place(self.place)}" if self.place else self.name


def short_place(span: Span) -> str:
    return f"{os.path.basename(span.source.path)}:{span.line}"


class Pane(NamedTuple):
    name: str  # what `show` calls it
    title: str
    rows: list[tuple[str, str]]  # a name and its value
    is_grid: bool = False  # several may share a line


class Location(NamedTuple):
    term: Term
    description: str
    place: Span | None
    scope: Scope  # for a condition, which is evaluated there


class Scope:
    """Gives names their meaning. Every simulator has the variables that its scripts use."""

    def __init__(self, target: Target) -> None:
        self.target = target

    def find(self, name: str) -> Value:
        variable = self.target.simulator.variable(Word(name, None))
        kind = "text" if isinstance(variable.get(), str) else "count" if name == "time" else "int"
        return Value(Named(name, variable), kind, variable.width)

    def is_indexed(self, name: str) -> bool:
        """Whether `name[i]` is a variable of its own, and not the word at address name + i."""
        return True

    def indexed(self, name: str, index: Term) -> Value:
        return self.find(f"{name}[{evaluate(index, self.target)}]")

    def member(self, value: Value, field: str) -> Value:
        raise SourceError(f"there is no field '{field}' here")

    def names(self) -> Iterable[str]:
        """For completion."""
        return ()

    def lifetime(self, address: int) -> Callable[[], bool] | None:
        """For a variable of a call, a test of whether that call is still in progress."""
        return None


class Target(ABC):
    """A move is the least that a simulator can do: an instruction, a command or a clock edge."""

    moves_per_cycle = 1
    has_calls = True  # else its frames are parts, and what the user steps through is the script

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator

    # Running

    @abstractmethod
    def save(self) -> Restore: ...

    @abstractmethod
    def can_compile(self, stop: MachineStop) -> bool: ...

    @abstractmethod
    def watching(self, stops: Sequence[MachineStop], is_first: bool) -> AbstractContextManager[None]:
        """Within this, the simulator raises Paused no later than the cycle in which a stop occurs.

        For the `is_first` move of a run, it only takes note of writes.
        """

    def written(self, stop: Write) -> int | None:
        """The address, if the program wrote to one while it was last watched."""
        return None

    @property
    def phase(self) -> int:
        """The moves made of the present cycle."""
        return 0

    def part_of_cycle(self) -> Callable[[], object] | None:
        """The next move, unless that is a whole cycle."""
        return None

    def mishaps(self) -> list[MachineStop]:
        """Where the program gives up with an error of its own."""
        return []

    def failure(self) -> Diagnostic | None:
        return self.simulator.failure()

    def settle(self, move: Callable[[], object]) -> None:
        """Make a few moves, if the run was stopped by chance at a point where little can be shown."""
        return

    # Values

    @property
    def pc(self) -> int:
        return 0

    def peek(self, address: int) -> int:
        raise SourceError("there is no RAM here", hint="name a pin, or a part's word such as RAM16K[5]")

    def poke(self, address: int, word: int) -> None:
        self.peek(address)

    def name_of(self, address: int) -> str:
        return f"RAM[{address}]"

    @abstractmethod
    def scope(self, frame: int) -> Scope: ...

    def script_scope(self) -> Scope:
        """The names as a script means them, whatever the program calls its own variables."""
        return Scope(self)

    def describe(self, word: int, value: Value) -> str:
        """A word as its type is best shown."""
        return str(signed(word))

    def equals(self, name: str, text: str) -> Term:
        """The condition of a script's `breakpoint`."""
        variable, number = self.simulator.variable(Word(name, None)), parse_number(text)
        if number is not None and name != "time" and not isinstance(variable.get(), str):
            return operation("eq", self.script_scope().find(name).term, Number(number & WORD_MASK))
        return Named(f"{name} = {text}", Variable(lambda: str(variable.get()).strip() == text))

    # Source

    @property
    @abstractmethod
    def levels(self) -> list[str]:
        """The languages in which it can be stepped, highest first."""

    @abstractmethod
    def frames(self, level: str) -> list[Frame]:
        """The innermost first; never none."""

    @abstractmethod
    def goal(self, stride: Stride, level: str, frame: int, backwards: bool) -> MachineStop | None:
        """Where a stride ends; None for after one move."""

    @abstractmethod
    def sources(self) -> list[Source]: ...

    @abstractmethod
    def at_line(self, source: Source, line: int) -> Location: ...

    @abstractmethod
    def at_name(self, name: str, level: str, frame: int) -> Location:
        """A function, a label or `*address`."""

    def place_names(self, frame: int) -> Iterable[str]:
        return ()

    @abstractmethod
    def panes(self, level: str, frame: int) -> list[Pane]:
        """The most important first."""

    def remarks(self) -> list[str]:
        """What the user should know at the start, such as what cannot be shown."""
        return []

    def mark(self) -> None:
        """The user is about to move: changes count from here."""
        return

    def enter(self, part: str, frame: int) -> None:
        raise SourceError("only a chip has parts to go into", hint="'step' goes into a call")
