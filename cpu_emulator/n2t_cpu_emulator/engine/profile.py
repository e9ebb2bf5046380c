"""What stepping has seen of a program, which tells traces where to grow."""

from collections import defaultdict


class Profile:
    def __init__(self) -> None:
        self.visits: defaultdict[int, int] = defaultdict(int)  # by pc
        self.jumps: defaultdict[int, int] = defaultdict(int)

    def chance_of_jump(self, pc: int) -> float:
        return (self.jumps.get(pc, 0) + 0.5) / (self.visits.get(pc, 0) + 1)


class Sample(Profile):
    """Short stretches from all over a long run."""

    def __init__(self) -> None:
        super().__init__()
        self.targets: defaultdict[int, set[int]] = defaultdict(set)  # of jumps

    def note(self, pc: int, following: int) -> None:
        self.visits[pc] += 1
        if following != pc + 1:
            self.jumps[pc] += 1
            self.targets[pc].add(following)
