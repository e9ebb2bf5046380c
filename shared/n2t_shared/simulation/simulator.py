"""What a simulator offers to the script runner and to a plain run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from n2t_shared.diagnostics import Diagnostic, Report
from n2t_shared.rom_loader import RomLoader
from n2t_shared.source import Span

if TYPE_CHECKING:
    from n2t_shared.batch.grading import Grading
    from n2t_shared.debugger.target import Target
    from n2t_shared.simulation.options import RunOptions
    from n2t_shared.simulation.polling import Lookahead

# halted: the whole state repeats, or the program ran off its end. waiting: it repeats, but reads a key.
type Status = Literal["running", "key read", "halted", "waiting"]


class Word(NamedTuple):
    text: str
    span: Span | None  # None on the command line


class Variable(NamedTuple):
    get: Callable[[], int | str]  # a number as %D shows it: signed if it is a whole word
    set: Callable[[int], None] | None = None  # takes the bits, unsigned; None if it is read-only
    width: int = 16


class Context(NamedTuple):
    report: Report  # for warnings
    builtin: Collection[str]  # chips or OS classes to take from us, whatever the folder has
    roms: RomLoader
    script: str | None  # the script's path; None in a plain run
    variables: Collection[str] = ()  # every word that the run may take for a variable's name


class NothingToGrade(Exception):
    """A teacher's script would run nothing of the student's, for this reason."""


class Simulator(ABC):
    """One is made for each script or plain run. A fault in the user's files raises InputError."""

    name: ClassVar[str]  # the command's
    unit: ClassVar[str] = "cycle"
    nominal_rate: ClassVar[int]  # cycles a second in a window
    can_profile: ClassVar[bool] = False
    default_bound: ClassVar[int]  # cycles after which an unattended run is taken to be endless

    def __init__(self, context: Context) -> None:
        self.context = context
        self.is_watched = False  # someone sees the screen live, so a pause to compile would show

    @property
    @abstractmethod
    def time(self) -> int:
        """Whole cycles since the load."""

    @classmethod
    @abstractmethod
    def default_program(cls, stems: Sequence[str]) -> str:
        """What a script with no `load` means, given the paths that it may be named for, without extension."""

    @classmethod
    def set_up(cls, options: RunOptions) -> None:
        """Begin a command, a worker process or another student's folder: forget all that was read."""
        return

    @abstractmethod
    def solution(self, path: str, grading: Grading) -> str:
        """What to load in place of the path that a teacher's script names. May raise NothingToGrade."""

    @abstractmethod
    def load(self, path: str, span: Span | None) -> None:
        """Load a file or a folder. All that follows is called only after this."""

    @abstractmethod
    def variable(self, name: Word) -> Variable: ...

    @abstractmethod
    def action(self, words: Sequence[Word]) -> Callable[[], object] | None:
        """What a script command of this simulator's own does; None if it has no such command."""

    @abstractmethod
    def cycles_in(self, commands: Sequence[str]) -> int:
        """How many cycles these one-word commands are, if `advance` can stand for them; else 0."""

    @abstractmethod
    def advance(self, cycles: int, *, stop_at_key_read: bool = False, stop_when_idle: bool = False) -> Status:
        """Run exactly so many cycles, unless asked to stop sooner.

        It stops at a key read before the read is made. A simulator that cannot see reads reports one at once.
        """

    @abstractmethod
    def press(self, key: int) -> None:
        """Hold a key down; 0 for none."""

    @abstractmethod
    def look_ahead(self) -> Lookahead | None:
        """None if there is no program."""

    @abstractmethod
    def screen(self) -> bytes:
        """The screen's 8,192 words, each with its low byte first."""

    @abstractmethod
    def state(self) -> object:
        """A value that is equal for two moments only if all but the time is the same."""

    @abstractmethod
    def debug_target(self) -> Target: ...

    def observe(self, options: RunOptions) -> None:
        """After a load: begin to trace or to profile."""
        return

    def conclude(self) -> None:
        """The run is over, well or not: print what is left of its trace or profile."""
        return

    def advance_while(self, left: Word, op: str, right: Word, cycles: int) -> None:
        """Run up to so many cycles while a script's comparison holds. It may stop at any time before."""
        return

    def likely_causes(self, wrong_columns: Sequence[str]) -> list[Diagnostic]:
        """What the simulator can see that may explain a failed comparison."""
        return []

    def failure(self) -> Diagnostic | None:
        """The error that the program itself stopped with, if it did."""
        return None
