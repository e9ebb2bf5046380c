"""The native tier: wasmtime turns routines into machine code. Importing this takes about 50 ms."""

import sys
from collections.abc import Collection
from functools import cache

import wasmtime

from n2t_shared.codegen.wasm_printer import Groups, Target, wasm_module
from n2t_shared.codegen.wasm_words import FIRST_BYTE


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_tail_call = True
    config.parallel_compilation = False  # a module has few functions, and a large one takes 70 MB to compile
    if _address_space_is_limited():
        # By default wasmtime reserves 4 GB for each memory, which saves it from checking addresses.
        config.memory_reservation = config.memory_reservation_for_growth = config.memory_guard_size = 0
    return wasmtime.Engine(config)


def _address_space_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


class NativeCode:
    """Machine code and the memory that it works on.

    One thread may make a new one, or compile, while another runs: wasmtime releases the interpreter's lock.
    """

    def __init__(self, groups: Groups, cell_count: int, registers: Collection[int] = ()) -> None:
        self._target = Target(cell_count, registers)
        self._places_used = 0
        self._engine = _engine()
        self._store = wasmtime.Store(self._engine)
        exports = wasmtime.Instance(self._store, self.compile(groups), []).exports(self._store)
        run, wasm_memory = exports["run"], exports["memory"]
        assert isinstance(run, wasmtime.Func) and isinstance(wasm_memory, wasmtime.Memory)
        self._run = run
        self._imports = [wasm_memory, exports["table"]]
        buffer = wasm_memory.get_buffer_ptr(self._store, self._target.byte_count)
        buffer.store = self._store  # type: ignore[attr-defined]  # no view may outlive the memory
        self._bytes = memoryview(buffer).cast("B")
        self._exchange = self._bytes[:8].cast("I")
        self.memory = self._bytes[FIRST_BYTE:].cast("H")[:cell_count]

    def compile(self, groups: Groups) -> wasmtime.Module:
        text = wasm_module(groups, self._target, self._places_used)
        self._places_used += 1 + sum(map(len, groups))
        return wasmtime.Module(self._engine, text)

    def add(self, module: wasmtime.Module) -> None:
        """Older code still jumps straight to the routines of its own group, even if these replace them."""
        wasmtime.Instance(self._store, module, self._imports)

    def waive(self, reason: int) -> None:
        """From now on, a Bail for this reason goes on with the newest routine at its pc."""
        self._bytes[self._target.waivers_byte + reason] = True

    def run(self, pc: int, fuel: int) -> tuple[int, int]:
        """Run from a routine's entry until one returns to the host. Gives the outcome and the fuel left."""
        exchange = self._exchange
        exchange[0], exchange[1] = pc, fuel
        self._run(self._store)
        return exchange[0], exchange[1]
