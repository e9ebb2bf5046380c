"""A naive simulator to hold the real one against: every Nand and DFF, one bit at a time."""

import re
from graphlib import TopologicalSorter
from itertools import count

ZERO, ONE = 0, 1  # nets
PRIMITIVES = {"Nand": ({"a": 1, "b": 1}, {"out": 1}), "DFF": ({"in": 1}, {"out": 1})}


def pins_of(text):
    """A chip's inputs and outputs, each with its width."""
    lists = (
        re.search(rf"\b{keyword}\b(.*?);", without_comments(text), re.DOTALL) for keyword in ("IN", "OUT")
    )
    pins = (re.findall(r"(\w+)(?:\[(\d+)\])?", found[1] if found else "") for found in lists)
    return tuple({name: int(width or 1) for name, width in each} for each in pins)


def without_comments(text):
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)


class Gates:
    def __init__(self, sources, top):
        """`sources` has the text of every chip but Nand and DFF, by name."""
        self.sources = sources
        self.parsed = {}
        self.numbers = count(2)
        self.nands, self.dffs, self.copies = {}, {}, {}
        self.inputs, self.outputs = pins_of(sources[top])
        self.pins = self._build(top)
        nands = {out: (self.origin(a), self.origin(b)) for out, (a, b) in self.nands.items()}
        self.order = [(net, *nands[net]) for net in TopologicalSorter(nands).static_order() if net in nands]
        self.dffs = {out: self.origin(source) for out, source in self.dffs.items()}
        self.values = [0, 1, *[0] * next(self.numbers)]
        self.evaluate()

    def origin(self, net):
        """The net that drives this one, through any number of connections."""
        while net in self.copies:
            net = self.copies[net]
        return net

    def _parse(self, name):
        if name not in self.parsed:
            text = without_comments(self.sources.get(name, ""))
            bus = r"(\w+)(?:\[(\d+)(?:\.\.(\d+))?\])?"
            parts = [
                (part, re.findall(rf"{bus}\s*=\s*{bus}", connections))
                for part, connections in re.findall(r"(\w+)\((.*?)\)", text, re.DOTALL)
            ]
            self.parsed[name] = (*(PRIMITIVES.get(name) or pins_of(text)), parts)
        return self.parsed[name]

    def _build(self, name):
        inputs, outputs, parts = self._parse(name)
        pins = {pin: [next(self.numbers) for _ in range(width)] for pin, width in (inputs | outputs).items()}
        if name == "Nand":
            self.nands[pins["out"][0]] = pins["a"] + pins["b"]
        if name == "DFF":
            self.dffs[pins["out"][0]] = pins["in"][0]
        for part, connections in parts:
            part_pins = self._build(part)
            for pin, first, last, wire, wire_first, wire_last in connections:
                inner = _picked(part_pins[pin], first, last)
                if wire in ("true", "false"):
                    outer = [ONE if wire == "true" else ZERO] * len(inner)
                else:
                    outer = _picked(
                        pins.setdefault(wire, [next(self.numbers) for _ in inner]), wire_first, wire_last
                    )
                is_input = pin in self._parse(part)[0]
                self.copies.update(
                    zip(inner, outer, strict=True) if is_input else zip(outer, inner, strict=True)
                )
        return pins

    def set(self, pin, word):
        for bit, net in enumerate(self.pins[pin]):
            self.values[net] = word >> bit & 1

    def get(self, pin):
        return sum(self.values[self.origin(net)] << bit for bit, net in enumerate(self.pins[pin]))

    def evaluate(self):
        values = self.values
        for out, a, b in self.order:
            values[out] = 1 - (values[a] & values[b])

    def tick(self):
        self.evaluate()
        self.latched = {out: self.values[source] for out, source in self.dffs.items()}

    def tock(self):
        for out, value in self.latched.items():
            self.values[out] = value
        self.evaluate()


def _picked(nets, first, last):
    return nets[int(first) : int(last or first) + 1] if first else nets
