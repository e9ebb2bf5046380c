"""What stepping has seen of a program, which tells traces where to grow."""

from collections import Counter, defaultdict

from n2t_cpu_emulator.engine.machine import Machine

type Counts = memoryview | Counter[int]  # by pc


class Profile:
    def __init__(self, visits: Counts, jumps: Counts) -> None:
        self.visits = visits
        self.jumps = jumps

    def chance_of_jump(self, pc: int) -> float:
        return (self.jumps[pc] + 0.5) / (self.visits[pc] + 1)


class Sample(Profile):
    """Short stretches from all over a long run."""

    visits: Counter[int]

    def __init__(self) -> None:
        super().__init__(Counter(), Counter())
        self.targets: defaultdict[int, set[int]] = defaultdict(set)  # of jumps
        self.stretch_count = 0

    def add_stretch(self, machine: Machine, end: int) -> None:
        while machine.time < end:
            pc = machine.pc
            machine.step()
            self.visits[pc] += 1
            if machine.pc != pc + 1:
                self.jumps[pc] += 1
                self.targets[pc].add(machine.pc)
        self.stretch_count += 1
