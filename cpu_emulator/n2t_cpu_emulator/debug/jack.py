"""What the map beside a .vm file tells of the Jack class that it was compiled from."""

import json
from typing import NamedTuple

from n2t_shared.records import from_json
from n2t_shared.source import Span
from n2t_shared.source_map import SourceMaps, map_of
from n2t_shared.vm.commands import Function, VMFile

# The commands that set up a call's locals and its object, before the first statement.
_PROLOGUES = {"function": 1, "method": 3, "constructor": 4}


class Declared(NamedTuple):
    name: str
    type: str


class Subroutine(NamedTuple):
    kind: str
    argument: list[Declared]
    local: list[Declared]

    @property
    def prologue(self) -> int:
        return _PROLOGUES.get(self.kind, 1)


class Symbols(NamedTuple):
    static: list[Declared]
    field: list[Declared]
    subroutines: dict[str, Subroutine]


class JackClass:
    def __init__(self, file: VMFile, maps: SourceMaps) -> None:
        try:
            self.symbols = from_json(Symbols, json.dumps(map_of(file.source).get("jack")))
        except ValueError:
            self.symbols = Symbols([], [], {})
        self.lines: dict[Span, Span] = {}  # by VM command
        self.statements: set[Span] = set()  # the commands at which a step ends
        for function in file.functions:
            self.lines |= {c.span: line for c in function.commands if (line := maps.origin(c.span))}
            self._find_statements(function)

    def _find_statements(self, function: Function) -> None:
        """A step ends where a line's code begins, and at each test of a `while`."""
        subroutine = self.symbols.subroutines.get(function.name)
        line = None
        for op, name, _, span in function.commands[subroutine.prologue if subroutine else 1 :]:
            if op == "label" and name.startswith("WHILE_EXP"):
                line = None
            elif op not in ("label", "goto") and self.lines.get(span, line) != line:
                line = self.lines[span]
                self.statements.add(span)
