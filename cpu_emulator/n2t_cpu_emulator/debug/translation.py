"""--against: runs a translator's assembly beside its VM code, and finds where the two part ways.

They are compared at every call and every return, and at the end: there the standard mapping fixes the
pointers, the stack, the statics, the heap and the screen. Return addresses and R5 to R15 may differ.
"""

from typing import TypeVar

from n2t_cpu_emulator.debug.code import TOP_LEVEL, VM, HackCode, VMCode
from n2t_cpu_emulator.debug.differences import Differences
from n2t_cpu_emulator.debug.lockstep import Event, Side
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_cpu_emulator.vm.instructions import VMProgram
from n2t_shared.batch.jobs import checked_simulator, find_jobs
from n2t_shared.debugger.script_drive import ScriptDrive
from n2t_shared.diagnostics import InputError, Report, SourceError, counted
from n2t_shared.files import has_extension, require_file
from n2t_shared.hack import FRAME_SIZE, HEAP, KBD, LCL, SP, STACK, STATIC, signed
from n2t_shared.rom_loader import RomLoader
from n2t_shared.script.parser import Command
from n2t_shared.simulation.options import RunOptions, apply_settings
from n2t_shared.simulation.simulator import Context
from n2t_shared.source import Span
from n2t_shared.vm.linker import BOOT
from n2t_shared.vm.symbols import escaped, static_symbol

MOST_MEETINGS = 200_000  # unless --cycles bounds the run
LONGEST_STRETCH = 100_000_000  # VM steps with no call or return
CYCLES_PER_STEP, SPARE_CYCLES = 500, 1_000_000  # more than any translation needs
MOST_REPLAYED_STEPS = 1_000_000

Key = TypeVar("Key")


class _KeysAtMeetings(VMEmulator):
    """A key goes down when the two runs next meet, which is the same moment in both."""

    key: int | None = None

    def press(self, key: int) -> None:
        self.key = key


def check_translation(path: str, source: str, options: RunOptions, report: Report) -> None:
    """Raises InputError at the first difference."""
    hack = _loaded(path, options, report)
    vm = _KeysAtMeetings(Context(report, options.builtin, RomLoader(), script=""))  # it sets up no frame
    vm.load(source, None)
    print(_Comparison(hack, vm, options, report).run())


def _loaded(path: str, options: RunOptions, report: Report) -> CPUEmulator:
    """A script gives the program, and the `set` commands before its first loop or instruction."""
    if not has_extension(require_file(path), ".tst"):
        hack = CPUEmulator(Context(report, (), RomLoader(), None))
        hack.load(path, None)
        apply_settings(hack, options)
        return hack
    [job] = find_jobs(path, CPUEmulator.name)
    report.extend(job.faults)
    simulator = checked_simulator(job.script, CPUEmulator, options, RomLoader(), report)
    drive = ScriptDrive(simulator.debug_target(), job.script, options)
    while isinstance(step := drive.step, Command) and step.name not in (CPUEmulator.step_command, "output"):
        drive.advance(1, [], is_first=True, stop_when_idle=False)
    assert isinstance(simulator, CPUEmulator)
    return simulator


def _looked_up(symbols: dict[Key, str], addresses: dict[str, int]) -> dict[Key, int]:
    """Those that the assembly has. The course's own translator writes its symbols in lower case."""
    known = {name.lower(): address for name, address in addresses.items()} | addresses
    return {
        key: known[spelling]
        for key, symbol in symbols.items()
        for spelling in (symbol.lower(), symbol)
        if spelling in known
    }


class _Comparison:
    def __init__(self, hack: CPUEmulator, vm: _KeysAtMeetings, options: RunOptions, report: Report) -> None:
        self.source, self.assembly = VMCode(vm.layout), HackCode(hack.rom)
        if self.assembly.is_optimised or self.assembly.is_disassembled:
            hint = "give the .asm file of a translation that is not optimised"
            raise SourceError(
                "this program does not show the standard mapping's labels and frames", hint=hint
            )
        self.source.program = VMProgram(vm.layout, takes_shortcuts=False)  # a translation takes none
        vm.engine.use(self.source.program)
        self.bound = options.cycles
        self.keyboard = vm
        self.entries = _looked_up({name: escaped(name) for name in self.source.entries}, self.assembly.labels)
        sites = frozenset(self.assembly.labels.values()) | self.assembly.return_sites
        self.vm = Side(vm, self.source.entries, self.source.return_sites, options.keys)
        self.hack = Side(hack, self.entries, sites, [])
        symbols = {address: static_symbol(*static) for static, address in self.source.statics.items()}
        self.statics = _looked_up(symbols, self.assembly.variables)
        if self.source.statics and not self.statics:
            report.warning("no static has the book's name, File.i, so the statics are not compared")
        self.differences = Differences(self.source, self.vm, self.hack, self.statics)
        self.last_meeting = self.vm.engine.snapshot()

    def run(self) -> str:
        self._start()
        engine, meetings, landmark = self.vm.engine, 0, None
        while engine.time < self.bound if self.bound is not None else meetings < MOST_MEETINGS:
            self.last_meeting = engine.snapshot()
            event = self.vm.advance(LONGEST_STRETCH if self.bound is None else self.bound - engine.time)
            if event == "running":
                break
            self._follow(event, engine.time - self.last_meeting.time)
            if event == "rest":
                return self._verdict(meetings, "until it ends or waits for a key")
            meetings += 1
            if self.keyboard.key is not None:
                engine.memory[KBD] = self.hack.engine.memory[KBD] = self.keyboard.key
                self.keyboard.key = landmark = None
            elif meetings & (meetings - 1) == 0:
                landmark = engine.state()
            elif not self.vm.typist.waiting and engine.state() == landmark:
                return self._verdict(meetings, "until it ends or waits for a key")
        return self._verdict(meetings, "as far as they were run; --cycles N runs N VM steps")

    def _verdict(self, meetings: int, extent: str) -> str:
        return f"The translation agrees with the VM code at {meetings:,} calls and returns, {extent}"

    def _start(self) -> None:
        """The VM code begins with the pointers and the stack that the bootstrap or the script has set up."""
        hack, vm, layout = self.hack, self.vm, self.source.layout
        if layout.program.boots:
            self._require_label(BOOT, None)
            if hack.advance(SPARE_CYCLES) != "call" or hack.engine.pc != self.entries[BOOT]:
                hint = f"the bootstrap sets SP to {STACK}, then calls {BOOT}"
                raise SourceError(
                    f"the assembly does not begin by calling {BOOT}", hack.emulator.place(), hint
                )
            if not STACK <= hack.engine.memory[SP] < HEAP:
                claim = f"the bootstrap comes to {BOOT} with SP = {signed(hack.engine.memory[SP])}"
                raise SourceError(claim, hint=f"set SP to {STACK} before the call")
        hack.engine.memory[SP] = hack.engine.memory[SP] or STACK
        for part in (slice(STATIC), slice(STACK, KBD + 1)):
            vm.engine.memory[part] = hack.engine.memory[part]
        for address, theirs in self.statics.items():
            vm.engine.memory[address] = hack.engine.memory[theirs]
        if (function := self.source.function_at(vm.engine.pc)) in self.source.entries:
            if STACK + FRAME_SIZE <= (frame := vm.engine.memory[LCL]) < HEAP:
                vm.engine.memory[frame - FRAME_SIZE] = layout.end
            hack.enter(function)
            vm.enter(function)

    def _require_label(self, function: str, call: Span | None) -> None:
        if function not in self.entries:
            file = self.source.layout.scope(self.source.entries[function]).file
            hint = "a function's code begins with its name as a label"
            if file.supplied:
                hint = "translate the OS with the program: JackOS copies its classes into the folder"
            raise SourceError(f"the assembly has no label ({function})", call, hint)

    def _follow(self, event: Event, steps: int) -> None:
        """Take the assembly to where the VM code has come, and compare the two."""
        vm, hack = self.vm, self.hack
        function = vm.calls[-1].function if vm.calls else TOP_LEVEL
        callee = vm.functions[vm.engine.pc] if event == "call" else ""
        moment = {"call": f"calls {callee}", "return": "returns"}.get(event, "stops")
        if callee:
            self._require_label(callee, self._replay(None)[1])
        try:
            theirs = hack.advance(CYCLES_PER_STEP * steps + SPARE_CYCLES)
        except InputError as error:
            fault = error.diagnostics[0]
            raise self._parting(function, moment, f"the assembly fails: {fault.message}") from None
        if theirs == "running" and vm.period > 1 and not self.differences.found():
            return  # its form of the loop may be too long for the engine to see it come round
        if theirs != event or (callee and hack.engine.pc != self.entries[callee]):
            done = {"call": f"calls {hack.functions.get(hack.engine.pc)}", "return": "returns"}
            other = done.get(theirs, "runs on and on" if theirs == "running" else "stops")
            raise self._parting(function, moment, f"the assembly {other}")
        for side in (vm, hack):
            if callee:
                side.enter(callee)
            elif event == "return":
                side.calls.pop()
        if differences := self.differences.found():
            first, *others = (self.differences.describe(*addresses) for addresses in differences)
            raise self._parting(function, moment, first, differences[0][0], others)

    def _replay(self, address: int | None) -> tuple[Span | None, Span | None]:
        """Since the last meeting: the last VM command to change an address, and the last of all."""
        machine = Machine(self.source.program, self.vm.emulator.tuning)
        machine.restore(self.last_meeting._replace(time=0))
        steps = self.vm.engine.time - self.last_meeting.time
        machine.run(max(0, steps - MOST_REPLAYED_STEPS))
        writer = last = None
        while machine.time < steps:
            last, before = self.source.place(machine.pc, VM), machine.memory[address or 0]
            machine.step()
            writer = last if address is not None and machine.memory[address] != before else writer
        return writer, last

    def _parting(
        self,
        function: str,
        moment: str,
        difference: str,
        address: int | None = None,
        others: list[str] | None = None,
    ) -> SourceError:
        writer, last = self._replay(address)
        hack, notes = self.hack.emulator, [f"also, {other}" for other in others or ()]
        where = f", at {place.place}" if (place := hack.place()) else ""
        notes.append(
            f"after {counted(self.vm.engine.time, 'VM step')}; the assembly is in cycle {hack.time:,}{where}"
        )
        if address is None:
            hint = "look at the jumps, comparisons, calls and returns that lead up to this command"
        elif writer:
            hint = "this command was the last to change that word: look at it, and at those that feed it"
        else:
            hint = "no VM command has changed that word since the last call or return, but the assembly has"
        claim = f"the translation parts from the VM code in {function}: when that {moment}, {difference}"
        return SourceError(claim, writer or last, hint, notes)
