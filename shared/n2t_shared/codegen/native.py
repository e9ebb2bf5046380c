"""The native tier: wasmtime turns routines into machine code. Importing this takes about 50 ms."""

import sys
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import wasmtime

from n2t_shared.codegen.ir import REASON, Routine
from n2t_shared.codegen.wasm_function import Function
from n2t_shared.codegen.wasm_printer import PAGE_BYTES, Target, first_module, module
from n2t_shared.codegen.wasm_words import FIRST_BYTE

MOST_MODULES = 2000  # wasmtime allows five times as many


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_tail_call = True
    config.parallel_compilation = False  # a module has few functions, and a large one takes 70 MB to compile
    config.macos_use_mach_ports = False  # they do not mix with starting other processes
    if _address_space_is_limited():
        # By default wasmtime reserves 4 GB for each memory, which saves it from checking addresses.
        config.memory_reservation = config.memory_reservation_for_growth = config.memory_guard_size = 0
    return wasmtime.Engine(config)


def _address_space_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


class Module(NamedTuple):
    code: wasmtime.Module
    places: Mapping[int, int]  # by entry


class NativeCode:
    """Machine code and the memory that it works on.

    One thread may compile while another runs: wasmtime releases the interpreter's lock.
    """

    def __init__(self, cell_count: int, registers: Collection[int] = ()) -> None:
        self.target = target = Target(cell_count, registers)
        self.free_slots = count(1)
        self._module_count = 0
        self._engine = _engine()
        self._store = wasmtime.Store(self._engine)
        first = wasmtime.Module(self._engine, first_module(target))
        exports = wasmtime.Instance(self._store, first, []).exports(self._store)
        run, wasm_memory = exports["run"], exports["memory"]
        assert isinstance(run, wasmtime.Func) and isinstance(wasm_memory, wasmtime.Memory)
        self._run = run
        self._imports = [wasm_memory, exports["table"]]
        buffer = wasm_memory.get_buffer_ptr(self._store, target.page_count * PAGE_BYTES)
        buffer.store = self._store  # type: ignore[attr-defined]  # no view may outlive the memory
        all_bytes = memoryview(buffer).cast("B")
        self._exchange = all_bytes[:8].cast("I")
        self._places = all_bytes[target.places_byte :].cast("I")
        self.memory = all_bytes[FIRST_BYTE:].cast("H")[:cell_count]

    def compile(self, groups: Sequence[Sequence[Routine]]) -> Module:
        """The routines of a group share a function, in which they jump straight to each other."""
        texts, places = {}, {}
        for group, slot in zip(groups, self.free_slots, strict=False):
            function = Function(group, self.target, slot)
            texts[slot] = function.text()
            places.update(function.places())
        return self.compile_text(texts)._replace(places=places)

    def compile_text(self, functions: Mapping[int, str]) -> Module:
        return Module(wasmtime.Module(self._engine, module(functions, self.target)), {})

    @property
    def is_full(self) -> bool:
        """No code is freed until all of it is."""
        return self._module_count >= MOST_MODULES

    def add(self, module: Module) -> None:
        """Older code still jumps straight to the routines of its own group, even if these replace them."""
        wasmtime.Instance(self._store, module.code, self._imports)
        self._module_count += 1
        for entry, place in module.places.items():
            self._places[entry] = place

    def forget_routines(self) -> None:
        self._places[:] = memoryview(bytes(4 * REASON)).cast("I")

    def run(self, pc: int, fuel: int) -> tuple[int, int]:
        """Run from a routine's entry until one returns to the host. Gives the outcome and the fuel left."""
        exchange = self._exchange
        exchange[0], exchange[1] = pc, fuel
        self._run(self._store)
        return exchange[0], exchange[1]
