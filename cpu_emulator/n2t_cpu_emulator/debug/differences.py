"""The words in which a translation differs from its VM code, and their names in the VM's terms."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from n2t_cpu_emulator.debug.assembly import POINTERS
from n2t_cpu_emulator.debug.code import VMCode
from n2t_cpu_emulator.debug.lockstep import Activation, Side
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, SP, STACK, STATIC, TEMP, TEMP_SIZE, signed

MOST_DIFFERENCES = 6

type Difference = tuple[int, int | None]  # a word's address in the VM, and in the computer if it has one


class Differences:
    def __init__(self, source: VMCode, vm: Side, hack: Side, statics: dict[int, int]) -> None:
        self.source = source
        self.vm = vm
        self.hack = hack
        commands = source.layout.commands
        self.pops = {(name, index) for op, name, index, _ in commands if op == "pop"}
        temps = {TEMP + i for op, name, i, _ in commands if op in ("push", "pop") and name == "temp"}
        self.fixed = {at: at for at in sorted(temps)} | statics  # by address in the VM, that in the computer
        # A static that lacks the book's name may be in any word that has always had its value.
        free = sorted(set(range(STATIC, STACK)).difference(statics.values()))
        self.unnamed = {at: free for at in source.statics.values() if at not in statics}

    def describe(self, ours: int, theirs: int | None) -> str:
        wanted = signed(self.vm.engine.memory[ours])
        if theirs is None:
            return f"{self._name(ours)} is {wanted}, but no word from RAM[{STATIC}] on has kept its values"
        return f"{self._name(ours)} is {signed(self.hack.engine.memory[theirs])}, not {wanted}"

    def found(self) -> list[Difference]:
        """At rest in a loop, the two may be at different points of it: to be alike at one is enough."""
        vm, hack = self.vm, self.hack
        if vm.period <= 1:
            return [*islice(self._at_present(vm.engine.memory[SP], has_sp=True), MOST_DIFFERENCES)]
        # Above its lowest point, the stack may hold the working values of a command that is half done.
        top = min(memory[SP] for memory in vm.round_the_loop())
        heights = {memory[SP] for memory in hack.round_the_loop()}
        if vm.follows_calls and heights and top not in heights:
            while vm.engine.memory[SP] != top:
                vm.engine.step()
            return [(SP, SP)]
        differences = [*islice(self._at_present(top, has_sp=False), MOST_DIFFERENCES)]
        with closing(vm.round_the_loop()) as loop:
            is_alike = not differences or any(not any(self._at_present(top, has_sp=False)) for _ in loop)
        return [] if is_alike else differences

    def narrow_statics(self) -> None:
        """The two have met, and are alike."""
        ours, theirs = self.vm.engine.memory, self.hack.engine.memory
        for at, places in self.unnamed.items():
            self.unnamed[at] = [place for place in places if theirs[place] == ours[at]]

    def _at_present(self, top: int, has_sp: bool) -> Iterator[Difference]:
        ours, theirs = self.vm.engine.memory, self.hack.engine.memory
        if self.vm.follows_calls:
            pointers = (at for at in POINTERS.values() if has_sp or at != SP)
            yield from ((at, at) for at in pointers if ours[at] != theirs[at])
            yield from self._in_stack(min(top, HEAP))
        yield from ((at, other) for at, other in self.fixed.items() if ours[at] != theirs[other])
        for at, places in self.unnamed.items():
            if all(theirs[place] != ours[at] for place in places):
                yield at, places[0] if len(places) == 1 else None
        if ours[HEAP:KBD].tobytes() != theirs[HEAP:KBD].tobytes():
            yield from ((at, at) for at in range(HEAP, KBD) if ours[at] != theirs[at])
        yield from ((at, at) for at in self._loose_words() if ours[at] != theirs[at])

    def _in_stack(self, top: int) -> Iterator[Difference]:
        ours, stack = self.vm.engine.memory, self.hack.engine.memory[:top].tolist()
        for call in self.vm.calls:
            if STACK + FRAME_SIZE <= call.frame <= top:  # the return addresses differ
                stack[call.frame - FRAME_SIZE] = ours[call.frame - FRAME_SIZE]
        if stack[STACK:] != ours[STACK:top].tolist():
            yield from ((at, at) for at in range(STACK, top) if ours[at] != stack[at])

    def _loose_words(self) -> list[int]:
        """Code with no functions is tested by what it pops into segments that may lie anywhere."""
        if self.source.entries:
            return []
        bases = {name: self.vm.engine.memory[at] for name, at in SEGMENT_POINTERS.items()}
        return sorted({at for name, i in self.pops if name in bases and (at := bases[name] + i) < HEAP})

    def _local_count(self, call: Activation) -> int:
        return self.source.layout.program.functions[call.function].local_count

    def _name(self, address: int) -> str:
        names = {at: name for name, at in POINTERS.items()}
        names |= {TEMP + index: f"temp {index}" for index in range(TEMP_SIZE)}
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
