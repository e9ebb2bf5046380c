"""--against: runs a translator's assembly beside its VM code, and finds where the two part ways.

They are compared at every call and every return, and at the end: there the standard mapping fixes the
pointers, the stack, temp, the statics, the heap and the screen. Return addresses and R13 to R15 may differ.
"""

from n2t_cpu_emulator.debug.code import VM, HackCode, VMCode
from n2t_cpu_emulator.debug.differences import Differences
from n2t_cpu_emulator.debug.lockstep import Event, KeysAtMeetings, Side
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.vm.instructions import VMProgram
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS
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

MOST_MEETINGS = 200_000  # since the last key, unless --cycles bounds the run
LONGEST_STRETCH = 500_000_000  # VM steps from one meeting to the next
CYCLES_PER_STEP, SPARE_CYCLES = 100, 1_000_000  # more than any translation needs
MOST_REPLAYED_STEPS = 1_000_000
TO_THE_END = "until it ends or waits for a key"


def check_translation(path: str, source: str, options: RunOptions, report: Report) -> None:
    """Raises InputError at the first difference."""
    hack = _loaded(path, options, report)
    vm = KeysAtMeetings(Context(report, options.builtin, RomLoader(), script=""))  # it sets up no frame
    vm.load(source, None)
    print(_Comparison(hack, vm, options).run())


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


def _looked_up[Key](symbols: dict[Key, str], addresses: dict[str, int]) -> dict[Key, int]:
    """Those that the assembly has. The course's own translator writes its symbols in lower case."""
    known = {name.lower(): address for name, address in addresses.items()} | addresses
    return {
        key: known[spelling]
        for key, symbol in symbols.items()
        for spelling in (symbol.lower(), symbol)
        if spelling in known
    }


def _deed(event: Event, callee: str) -> str:
    deeds = {
        "return": "returns",
        "halted": "stops",
        "waiting": "waits for a key",
        "running": "runs on and on",
    }
    return deeds.get(event, f"calls {callee}")


def _verdict(meetings: int, extent: str) -> str:
    return f"The translation agrees with the VM code at {meetings:,} calls and returns, {extent}"


class _Comparison:
    def __init__(self, hack: CPUEmulator, vm: KeysAtMeetings, options: RunOptions) -> None:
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
        self.differences = Differences(self.source, self.vm, self.hack, self.statics)
        self.last_meeting = self.vm.engine.snapshot()

    def run(self) -> str:
        self._start()
        vm, meetings, last_key, landmark = self.vm, 0, 0, None
        while self.bound is None or vm.engine.time < self.bound:
            if self.bound is None and meetings - last_key == MOST_MEETINGS:
                return self._run_to_end(meetings)
            event = self._meet(meetings)
            meetings += event in ("call", "return")
            if self.keyboard.key is not None and event != "halted":
                for side in (vm, self.hack):
                    side.engine.write(KBD, self.keyboard.key)
                self.keyboard.key, last_key, landmark = None, meetings, None
            elif event in ("halted", "waiting"):
                return _verdict(meetings, TO_THE_END)
            elif meetings & (meetings - 1) == 0:
                landmark = vm.engine.state()
            elif not vm.typist.waiting and vm.engine.state() == landmark:
                return _verdict(meetings, TO_THE_END)
        return _verdict(meetings, f"for its first {counted(vm.engine.time, 'step')}; the rest was not run")

    def _run_to_end(self, meetings: int) -> str:
        """To stop at every call is slow, so the rest of a long run is judged by its results."""
        if self.vm.typist.waiting:  # they could not go down at the same moment in both
            raise self._unfinished(meetings, "has not read its next key")
        for side in (self.vm, self.hack):
            side.stop_following_calls()
        self._meet(meetings)
        return _verdict(meetings, "and in its results when it ends or waits for a key")

    def _meet(self, meetings: int) -> Event:
        self.last_meeting = self.vm.engine.snapshot()
        event = self.vm.advance(LONGEST_STRETCH)
        if event == "running":
            raise self._unfinished(meetings, "is still running")
        self._follow(event, self.vm.engine.time - self.last_meeting.time)
        return event

    def _unfinished(self, meetings: int, state: str) -> SourceError:
        claim = (
            f"the VM code {state} after {counted(self.vm.engine.time, 'step')}, "
            f"and only its first {meetings:,} calls and returns could be compared"
        )
        return SourceError(claim, hint="use a program that ends; --cycles N compares the first N VM steps")

    def _start(self) -> None:
        """The VM code begins with the pointers and the stack that the bootstrap or the script has set up."""
        hack, vm, layout = self.hack, self.vm, self.source.layout
        if layout.program.boots:
            self._require_label(BOOT, None)
            given = hack.engine.memory[SP]
            if hack.advance(SPARE_CYCLES) != "call" or hack.engine.pc != self.entries[BOOT]:
                hint = f"the bootstrap sets SP to {STACK}, then calls {BOOT}"
                raise SourceError(
                    f"the assembly does not begin by calling {BOOT}", hack.emulator.place(), hint
                )
            if (top := hack.engine.memory[SP]) != STACK + FRAME_SIZE and not STACK <= top == given < HEAP:
                claim = f"the bootstrap comes to {BOOT} with SP = {signed(top)}, not {STACK + FRAME_SIZE}"
                raise SourceError(claim, hint=f"set SP to {STACK}, then call {BOOT} like any other function")
            hack.finish_call()
            if layout.program.functions[BOOT].local_count and (base := hack.engine.memory[LCL]) != top:
                claim = f"the bootstrap comes to {BOOT} with LCL = {signed(base)}, not {top}"
                raise SourceError(claim, hint="a call sets LCL to SP")
        top = hack.engine.memory[SP] = hack.engine.memory[SP] or STACK
        bases = (hack.engine.memory[pointer] for pointer in SEGMENT_POINTERS.values())
        hack.litter(min((base for base in bases if base > top), default=HEAP))  # a script's segments stay 0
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
        last_pc = min(vm.engine.pc, self.source.size - 1)
        function = vm.calls[-1].function if vm.calls else self.source.function_at(last_pc)
        callee = vm.functions[vm.engine.pc] if event == "call" else ""
        moment = _deed(event, callee)
        if callee:
            self._require_label(callee, self._replay(None)[1])
        hack.engine.memory[KBD] = vm.engine.memory[KBD]
        try:
            theirs = hack.advance(CYCLES_PER_STEP * steps + SPARE_CYCLES)
        except InputError as error:
            fault = error.diagnostics[0]
            raise self._parting(function, moment, f"the assembly fails: {fault.message}") from None
        if theirs == "running" and vm.period > 1 and not self.differences.found():
            return  # its form of the loop may be too long for the engine to see it come round
        if theirs != event or (callee and hack.engine.pc != self.entries[callee]):
            other = _deed(theirs, hack.functions.get(hack.engine.pc, ""))
            raise self._parting(function, moment, f"the assembly {other}")
        if vm.period and not hack.period:
            raise self._parting(function, moment, "the assembly runs past its last instruction")
        if callee and hack.engine.memory[LCL] != vm.engine.memory[LCL]:
            hack.finish_call()
        for side in (vm, hack):
            if callee:
                side.enter(callee)
            elif event == "return":
                side.calls.pop()
        if differences := self.differences.found():
            first, *others = (self.differences.describe(*addresses) for addresses in differences)
            raise self._parting(function, moment, first, differences[0][0], others)
        if vm.period <= 1:
            self.differences.narrow_statics()
        if callee:  # earlier calls leave zeros behind, just where its locals will be
            for side in (vm, hack):
                side.litter(side.engine.memory[SP] + self.source.layout.program.functions[callee].local_count)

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
