"""The words in which a translation differs from its VM code, and their names in the VM's terms."""

from collections.abc import Iterator
from itertools import islice

from n2t_cpu_emulator.debug.assembly import POINTERS
from n2t_cpu_emulator.debug.code import VMCode
from n2t_cpu_emulator.debug.lockstep import Activation, Side
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, LCL, SP, STACK, TEMP, signed

MOST_DIFFERENCES = 6
LONGEST_LOOP = 100_000  # VM steps


class Differences:
    def __init__(self, source: VMCode, vm: Side, hack: Side, statics: dict[int, int]) -> None:
        self.source = source
        self.vm = vm
        self.hack = hack
        self.statics = statics  # for each one's address in the VM, that in the computer

    def describe(self, ours: int, theirs: int) -> str:
        wanted, found = self.vm.engine.memory[ours], self.hack.engine.memory[theirs]
        return f"{self._name(ours)} is {signed(found)}, not {signed(wanted)}"

    def found(self) -> list[tuple[int, int]]:
        """Each as its address in the VM, and in the computer.

        At rest in a loop, the two may be at different points of it: to be alike at one is enough.
        """
        engine, period = self.vm.engine, self.vm.period
        differences = [*islice(self._at_present(), MOST_DIFFERENCES)]
        if differences and period > 1:
            start = engine.snapshot()
            while differences and engine.time < start.time + min(period, LONGEST_LOOP):
                engine.step()
                differences = differences if any(self._at_present()) else []
            engine.restore(start)
        return differences

    def _at_present(self) -> Iterator[tuple[int, int]]:
        ours, theirs, calls = self.vm.engine.memory, self.hack.engine.memory, self.vm.calls
        top = min(ours[SP], HEAP)
        pointers = list(POINTERS.values())
        if self.vm.period > 1:
            # The assembly may be in the middle of a command, with its working values half pushed.
            locals_end = calls[-1].frame + self._local_count(calls[-1]) if calls else STACK
            pointers, top = pointers[1:], min(top, locals_end)
        yield from ((at, at) for at in pointers if ours[at] != theirs[at])
        stack = theirs[:top].tolist()
        for at in (call.frame - FRAME_SIZE for call in calls if STACK + FRAME_SIZE <= call.frame <= top):
            stack[at] = ours[at]
        if stack[STACK:] != ours[STACK:top].tolist():
            yield from ((at, at) for at in range(STACK, top) if ours[at] != stack[at])
        yield from ((at, other) for at, other in self.statics.items() if ours[at] != theirs[other])
        if ours[HEAP:KBD].tobytes() != theirs[HEAP:KBD].tobytes():
            yield from ((at, at) for at in range(HEAP, KBD) if ours[at] != theirs[at])
        yield from ((at, at) for at in self._loose_words() if ours[at] != theirs[at])

    def _loose_words(self) -> list[int]:
        """Code with no functions is tested by what it pops into segments that may lie anywhere."""
        if self.source.entries:
            return []
        memory = self.vm.engine.memory
        bases = {"temp": TEMP, "local": memory[LCL], "argument": memory[ARG]}
        pops = (command for command in self.source.layout.commands if command.op == "pop")
        return sorted({at for _, name, i, _ in pops if name in bases and (at := bases[name] + i) < HEAP})

    def _local_count(self, call: Activation) -> int:
        return self.source.layout.program.functions[call.function].local_count

    def _name(self, address: int) -> str:
        names = {at: name for name, at in POINTERS.items()}
        names |= {at: f"static {index} of {file}" for (file, index), at in self.source.statics.items()}
        memory, calls = self.vm.engine.memory, self.vm.calls
        if STACK <= memory[SP] - 1 == address:
            names[address] = "the top of the stack"
        first_argument = memory[ARG]
        for call in reversed([call for call in calls if STACK + FRAME_SIZE <= call.frame < HEAP]):
            saved, has_locals = call.frame - FRAME_SIZE, memory[SP] > call.frame
            names |= {
                at: f"argument {at - first_argument} of {call.function}"
                for at in range(first_argument, saved)
            }
            names |= {
                saved + at: f"the saved {name} of {call.function}" for name, at in POINTERS.items() if at
            }
            names |= {
                call.frame + i: f"local {i} of {call.function}"
                for i in range(self._local_count(call) if has_locals else 0)
            }
            first_argument = memory[saved + ARG]
        return names.get(address, f"RAM[{address}]")
