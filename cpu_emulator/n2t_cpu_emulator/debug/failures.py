"""How Hack code has failed, as far as its maps show the VM code."""

from contextlib import suppress

from n2t_cpu_emulator.debug.code import LONGEST_ROUTINE, HackCode
from n2t_cpu_emulator.debug.optimised_loop import OptimisedLoop
from n2t_cpu_emulator.engine.machine import Machine, Trap
from n2t_cpu_emulator.vm.call_stack import ERROR_FUNCTION, Call, is_ending
from n2t_cpu_emulator.vm.faults import explain_sys_error
from n2t_cpu_emulator.vm.stuck_loop import stuck_loop
from n2t_shared.diagnostics import Diagnostic


def sys_error_in(code: HackCode, machine: Machine) -> Diagnostic | None:
    """For a program that has entered Sys.error. A student's own may have returned."""
    if code.has_frames:
        ahead, calls = _at_next_command(code, machine)
        return explain_sys_error(calls, ahead.memory)
    if (start := code.entries.get(ERROR_FUNCTION)) is None:
        return None
    end = min((pc for pc in code.entries.values() if pc > start), default=code.size)
    if any(code.vm_place(pc) and code.program.successors(pc) is None for pc in range(start, end)):
        return None
    hint = "its code is on the screen; translate without -O to see the code's meaning and the calls here"
    return Diagnostic(f"the program stopped with {ERROR_FUNCTION}", hint=hint)


def stuck_loop_in(code: HackCode, machine: Machine, period: int) -> Diagnostic | None:
    if code.is_optimised:
        return OptimisedLoop(code, machine, period).fault()
    ahead, calls = _at_next_command(code, machine)
    return None if is_ending(calls) else stuck_loop(ahead, period, code.vm_place, calls)


def _at_next_command(code: HackCode, machine: Machine) -> tuple[Machine, list[Call]]:
    """A copy, and its calls. Within a shared call or return, the frames are only half made."""
    ahead = Machine(machine.program, machine.tuning)
    ahead.restore(machine.snapshot())
    with suppress(Trap):
        for _ in range(LONGEST_ROUTINE):
            if code.vm_place(ahead.pc):
                break
            ahead.step()
    return ahead, [*code.calls(ahead.memory, ahead.pc)]
