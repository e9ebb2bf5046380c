"""The native tier: wasmtime turns routines into machine code. Importing this takes about 50 ms."""

import sys
from collections.abc import Collection, Sequence
from functools import cache

import wasmtime

from n2t_shared.codegen.ir import Routine
from n2t_shared.codegen.wasm_printer import wasm_module
from n2t_shared.codegen.wasm_words import FIRST_BYTE


@cache
def _engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_tail_call = True
    if _address_space_is_limited():
        # By default wasmtime reserves 4 GB for each memory, which saves it from checking addresses.
        config.memory_reservation = config.memory_reservation_for_growth = config.memory_guard_size = 0
        config.parallel_compilation = False
    return wasmtime.Engine(config)


def _address_space_is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def compile_module(
    groups: Sequence[Sequence[Routine]], cell_count: int, first: bool, registers: Collection[int] = ()
) -> wasmtime.Module:
    """Another thread may do this while code runs: wasmtime releases the interpreter's lock."""
    return wasmtime.Module(_engine(), wasm_module(groups, cell_count, first, registers))


class NativeCode:
    """Machine code and the memory that it works on, which starts as a copy of the one given."""

    def __init__(self, first_module: wasmtime.Module, memory: memoryview) -> None:
        self._store = wasmtime.Store(_engine())
        exports = wasmtime.Instance(self._store, first_module, []).exports(self._store)
        run, wasm_memory = exports["run"], exports["memory"]
        assert isinstance(run, wasmtime.Func) and isinstance(wasm_memory, wasmtime.Memory)
        self._run = run
        self._imports = [wasm_memory, exports["table"]]
        buffer = wasm_memory.get_buffer_ptr(self._store, FIRST_BYTE + memory.nbytes)
        buffer.store = self._store  # type: ignore[attr-defined]  # no view may outlive the memory
        self._exchange = memoryview(buffer).cast("B")[:8].cast("I")
        self.memory = memoryview(buffer).cast("B")[FIRST_BYTE:].cast("H")
        self.memory[:] = memory

    def add(self, later_module: wasmtime.Module) -> None:
        wasmtime.Instance(self._store, later_module, self._imports)

    def run(self, pc: int, fuel: int) -> tuple[int, int]:
        """Run from a routine's entry until one returns to the host. Gives the outcome and the fuel left."""
        exchange = self._exchange
        exchange[0], exchange[1] = pc, fuel
        self._run(self._store)
        return exchange[0], exchange[1]
