"""Either emulator, as the debugger sees it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache

from n2t_cpu_emulator.debug import places
from n2t_cpu_emulator.debug.assembly import POINTERS
from n2t_cpu_emulator.debug.code import ASM, JACK, LONGEST_ROUTINE, VM, Code, HackCode, code_of, loaded_in
from n2t_cpu_emulator.debug.panes import panes_of
from n2t_cpu_emulator.debug.probes import FIRST_SLOT, PC, ProbedEngine, copy_state
from n2t_cpu_emulator.debug.scope import MachineScope, ProgramScope, fields_of
from n2t_cpu_emulator.debug.strings import Strings
from n2t_cpu_emulator.debug.values import primitive_text
from n2t_cpu_emulator.emulator import Emulator
from n2t_cpu_emulator.engine.engine import LONGEST_PERIOD
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, Call, depth_of_sys_error
from n2t_cpu_emulator.vm.faults import sys_error
from n2t_cpu_emulator.vm.instructions import SAVED_POINTERS
from n2t_shared.debugger.stops import Arrival, Change, MachineStop, Write
from n2t_shared.debugger.target import Frame, Location, Pane, Restore, Scope, Stride, Target
from n2t_shared.debugger.terms import ALWAYS, At, Named, Number, Term, Value, evaluate, leaves
from n2t_shared.diagnostics import Diagnostic, InputError, SourceError
from n2t_shared.hack import HEAP, KBD, LCL, SCREEN, signed
from n2t_shared.source import Source

KEPT_ENGINES = 8  # each has compiled code for one set of stops


class ProgramTarget(Target):
    def __init__(self, emulator: Emulator) -> None:
        super().__init__(emulator)
        self.emulator = emulator
        self.marked: list[int] = []
        self.writes: dict[Write, int] = {}
        self._loaded: object = None
        self._probed = lru_cache(KEPT_ENGINES)(ProbedEngine)
        self._strings_of = lru_cache(1)(Strings)

    @property
    def code(self) -> Code:
        if self._loaded is not (loaded := loaded_in(self.emulator)):
            self._loaded, self._code = loaded, code_of(self.emulator)
        return self._code

    @property
    def memory(self) -> memoryview:
        return self.emulator.engine.memory

    @property
    def pc(self) -> int:
        return self.code.resolved(self.emulator.engine.pc)

    def calls(self) -> list[Call]:
        return [*self.code.calls(self.memory, self.pc)]

    def save(self) -> Restore:
        emulator, engine = self.emulator, self.emulator.engine
        attributes, program, snapshot = vars(emulator).copy(), engine.program, engine.snapshot()

        def restore() -> None:
            vars(emulator).update(attributes)
            if engine.program is not program:
                engine.use(program)
            engine.restore(snapshot)
            engine.disturb()

        return restore

    def can_compile(self, stop: MachineStop) -> bool:
        names = () if isinstance(stop, Write) else (n.name for n in leaves(stop.term) if isinstance(n, Named))
        return {PC, *self.emulator.named_cells}.issuperset(names)

    @contextmanager
    def watching(self, stops: Sequence[MachineStop], is_first: bool) -> Iterator[None]:
        """The run goes on in an engine of its own, so that the plain one keeps its code for replays."""
        self.writes = {}
        stops = tuple(dict.fromkeys(stop for stop in stops if isinstance(stop, Write) or not is_first))
        if not stops:
            yield
            return
        emulator, plain = self.emulator, self.emulator.engine
        engine = self._probed(plain.program, stops, tuple(emulator.named_cells.items()), emulator.tuning)
        copy_state(plain, engine)
        for slot, stop in enumerate(stops, FIRST_SLOT):
            with suppress(InputError):
                engine.write(slot, evaluate(stop.term, self) if isinstance(stop, Change) else 0)
        emulator.engine = engine
        try:
            yield
        finally:
            emulator.engine = plain
            copy_state(engine, plain)
            slots = zip(stops, engine.memory[FIRST_SLOT:], strict=False)
            self.writes = {stop: word - 1 for stop, word in slots if word and isinstance(stop, Write)}

    def written(self, stop: Write) -> int | None:
        return self.writes.get(stop)

    def mishaps(self) -> list[MachineStop]:
        entry = self.code.entries.get(ERROR_FUNCTION)
        return [Arrival(At(frozenset([entry])))] if entry is not None and self.code.has_frames else []

    def failure(self) -> Diagnostic | None:
        calls = self.calls()
        names = [call.place.function.name for call in calls]
        if (depth := depth_of_sys_error(names)) is None:
            return self.emulator.failure(LONGEST_PERIOD)
        error_code = signed(self.memory[calls[depth].frame.arg % HEAP])
        claim, hint = sys_error(error_code, names[depth + 1] if depth + 1 < len(names) else "")
        frames = self.frames(self.levels[0])[depth + 1 :]
        place = next((frame.place for frame in frames if frame.is_own), None)
        return Diagnostic(f"the program {claim}", place, hint)

    def settle(self, move: Callable[[], object]) -> None:
        for _ in range(LONGEST_ROUTINE if self.code.has_frames else 0):
            if self.pc in self.code.starts(VM) or self.pc >= self.code.size or self._is_at_end_loop():
                return
            move()

    def _is_at_end_loop(self) -> bool:
        return self.code.program.successors(self.pc + 1) == (self.pc,) and not self.code.vm_place(self.pc)

    def peek(self, address: int) -> int:
        if address > KBD:
            raise SourceError(
                f"there is no RAM at address {signed(address)}", hint=f"it runs from 0 to {KBD}"
            )
        return self.memory[address]

    def poke(self, address: int, word: int) -> None:
        self.peek(address)
        self.emulator.engine.write(address, word)

    def name_of(self, address: int) -> str:
        code = self.code
        for (owner, index), at in code.statics.items():
            if at == address:
                declared = code.classes[owner].symbols.static
                return f"{owner}.{declared[index].name if index < len(declared) else index}"
        names = {"KBD": KBD} | (POINTERS if code.has_frames or (code.entries and not code.files) else {})
        names |= {} if code.is_optimised else code.variables
        return next((name for name, at in names.items() if at == address), f"RAM[{address}]")

    def scope(self, frame: int) -> ProgramScope:
        calls = self.calls()
        if frame < len(calls):
            return ProgramScope(self, calls[frame].place, calls[frame].frame.pointers, fixed=True)
        return ProgramScope(self, self.code.vm_place(self.pc), SAVED_POINTERS, fixed=True)

    def script_scope(self) -> Scope:
        return MachineScope(self)

    def describe(self, word: int, value: Value) -> str:
        brief = self._brief(word, value.type)
        fields = fields_of(self, value._replace(term=Number(word)))
        if value.type == "String" or not fields or not 0 < word < SCREEN:
            return brief
        shown = (
            f"{name}: {self._brief(evaluate(term, self), kind)}" for name, (term, kind, _) in fields.items()
        )
        return f"{brief} {{{', '.join(shown)}}}"

    def _brief(self, word: int, kind: str) -> str:
        if text := primitive_text(word, kind):
            return text
        if kind == "String" and (text := self._strings_of(self.code).text(self.memory, word)):
            return f"{text} @{word}"
        return f"@{signed(word)}" if word else "null"

    def equals(self, name: str, text: str) -> Term:
        if name == "currentFunction" and ASM not in self.levels:
            return At(frozenset(pc for pc in range(self.code.size) if self.code.function_at(pc) == text))
        return super().equals(name, text)

    @property
    def levels(self) -> list[str]:
        return self.code.levels

    def frames(self, level: str) -> list[Frame]:
        code = self.code
        return [
            Frame(code.function_at(pc), code.nearest_place(pc, level), bool(code.place(pc, level)))
            for pc in [call.frame.pc for call in self.calls()] or [self.pc]
        ]

    def goal(self, stride: Stride, level: str, frame: int, backwards: bool) -> MachineStop | None:
        code, calls = self.code, self.calls()
        lcl = calls[frame].frame.lcl if frame < len(calls) else self.memory[LCL]
        if stride == "finish":
            if calls and frame == len(calls) - 1:
                raise SourceError(f"{self.frames(level)[frame].name} has no caller to go back to")
            return Arrival(places.after_return(code, lcl, backwards))
        if level == ASM:
            term = (
                ALWAYS if stride == "step" else places.next_instruction(code, self.memory, self.pc, backwards)
            )
        elif stride == "next":
            term = places.next_start(code, level, lcl) if code.entries else At(code.starts(level))
        else:
            term = ALWAYS if level == self.levels[-1] else At(code.starts(level))
        return None if term == ALWAYS and not self.emulator.context.script else Arrival(term)

    def sources(self) -> list[Source]:
        return list(self.code.sources)

    def at_line(self, source: Source, line: int) -> Location:
        return self._location(places.pcs_at_line(self.code, source, line), self.code.sources[source])

    def at_name(self, name: str, level: str, frame: int) -> Location:
        return self._location(
            [places.pc_of_name(self.code, name, level, self.frames(level)[frame].name)], level
        )

    def _location(self, pcs: list[int], level: str) -> Location:
        place, function = self.code.nearest_place(pcs[0], level), self.code.function_at(pcs[0])
        scope = ProgramScope(self, self.code.vm_place(pcs[0]), SAVED_POINTERS, fixed=False)
        return Location(At(frozenset(pcs)), Frame(function, place).description, place, scope)

    def place_names(self, frame: int) -> Iterable[str]:
        return self.code.entries or self.code.labels

    def panes(self, level: str, frame: int) -> list[Pane]:
        return panes_of(self, level, frame)

    def remarks(self) -> list[str]:
        code = self.code
        if code.is_optimised:
            return [
                "This code is optimised: its variables and calls cannot be shown, and its lines",
                "may run out of order or not at all. Translate it without -O to see them.",
            ]
        if isinstance(code, HackCode) and code.is_disassembled:
            return ["There is no fresh source map, so this is a disassembly. 'Assembler -g' writes one."]
        if JACK not in code.levels and "Main.main" in code.entries:
            return ["To step through Jack, build every stage with -g."]
        return []

    def mark(self) -> None:
        self.marked = self.memory[: KBD + 1].tolist()
