"""The code that stays in ROM, and all that is known of it. A change makes a new dictionary.

Saved images hold these records, so a change to their fields is a new image format.
"""

from collections.abc import Iterator
from typing import NamedTuple

from n2t_cpu_emulator.hack.emulator import UNUSED_ROM
from n2t_shared.hack import ROM_SIZE
from n2t_shared.symbol_files import Class, Subroutine, Variable

# ROM: two words that stop the machine, the dictionary, free room, and the ring that entries take turns in.
RETURN_ADDRESS = 1  # of the outermost call. A jump to 0 is a stray one.
RING_SIZE = 2048
RING = ROM_SIZE - RING_SIZE

NO_MEMBERS = Class([], {})


class Call(NamedTuple):
    name: str
    argument_count: int


class Word(NamedTuple):
    """A function. The name is Forth's."""

    file: str  # whose static variables it uses
    code: str  # VM commands
    calls: list[Call]
    supplied: bool  # it is our OS's
    generation: int = 0  # a later definition has a higher one
    address: int = 0
    size: int = 0


class Dictionary(NamedTuple):
    rom: list[int]
    words: dict[str, Word]
    classes: dict[str, Class]
    statics: dict[str, dict[str, int]]  # addresses, by class and name
    routines: dict[str, int]  # the translator's shared code, by label
    links: dict[str, list[int]]  # by function, the instructions that hold its address
    traps: dict[str, int]  # where calls go of a function that is not defined, or must not run

    @property
    def free_room(self) -> int:
        return RING - len(self.rom)

    def target(self, name: str) -> int:
        """Where a call of a function goes."""
        return self.traps[name] if name in self.traps else self.words[name].address

    def subroutine(self, name: str) -> Subroutine | None:
        class_name, _, own_name = name.partition(".")
        return self.classes.get(class_name, NO_MEMBERS).subroutines.get(own_name)

    def variables(self, class_name: str, kind: str) -> list[Variable]:
        return [found for found in self.classes.get(class_name, NO_MEMBERS).variables if found.kind == kind]

    def outdated_calls(self, word: Word) -> Iterator[Call]:
        """Calls of a function that has since been defined with another number of arguments."""
        for call in word.calls:
            callee = self.words.get(call.name)
            if callee and callee.generation > word.generation and (now := self.subroutine(call.name)):
                taken = len(now.parameters) + (now.kind == "method")
                if taken != call.argument_count:
                    yield call

    def without_code(self) -> Dictionary:
        return self._replace(rom=EMPTY.rom, routines={}, links={}, traps={})


EMPTY = Dictionary([UNUSED_ROM] * (RETURN_ADDRESS + 1), {}, {}, {}, {}, {}, {})
