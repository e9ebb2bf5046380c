"""Seeded random VM code that no Jack compiler would write.

Values stay on the stack across labels and calls, jumps go into the middle of loops, and functions read the
`temp`, THIS and THAT that others left.
"""

from random import Random

POINTED_AT = range(3000, 3020)
FUEL = 6000  # the address of a count that bounds the backward jumps and the calls
LOG = 6001  # and that of a running sum of values

BURN = f"""function Fuel.burn 0
push constant {FUEL}\npop pointer 1\npush that 0\npush constant 1\nadd\npop that 0
push that 0\npush constant 150\nlt\nreturn
function Fuel.log 0
push constant {LOG}\npop pointer 1\npush that 0\npush that 0\npush that 0\nadd\nadd
push argument 0\nadd\npop that 0
push that 0\nreturn
"""


def random_program(seed):
    random = Random(seed)
    arities = [random.randrange(4) for _ in range(random.randint(1, 5))]
    temps = random.sample(range(8), random.randint(1, 3))
    functions = [_Function(random, number, arities, temps).code() for number in range(len(arities))]
    arguments = ["push constant 7"] * arities[0]
    start = [
        "function Sys.init 0",
        "push constant 3000",
        "pop pointer 0",
        "push constant 3005",
        "pop pointer 1",
    ]
    start += [*arguments, f"call Code.f0 {arities[0]}", "call Fuel.log 1", "pop static 0"]
    end = random.choice((["label END", "goto END"], ["label END", "push constant 1", "if-goto END"]))
    return {"Sys": "\n".join(start + end), "Code": "\n".join(functions), "Fuel": BURN}


class _Function:
    def __init__(self, random, number, arities, temps):
        self.random, self.number, self.arities = random, number, arities
        self.local_count = random.randrange(4)
        self.places = [f"local {index}" for index in range(self.local_count)]
        self.places += [f"argument {index}" for index in range(arities[number])]
        self.places += [f"temp {index}" for index in temps] + ["static 0", "static 3"]
        self.places += [f"{segment} {random.choice((0, 1, 2, 9, 20))}" for segment in ("this", "that") * 2]
        self.lines = [f"function Code.f{number} {self.local_count}"]
        self.depth = 0

    def code(self):
        depths = [self.random.randrange(3) for _ in range(self.random.randint(1, 6))]
        for label, depth in enumerate(depths):
            self.reach(depth)
            self.lines.append(f"label L{label}")
            for _ in range(self.random.randrange(12)):
                self.command()
            target = self.random.randrange(len(depths))
            self.reach(depths[target] + 1)
            if target <= label:
                self.add(0, "push constant 3", "and", "push constant 0", "gt", "call Fuel.burn 0", "and")
            self.add(-1, f"if-goto L{target}")
        self.reach(self.random.randint(1, 3))
        return "\n".join([*self.lines, "return"])

    def add(self, growth, *lines):
        self.lines += lines
        self.depth += growth

    def reach(self, depth):
        while self.depth < depth:
            constant = f"constant {self.random.choice((0, 1, 2, 5, 16384, 32767))}"
            self.add(1, "push " + self.random.choice([*self.places, constant, constant, constant]))
            if self.random.random() < 0.15:
                # Masked, or a test of it would suggest that the pointer can be null.
                self.add(0, f"push pointer {self.random.randrange(2)}", "push constant 29", "and", "add")
        while self.depth > depth:
            self.add(-1, "pop " + self.random.choice(self.places))

    def command(self):
        self.reach(max(self.depth, 2) + self.random.randrange(2))
        match self.random.randrange(9):
            case 0:
                self.add(0, self.random.choice(("neg", "not")))
            case 1 | 2:
                self.reach(self.depth - 1)
            case 3:
                self.add(
                    0,
                    f"push constant {self.random.choice(POINTED_AT)}",
                    f"pop pointer {self.random.randrange(2)}",
                )
            case 4 | 5:
                self.add(0, "call Fuel.log 1")
            case 6:
                self.guarded_call()
            case _:
                self.add(-1, self.random.choice(("add", "sub", "and", "or", "eq", "gt", "lt")))

    def guarded_call(self):
        callee = self.random.randrange(len(self.arities))
        count, skip = self.arities[callee] + (self.random.random() < 0.2), f"SKIP{len(self.lines)}"
        depth = self.depth
        self.add(0, *["call Fuel.burn 0", "pop static 1"] * 4, "call Fuel.burn 0", "not", f"if-goto {skip}")
        self.reach(depth + count)
        self.add(1 - count, f"call Code.f{callee} {count}")
        self.reach(depth)
        self.lines.append(f"label {skip}")
