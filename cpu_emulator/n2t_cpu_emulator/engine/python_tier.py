"""Runs a program's first moments as Python: steps, and traces of its loops. A short run needs no more."""

from collections import Counter
from time import perf_counter

from n2t_cpu_emulator.engine.frames import frame_in
from n2t_cpu_emulator.engine.machine import Machine, Trap
from n2t_cpu_emulator.engine.profile import Profile
from n2t_cpu_emulator.engine.tracer import Growth, Tracer
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON, Compiled
from n2t_shared.codegen.python_printer import compile_python

STEPS_SLICE, TRACES_SLICE = 5_000, 50_000  # cycles between looks at the clock
HEAT = 16  # of an arrival: steps are far slower here than in machine code


class PythonTier:
    def __init__(self, machine: Machine) -> None:
        self.traces: dict[int, Compiled] = {}
        self.tracer = Tracer(machine.program, self.traces, Profile(Counter(), Counter()))
        self.heats: Counter[int] = Counter()

    def run(self, machine: Machine, end: int) -> None:
        """Up to a time, unless the machine's seconds for this tier run out."""
        while machine.time < end and machine.python_seconds > 0:
            began = perf_counter()
            try:
                if machine.pc in self.traces:
                    self._run_traces(machine, end)
                elif self.heats[machine.pc] > machine.tuning.hot:
                    growth = Growth(self.tracer, machine.pc, frame_in(machine.memory), machine.memory)
                    self.traces[machine.pc] = compile_python(growth.trace().routine)
                    self.heats.clear()
                else:
                    self._learn(machine, min(end, machine.time + STEPS_SLICE))
            finally:
                machine.python_seconds -= perf_counter() - began

    def _run_traces(self, machine: Machine, end: int) -> None:
        traces, memory, pc = self.traces, machine.memory, machine.pc
        given = fuel = min(end - machine.time, TRACES_SLICE)
        while pc in traces:
            pc, fuel = traces[pc](memory, fuel)
        reason, machine.pc = divmod(pc, REASON)
        machine.time += given - fuel
        if not reason:
            self.heats[pc] += HEAT
        elif reason != OUT_OF_FUEL:
            machine.step_until(min(end, machine.time + 1))
        elif given < TRACES_SLICE:
            machine.step_until(end)

    def _learn(self, machine: Machine, end: int) -> None:
        """Step until there is a trace to run or to make, and note the way."""
        traces, heats, profile, hot = self.traces, self.heats, self.tracer.profile, machine.tuning.hot
        steps, memory, pc, fuel = machine.steps, machine.memory, machine.pc, end - machine.time
        visits, is_hot, following = profile.visits, False, 0
        while fuel and pc not in traces and not is_hot:
            function, operand = steps[pc]
            following, fuel = function(memory, fuel, pc, operand)
            visits[pc] += 1
            if following != pc + 1:
                if following >= REASON:
                    break
                profile.jumps[pc] += 1
                heats[following] += HEAT * (1 + (following <= pc))
                is_hot = heats[following] > hot
            pc = following
        machine.pc, machine.time = pc, end - fuel
        if following >= REASON:
            raise Trap(following // REASON)
