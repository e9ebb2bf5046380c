"""Tells an idle loop that has no way out, which is an end, from one that never takes it."""

from collections.abc import Callable

from n2t_cpu_emulator.engine.coverage import visits_in
from n2t_cpu_emulator.engine.machine import Machine
from n2t_cpu_emulator.vm.call_stack import Call
from n2t_cpu_emulator.vm.faults import explain_stuck_loop
from n2t_cpu_emulator.vm.layout import VMPlace
from n2t_cpu_emulator.vm.loops import Loops
from n2t_shared.diagnostics import Diagnostic


def stuck_loop(
    machine: Machine, period: int, place_of: Callable[[int], VMPlace | None], calls: list[Call]
) -> Diagnostic | None:
    """For VM code, or a translation that keeps its frames, whose state repeats after so many cycles."""
    visits = visits_in(machine, period)
    places = [(visit.frame, place) for pc, visit in visits.items() if (place := place_of(pc))]
    if not places:
        return None
    # The calls that a pass makes all return, so the loop is in the outermost frame that runs.
    frame, owner = min(places, key=lambda found: found[0])
    ran = {place.number for lcl, place in places if lcl == frame and place.function is owner.function}
    loops = Loops(owner.function)
    extent = range(min(ran), max(ran) + 1)  # a loop written by hand may have no one label at its head
    loop = next((each for each in loops.ranges if extent[0] in each and extent[-1] in each), extent)
    if not (tests := ran.intersection(loops.exit_tests(loop))):
        return None
    callers = [call.place for call in calls if call.frame.lcl < frame]
    return explain_stuck_loop(owner._replace(number=loop.start), min(tests), callers)
