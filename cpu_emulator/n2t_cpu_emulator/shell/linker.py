"""Builds code against what is resident, and gives it a place in ROM."""

from collections.abc import Iterator
from typing import NamedTuple

from n2t_cpu_emulator.hack.emulator import UNUSED_ROM
from n2t_cpu_emulator.shell.definitions import Definitions
from n2t_cpu_emulator.shell.dictionary import NO_MEMBERS, RING, RING_SIZE, Dictionary, Word
from n2t_cpu_emulator.shell.stages import Stages
from n2t_shared.diagnostics import SourceError, counted
from n2t_shared.hack import ROM_SIZE, STACK, STATIC
from n2t_shared.symbol_files import Addresses, Class
from n2t_shared.vm.symbols import END_LABEL, escaped, static_symbol


class Part(NamedTuple):
    origin: int
    code: list[int]
    words: dict[str, Word]  # with their addresses


class _DoesNotFit(Exception):
    def __init__(self, excess: int) -> None:
        self.excess = excess


class Linker:
    def __init__(self, stages: Stages) -> None:
        self.stages = stages
        self.ring_position = RING

    def define(self, old: Dictionary, definitions: Definitions) -> Dictionary:
        """Append the new code, and send existing calls to it. Old code is dropped when its room is needed."""
        classes = old.classes | definitions.classes
        for name, added in definitions.additions.items():
            before = classes.get(name, NO_MEMBERS)
            variables = {(found.kind, found.number): found for found in before.variables + added.variables}
            classes[name] = Class(list(variables.values()), before.subroutines | added.subroutines)
        generation = 1 + max((word.generation for word in old.words.values()), default=0)
        fresh = {name: word._replace(generation=generation) for name, word in definitions.words.items()}
        kept = {name: word for name, word in old.words.items() if word.file not in definitions.classes}
        new = old._replace(words=kept | fresh, classes=classes, statics=_place_statics(classes, old.statics))
        try:
            return self._appended(new, fresh)
        except _DoesNotFit:
            return self.rebuilt(new)

    def rebuilt(self, dictionary: Dictionary) -> Dictionary:
        """Code may move between entries, for then there is no call in progress to return to it."""
        try:
            return self._appended(dictionary.without_code(), dictionary.words)
        except _DoesNotFit as full:
            claim = (
                f"the dictionary is full: this needs {counted(full.excess, 'word')} more than ROM has left"
            )
            hint = "to make room, define a class that is no longer needed as an empty one: class Name { }"
            if not any(word.address for word in dictionary.words.values()):
                hint = "all of the OS is resident, and nothing is optimised; VMEmulator runs larger programs"
            raise SourceError(claim, hint=hint) from None

    def place_entry(self, dictionary: Dictionary, name: str, entry: Word) -> Part:
        """In the ring; or, if it is larger than that, in all the room after the dictionary."""
        for call in entry.calls:
            if call.name not in dictionary.words:
                raise SourceError(f"{call.name} is not defined")
        resident = _resident(dictionary)
        size = self._translate({name: entry}, resident)
        if size > RING_SIZE:
            origin = len(dictionary.rom)
        else:
            origin = self.ring_position if self.ring_position + size <= ROM_SIZE else RING
            self.ring_position = origin + size
        if origin + size > ROM_SIZE:
            raise SourceError(
                f"this entry needs {size:,} words of ROM, and only {ROM_SIZE - origin:,} are free"
            )
        code, symbols = self.stages.assemble(origin, resident)
        return Part(origin, code, dict(_located({name: entry}, symbols)))

    def assembly(self, dictionary: Dictionary, word: Word) -> list[str]:
        """The lines that a function was assembled from."""
        text = self.stages.translate({word.file: word.code}, _resident(dictionary))
        lines = text.partition(f"({END_LABEL})")[0].strip().split("\n")
        return lines[: max(index for index, line in enumerate(lines) if is_instruction(line)) + 1]

    def _appended(self, dictionary: Dictionary, words: dict[str, Word]) -> Dictionary:
        """The dictionary has these words already, but not their code."""
        every = dictionary.words
        called = {call.name for word in every.values() for call in word.calls}
        dictionary = _with_traps(dictionary, called)
        rom = dictionary.rom
        resident = _resident(dictionary)
        size = self._translate(words, resident) if words else 0
        if size > dictionary.free_room:
            raise _DoesNotFit(size - dictionary.free_room)
        if words:
            code, symbols = self.stages.assemble(len(rom), resident)
            rom += code
            routines = {label: at for label, at in symbols.labels.items() if label.startswith("$")}
            links = {
                name: dictionary.links.get(name, []) + symbols.uses[escaped(name)]
                for name in called
                if escaped(name) in symbols.uses
            }
            dictionary = dictionary._replace(
                words=every | dict(_located(words, symbols)),
                routines=dictionary.routines | routines,
                links=dictionary.links | links,
            )
        for name in dictionary.links.keys() & (every.keys() | dictionary.traps.keys()):
            for address in dictionary.links[name]:
                rom[address] = dictionary.target(name)
        return dictionary

    def _translate(self, words: dict[str, Word], resident: Addresses) -> int:
        """Gives the size of the code, on which its place depends."""
        files: dict[str, str] = {}
        for word in words.values():
            files[word.file] = files.get(word.file, "") + word.code
        return sum(map(is_instruction, self.stages.translate(files, resident).split("\n")))


def is_instruction(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "/", "(")


def _with_traps(dictionary: Dictionary, called: set[str]) -> Dictionary:
    """With a copy of its ROM, which has a word that stops the machine for each function that must not run."""
    outdated = {name for name, word in dictionary.words.items() if any(dictionary.outdated_calls(word))}
    rom, traps = list(dictionary.rom), {}
    for name in sorted((called - dictionary.words.keys()) | outdated):
        traps[name] = dictionary.traps.get(name, len(rom))
        if name not in dictionary.traps:
            rom.append(UNUSED_ROM)
    return dictionary._replace(rom=rom, traps=traps)


def _resident(dictionary: Dictionary) -> Addresses:
    functions = {escaped(name): dictionary.target(name) for name in (*dictionary.words, *dictionary.traps)}
    statics = {
        static_symbol(class_name, variable.number): addresses[variable.name]
        for class_name, addresses in dictionary.statics.items()
        for variable in dictionary.variables(class_name, "static")
    }
    return Addresses(dictionary.routines | functions, statics, {})


def _located(words: dict[str, Word], symbols: Addresses) -> Iterator[tuple[str, Word]]:
    end = symbols.labels[END_LABEL]
    for address, name in sorted(((symbols.labels[escaped(name)], name) for name in words), reverse=True):
        yield name, words[name]._replace(address=address, size=end - address)
        end = address


def _place_statics(classes: dict[str, Class], old: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """A static variable keeps its address for as long as its class has one of that name."""
    names = {
        class_name: [variable.name for variable in found.variables if variable.kind == "static"]
        for class_name, found in classes.items()
    }
    kept = {
        class_name: {name: at for name, at in old.get(class_name, {}).items() if name in own}
        for class_name, own in names.items()
    }
    taken = {address for addresses in kept.values() for address in addresses.values()}
    free = [address for address in reversed(range(STATIC, STACK)) if address not in taken]
    for class_name, own in names.items():
        for name in own:
            if name not in kept[class_name]:
                if not free:
                    claim = f"there is no room for '{name}': RAM holds only {STACK - STATIC} static variables"
                    raise SourceError(claim, hint="the shell's variables count too; keep values in an Array")
                kept[class_name][name] = free.pop()
    return kept
