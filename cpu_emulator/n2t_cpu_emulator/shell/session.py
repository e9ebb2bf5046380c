"""An entry's way: compile, link, place, run, show."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from n2t_cpu_emulator.shell.consequences import warn_of_consequences
from n2t_cpu_emulator.shell.definitions import Definitions, from_compiler, from_folder, from_os
from n2t_cpu_emulator.shell.dictionary import EMPTY, NO_MEMBERS, Dictionary, Word
from n2t_cpu_emulator.shell.endings import explain
from n2t_cpu_emulator.shell.guarded_program import STOP
from n2t_cpu_emulator.shell.image import read_image, write_image
from n2t_cpu_emulator.shell.linker import Linker
from n2t_cpu_emulator.shell.machine import Ending, Machine
from n2t_cpu_emulator.shell.stages import ENTRY_FUNCTION, HOME, Stages
from n2t_cpu_emulator.shell.values import shown
from n2t_cpu_emulator.shell.viewer import Viewer
from n2t_shared import VERSION
from n2t_shared.debugger.devices import timed_from
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.hack import HEAP, STACK, STATIC
from n2t_shared.simulation.keyboard import Stroke
from n2t_shared.source import Source, Span
from n2t_shared.symbol_files import ENTRY, Subroutine
from n2t_shared.vm.linker import BOOT, MAIN, OS_CLASSES

LONGEST_BOOT = 200_000_000  # cycles; the course's OS takes seven million
HEAP_CLASS = "Memory"


class State(NamedTuple):
    dictionary: Dictionary
    ram: bytes

    def differs_from(self, other: State) -> bool:
        """The registers and the stack do not count: nothing there lasts from one entry to the next."""
        lasting = (slice(2 * STATIC, 2 * STACK), slice(2 * HEAP, None))  # two bytes to a word
        return self.dictionary is not other.dictionary or any(self.ram[at] != other.ram[at] for at in lasting)


class Session:
    def __init__(self, stages: Stages, speed: int | None, bound: int | None) -> None:
        self.stages = stages
        self.linker = Linker(stages)
        self.machine = Machine()
        self.viewer = Viewer(self.machine, speed)
        self.bound = bound  # cycles for one entry
        self.keys: list[Stroke] = []  # for the next entry that runs
        self.latest: dict[str, Word] = {}  # the last entry's code
        self.cycles = 0  # the last entry's

    @property
    def dictionary(self) -> Dictionary:
        return self.machine.dictionary

    @property
    def state(self) -> State:
        return State(self.dictionary, self.machine.ram.tobytes())

    def go_to(self, state: State) -> None:
        self.latest = {}
        self.machine.install(state.dictionary)
        self.machine.restore(state.ram)

    def load_system(self, folder: str | None, report: Report) -> None:
        """The OS, and the folder's classes, which win over its."""
        definitions = from_os(self.stages)
        if folder is not None:
            definitions = definitions.overridden_by(
                from_folder(folder, self.stages, definitions.classes, report)
            )
        self.machine.install(self.linker.define(EMPTY, definitions))

    def restart(self, report: Report) -> None:
        """Clear RAM, and run Sys.init as far as its call of Main.main."""
        machine, dictionary = self.machine, self.dictionary
        machine.restore(bytes(machine.ram.nbytes))
        if BOOT not in dictionary.words:
            raise SourceError(f"there is no {BOOT} to set up the OS")
        # With no Main, it stops at address 0, as the machine always does.
        main = dictionary.target(MAIN) if MAIN in dictionary.words or MAIN in dictionary.traps else 0
        machine.begin_call(dictionary.target(BOOT))
        began = machine.time
        with machine.stopping_at(main):
            ending = machine.run(LONGEST_BOOT)
        if ending != "returned" and not (ending == STOP and main and machine.engine.pc == main):
            report.extend([explain(ending, machine, machine.time - began).diagnostic])

    def save(self, path: str) -> None:
        write_image(path, self.dictionary, self.machine.ram)

    def resume(self, path: str) -> None:
        toolchain, dictionary, ram = read_image(path)
        dictionary = dictionary if toolchain == VERSION else self.linker.rebuilt(dictionary)
        self.go_to(State(dictionary, array("H", ram).tobytes()))

    def enter(self, source: Source, report: Report) -> str | None:
        """Gives the entry's value, if it has one."""
        compiled = self.stages.compile_entry(source, self.dictionary.classes, report)
        definitions = from_compiler(compiled)
        entry = definitions.words.get(ENTRY_FUNCTION)
        definitions, signature = _without_entry(definitions)
        start = len(source.text) - len(source.text.lstrip())
        place = source.line_span(Span(source, start, start).line)
        self.define(definitions, report, entry, place)
        if not entry or not signature or not self._call(self.latest[ENTRY_FUNCTION].address, report, place):
            return None
        return None if signature.type == "void" else shown(self.machine.result, signature.type, self.machine)

    def define(
        self, definitions: Definitions, report: Report, entry: Word | None = None, place: Span | None = None
    ) -> None:
        """All is built before anything is changed."""
        old = new = self.dictionary
        if any(definitions):
            new = self.linker.define(old, definitions)
        part = entry and self.linker.place_entry(new, ENTRY_FUNCTION, entry)
        self.cycles = 0
        self.latest = {name: new.words[name] for name in definitions.words}
        if new is not old:
            self.machine.install(new)
            for address in _fresh_statics(old, new, definitions):
                self.machine.ram[address] = 0
            warn_of_consequences(old, new, report)
            self._set_up_os(definitions, report, place)
        if part:
            self.machine.place_entry(part)
            self.latest |= part.words

    def _set_up_os(self, definitions: Definitions, report: Report, place: Span | None) -> None:
        if HEAP_CLASS in definitions.classes:
            hint = "variables, objects and the screen are cleared; :undo goes back"
            report.warning(f"a new {HEAP_CLASS} needs a new heap, so the machine has restarted", hint=hint)
            self.restart(report)
            return
        for name in ("Math", *sorted(set(OS_CLASSES) - {"Math", "Sys"})):  # the others may need Math's
            if name in definitions.classes and f"{name}.init" in definitions.words:
                self._call(self.dictionary.target(f"{name}.init"), report, place)

    def _call(self, address: int, report: Report, place: Span | None) -> bool:
        """True if the function returns."""
        machine = self.machine
        ram, began = machine.ram.tobytes(), machine.time
        keys, self.keys = timed_from(began, self.keys), []
        machine.begin_call(address)
        ending: Ending = (self.viewer.run if self.viewer.window else machine.run)(self.bound, keys)
        self.cycles = machine.time - began
        machine.press(0)
        if ending == "returned":
            return True
        if isinstance(ending, str):  # no trap, so it may be anywhere
            machine.leave_shared_routine()
        diagnostic, ran_out_of_room = explain(ending, machine, self.cycles)
        if ran_out_of_room:
            machine.restore(ram)
            diagnostic = diagnostic._replace(
                notes=(*diagnostic.notes, "RAM is back as it was before this entry")
            )
        elif ending in ("interrupted", "endless"):
            machine.finish_os_call()
        report.extend([diagnostic._replace(span=place)])
        return False


def _without_entry(definitions: Definitions) -> tuple[Definitions, Subroutine | None]:
    """The statements of an entry are compiled as a function, which is not to stay."""
    classes, additions, words = definitions
    signature = additions[HOME].subroutines.get(ENTRY)
    lasting = {name: found for name, found in additions[HOME].subroutines.items() if name != ENTRY}
    additions = additions | {HOME: additions[HOME]._replace(subroutines=lasting)}
    additions = {name: added for name, added in additions.items() if added != NO_MEMBERS}
    words = {name: word for name, word in words.items() if name != ENTRY_FUNCTION}
    return Definitions(classes, additions, words), signature


def _fresh_statics(old: Dictionary, new: Dictionary, definitions: Definitions) -> Iterator[int]:
    """Those that start at 0: declared by this entry, or not known by name and type from the class before."""
    for class_name, added in definitions.additions.items():
        yield from (new.statics[class_name][variable.name] for variable in added.variables)
    for class_name in definitions.classes:
        known = {(v.name, v.type) for v in old.variables(class_name, "static") if v.name.isidentifier()}
        for variable in new.variables(class_name, "static"):
            if (variable.name, variable.type) not in known:
                yield new.statics[class_name][variable.name]
