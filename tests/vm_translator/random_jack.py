"""Seeded random Jack programs that halt, and log what they work out in screen memory."""

from random import Random
from typing import NamedTuple

from vm_translator.translating import BARE_SYS

EDGES = (0, 0, 1, 1, -1, -1, 2, -2, 3, 7, 10, 15, 16, 256, 16384, -16384, 32766, 32767, -32767, -32768)
DIVISORS = (1, -1, 2, 2, 3, 4, 7, 10, 16, 16, -16, 256, 1000, 16384, 32767, -32768)
FIELDS = [f"f{index}" for index in range(12)]
STATICS = ["s0", "s1", "s2", "s3"]
COUNTERS = ["i", "j", "k"]
MOST_WORK = 3000  # statements that one call may run

LOG = """class Log {
    static int count;
    function int note(int value) {
        do Memory.poke(20480 + (count & 4095), value);
        let count = count + 1;
        return value;
    }
}"""


class Subroutine(NamedTuple):
    name: str
    is_method: bool
    parameters: tuple[str, ...]
    group: int  # those of one group call each other, while their `depth` lasts


def random_program(seed):
    return _Generator(Random(seed)).classes()


def literal(number):
    return "(~32767)" if number == -32768 else f"(-{-number})" if number < 0 else str(number)


class _Generator:
    def __init__(self, random):
        self.random = random
        self.prints = random.random() < 0.1
        self.work = {}  # of each finished subroutine
        self.subroutines = [
            Subroutine(
                f"r{index}", random.random() < 0.4, self.parameters(), index // random.choice((1, 1, 2))
            )
            for index in range(random.randint(2, 7))
        ]

    def parameters(self):
        return tuple(f"p{index}" for index in range(self.random.choice((0, 1, 1, 2, 2, 3, 5))))

    def classes(self):
        self.subroutines.sort(key=lambda subroutine: subroutine.group)
        bodies = [self.subroutine(subroutine) for subroutine in self.subroutines]
        fixed = " ".join(f"let {name} = {self.number()};" for name in ("c0", "c1", *STATICS[:2]))
        bodies.append(self.subroutine(Subroutine("top", False, (), 99)))
        calls = " ".join(f"do Log.note({self.call(each, 2, 1)});" for each in self.subroutines[-3:])
        main = f"""class Main {{
            field int {", ".join(FIELDS)};
            static int c0, c1, {", ".join(STATICS)};
            static Array table, screen;
            static Main one, other;
            constructor Main new() {{ return this; }}
            function void main() {{
                var int {", ".join(self.variables[:4] + COUNTERS)}, depth;
                let table = Array.new(40); let screen = 16384; let one = Main.new(); let other = Main.new();
                {fixed} do Main.top(1); {calls}
                {" ".join(f"do Log.note({name});" for name in STATICS)}
                return;
            }}
            {"".join(bodies)}
        }}"""
        return {"Main": main, "Log": LOG} | ({} if self.prints else {"Sys": BARE_SYS})

    def subroutine(self, subroutine):
        self.current, self.spent, self.passes, self.loops = subroutine, 0, 1, 0
        self.recursions = self.random.choice((0, 0, 1, 2))
        names = ["a", "b", "c", "d"]
        self.variables = names + STATICS + (FIELDS if subroutine.is_method else [])
        self.variables[4:] = self.random.sample(self.variables[4:], 4) + list(subroutine.parameters)
        body = self.statements(self.random.choice((0, 1, 3, 6, 10)), 3) + f"return {self.expression(2)};"
        self.work[subroutine] = self.spent + 1
        self.recursions = 0
        kind = "method" if subroutine.is_method else "function"
        parameters = ", ".join(f"int {name}" for name in ["depth", *subroutine.parameters])
        return f"""
            {kind} int {subroutine.name}({parameters}) {{
                var int {", ".join(names + COUNTERS)}; var int mark; var Array view; var String text;
                {body}
            }}"""

    def statements(self, count, nesting):
        return "".join(self.statement(nesting) + "\n" for _ in range(count))

    def statement(self, nesting):
        self.spent += self.passes
        simple = [self.assignment] * 5 + [self.logging] * 3 + [self.storing] * 2 + [self.recursion] * 2
        rare = [self.rows, self.text, self.viewing, self.leaving]
        nested = [self.choice] * 4 + [self.loop] * 3 + [self.sweep] * 2 if nesting else []
        return self.random.choice(simple + nested + self.random.sample(rare, 2))(nesting)

    def block(self, nesting):
        return "{\n" + self.statements(self.random.randint(0, 3), nesting - 1) + "}"

    def assignment(self, _):
        name = self.random.choice(self.variables)
        step = f"{name} {self.random.choice('+-&|*')} {self.expression(self.random.randint(0, 1))}"
        return f"let {name} = {self.random.choice((step, self.expression(3), self.expression(0)))};"

    def logging(self, _):
        return f"do Log.note({self.expression(self.random.randint(0, 3))});"

    def storing(self, _):
        element = self.element(1)
        change = f"{element} {self.random.choice('+-&|')} {self.expression(1)}"
        return f"let {element} = {self.random.choice((change, self.expression(2)))};"

    def leaving(self, _):
        return f"if ({self.condition(1)}) {{ return {self.expression(1)}; }}"

    def viewing(self, _):
        """An object as an array, and an array at address 0."""
        field = self.random.randrange(len(FIELDS))
        return self.random.choice(
            (
                f"let view = one; let view[{field}] = view[{field}] + {self.expression(1)};",
                f"let view = 0; let view[{16384 + field}] = {self.expression(1)};",
                "let view = one; let one = other; let other = view;",
            )
        )

    def rows(self, _):
        count, start, step = (
            self.random.randint(3, 30),
            self.random.randrange(9),
            self.random.choice((1, 1, 32)),
        )
        row = self.random.choice(
            (
                "let screen[{0}] = {1};",
                "let screen[{0}] = screen[{0}] | {1};",
                "do Memory.poke(16384 + {0}, {1} + a);",
                "let a = Log.note(a + {1});",
            )
        )
        self.spent += count * self.passes
        offsets = [start + index * step + (self.random.random() < 0.03) for index in range(count)]
        return " ".join(row.format(offset, self.number()) for offset in offsets)

    def text(self, _):
        letters = "".join(self.random.choices("abc XYZ019~", k=self.random.randint(1, 20)))
        self.spent += len(letters) * self.passes * (20 if self.prints else 1)
        use = "do Output.printString(text); do Output.printInt(a);" if self.prints else ""
        return (
            f'let text = "{letters}"; do Log.note(text.charAt({len(letters) // 2})); {use} do text.dispose();'
        )

    def choice(self, nesting):
        otherwise = f" else {self.block(nesting)}" if self.random.random() < 0.5 else ""
        return f"if ({self.condition(2)}) {self.block(nesting)}{otherwise}"

    def loop(self, nesting):
        counter, passes, step = (
            COUNTERS[self.loops],
            self.random.randint(0, 5),
            self.random.choice((1, 1, 3, 32)),
        )
        self.loops, self.passes = self.loops + 1, self.passes * 6
        first = self.random.choice((0, 0, -2, 32767 - passes * step, -32768))
        low, high = literal(first), literal(first + passes * step)
        start, test, advance = self.random.choice(
            (
                (low, f"{counter} < {high}", f"+ {step}"),
                (high, f"{counter} > {low}", f"- {step}"),
                (low, f"~({counter} = {high})", f"+ {step}"),
                ("0", f"({counter} < {passes}) & {self.condition(1)}", "+ 1"),
                ("0", f"{self.condition(1)} & ({counter} < {passes})", "+ 1"),
                ("0", f"{counter} < ({self.expression(1)} & 5)", "+ 1"),
                ("32765", f"~({counter} < 0)", "+ 1"),
            )
        )
        body = self.statements(self.random.randint(1, 3), nesting - 1)
        self.loops, self.passes = self.loops - 1, self.passes // 6
        return f"let {counter} = {start}; while ({test}) {{\n{body} let {counter} = {counter} {advance}; }}"

    def sweep(self, _):
        """An index that walks an array, and is still of interest afterwards."""
        index, array = COUNTERS[self.loops], self.random.choice(("table", "screen"))
        here, near, marked = (f"{array}[{place}]" for place in (index, f"{index} + 1", "mark"))
        self.loops, self.passes = self.loops + 1, self.passes * 8
        uses = (
            f"if ({here} < {marked}) {{ let mark = {index}; }}",
            f"let {here} = {near} - {self.expression(1)};",
            f"let {near} = {here} + ((a & b) - c);",
            f"if ({here} = {self.expression(0)}) {{ return {index}; }}",
            self.statement(0),
        )
        self.loops, self.passes = self.loops - 1, self.passes // 8
        body = " ".join(self.random.sample(uses, self.random.randint(1, 3)))
        return f"""let {index} = {self.expression(0)} & 3;
            while ({index} < (({self.expression(0)} & 7) + 3)) {{ {body} let {index} = {index} + 1; }}
            do Log.note({self.random.choice((index, "mark", "0"))});"""

    def recursion(self, nesting):
        if not self.recursions or self.loops or self.current.name == "top":
            return self.logging(nesting)
        self.recursions -= 1
        callee = self.random.choice([each for each in self.subroutines if each.group == self.current.group])
        call, name = self.call(callee, "depth - 1", 1), self.random.choice(self.variables)
        use = self.random.choice(("return {0};", "do {0};", "let {1} = {0};", "let {1} = {1} - {0};"))
        return f"if (depth > 0) {{ {use.format(call, name)} }}"

    def call(self, callee, depth, size):
        owners = ["one.", "other.", *[""] * self.current.is_method] if callee.is_method else ["Main."]
        arguments = [str(depth), *(self.expression(self.random.randint(0, size)) for _ in callee.parameters)]
        if len(callee.parameters) == len(self.current.parameters) and self.random.random() < 0.5:
            arguments[1:] = self.random.sample(callee.parameters, len(callee.parameters))
        return f"{self.random.choice(owners)}{callee.name}({', '.join(arguments)})"

    def number(self):
        ranges = (EDGES, EDGES, range(-20, 20), range(-32768, 32768))
        return literal(self.random.choice(self.random.choice(ranges)))

    def element(self, size):
        index = f"({self.expression(size)} & 31) + {self.random.randrange(3)}"
        array = self.random.choice(("table", "screen"))
        return f"{array}[{self.random.choice((index, self.random.randrange(12)))}]"

    def condition(self, size):
        pick = self.random.random()
        if size and pick < 0.3:
            return f"({self.condition(size - 1)} {self.random.choice('&|')} {self.condition(size - 1)})"
        if size and pick < 0.45:
            return f"(~{self.condition(size - 1)})"
        if pick > 0.85:
            return self.expression(size)
        left, right = (self.expression(self.random.randint(0, size)) for _ in range(2))
        return f"({left} {self.random.choice('<<>>=')} {right})"

    def expression(self, size):
        random = self.random
        if size == 0:
            leaves = (self.variables, self.variables, [self.number()], [*COUNTERS, "c0", "c1", "depth"])
            return random.choice(random.choice(leaves))
        x, y = self.expression(size - 1), self.expression(random.randrange(size))
        divisor = literal(random.choice(DIVISORS))
        match random.randrange(20):
            case 0:
                return f"({random.choice('-~')}{x})"
            case 1 | 2:
                return self.condition(size - 1)
            case 3:
                return f"({x} * {random.choice((y, self.number()))})"
            case 4:
                return f"({x} / {random.choice((divisor, divisor, f'({y} | 1)'))})"
            case 5:
                name = random.choice(self.variables)
                return f"({name} - (({name} / {divisor}) * {divisor}))"
            case 6 | 7:
                return self.element(size - 1)
            case 8:
                return random.choice(
                    (f"Math.abs({x})", f"Math.min({x}, {y})", f"Memory.peek(16384 + ({x} & 7))")
                )
            case 9 | 10 | 11:
                return self.cheap_call(size) or f"Log.note({x})"
            case _:
                return f"({x} {random.choice('++--&|')} {y})"

    def cheap_call(self, size):
        earlier = [each for each in self.work if each.group < self.current.group]
        if not earlier:
            return None
        callee, depth = self.random.choice(earlier), self.random.randint(0, 2)
        heaviest = max(work for each, work in self.work.items() if each.group == callee.group)
        work = self.passes * heaviest * (2 ** (depth + 1) - 1)
        if self.spent + work > MOST_WORK:
            return None
        self.spent += work
        return self.call(callee, depth, size - 1)
