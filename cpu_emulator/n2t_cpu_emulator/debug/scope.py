"""The names of a program: Jack variables, VM segments and assembly symbols."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from n2t_cpu_emulator.debug.assembly import POINTERS, REGISTERS
from n2t_cpu_emulator.debug.cells import cell, element
from n2t_cpu_emulator.debug.code import JACK
from n2t_cpu_emulator.debug.jack import Declared
from n2t_cpu_emulator.vm.instructions import SAVED_POINTERS
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS, VMPlace
from n2t_shared.debugger.target import Scope
from n2t_shared.debugger.terms import Number, Term, Value, evaluate
from n2t_shared.diagnostics import InputError, SourceError, did_you_mean
from n2t_shared.hack import HEAP, KBD, SCREEN, SP, STACK, TEMP, THIS

if TYPE_CHECKING:
    from n2t_cpu_emulator.debug.target import ProgramTarget

_BASES = {"RAM": 0, "SCREEN": SCREEN, "temp": TEMP, "pointer": THIS}
_CELLS = {**POINTERS, **REGISTERS, "sp": SP, "KBD": KBD}
_NOT_KEPT, _NOT_SET_UP = "not kept by optimised code", "not set up yet"


class MachineScope(Scope):
    """The names that every program has. `pointers` is where LCL, ARG, THIS and THAT are kept."""

    target: ProgramTarget

    def __init__(self, target: ProgramTarget, pointers: tuple[int, ...] = SAVED_POINTERS) -> None:
        super().__init__(target)
        self.code = target.code
        self.segments = dict(zip(SEGMENT_POINTERS, map(cell, pointers), strict=True))

    def find(self, name: str) -> Value:
        if name in _BASES:
            return Value(Number(_BASES[name]))
        if name in _CELLS:
            return Value(cell(_CELLS[name]))
        if name not in self.segments:
            return super().find(name)
        if self.code.is_optimised:
            raise SourceError(f"optimised code has no {name} segment")
        return Value(self.segments[name])

    def is_indexed(self, name: str) -> bool:
        return name == "ROM"

    def names(self) -> Iterable[str]:
        return [*_BASES, *POINTERS, "KBD", *self.segments, *self.target.emulator.named_cells, "time"]


class ProgramScope(MachineScope):
    """The names at a place. Those of a call in progress are `fixed` to its frame; else they follow LCL."""

    def __init__(
        self, target: ProgramTarget, place: VMPlace | None, pointers: tuple[int, ...], fixed: bool
    ) -> None:
        super().__init__(target, pointers)
        self.place = place
        self.is_fixed = fixed
        self.bases: dict[str, Term] = {
            name: Number(evaluate(term, target)) if fixed else term for name, term in self.segments.items()
        }

    @cached_property
    def variables(self) -> dict[str, Value | str]:
        """The Jack variables in sight, innermost first. One that has no value here has the reason instead."""
        place = self.place
        subroutine = place and self.code.subroutine(place)
        if not (place and subroutine):
            return {}
        symbols, bases = self.code.classes[place.file.name].symbols, self.bases
        is_set_up = place.number >= subroutine.prologue
        found: dict[str, Value | str] = {**_segment(subroutine.argument, bases["argument"])}
        for name, value in _segment(subroutine.local, bases["local"]).items():
            found.setdefault(name, value if is_set_up else _NOT_SET_UP)
        if subroutine.kind != "function":
            this = {"this": Value(self.segments["this"], place.file.name)}
            for name, value in (this | _segment(symbols.field, bases["this"])).items():
                found.setdefault(name, value if is_set_up else _NOT_SET_UP)
        found |= {name: value for name, value in self._statics(place.file.name).items() if name not in found}
        return dict.fromkeys(found, _NOT_KEPT) if self.code.is_optimised else found

    def _statics(self, class_name: str) -> dict[str, Value | str]:
        found: dict[str, Value | str] = {}
        for index, (name, kind) in enumerate(self.code.classes[class_name].symbols.static):
            address = self.code.statics.get((class_name, index))
            absent = _NOT_KEPT if self.code.is_optimised else "never used"
            found[name] = absent if address is None else Value(cell(address), kind)
        return found

    def find(self, name: str) -> Value:
        code = self.code
        first, *fields = name.split(".")
        value = self.variables.get(first)
        if value is None and first in code.classes and fields and (statics := self._statics(first)):
            value, fields = statics.get(fields[0]), fields[1:]
        if isinstance(value, str):
            raise SourceError(f"'{name}' has no value to show: it is {value}")
        if value is None:
            return self._symbol(name)
        for field in fields:
            value = self.member(value, field)
        return value

    def _symbol(self, name: str) -> Value:
        code = self.code
        if name in code.variables and not code.is_optimised:
            return Value(cell(code.variables[name]))
        owner, _, index = name.rpartition(".")
        if index.isdecimal() and (address := code.statics.get((owner, int(index[:9])))) is not None:
            return Value(cell(address))
        if name in code.labels:
            return Value(Number(code.labels[name]))
        try:
            return super().find(name)
        except InputError:
            if name.startswith("ROM["):
                raise
            hint = did_you_mean(name, self.names())
            if not hint and JACK in code.levels:
                hint = "a Jack variable is seen only in its own call: see 'backtrace' and 'up'"
            raise SourceError(f"there is nothing called '{name}' here", hint=hint) from None

    def is_indexed(self, name: str) -> bool:
        return name in ("ROM", "static") and name not in self.variables

    def indexed(self, name: str, index: Term) -> Value:
        if name != "static":
            return super().indexed(name, index)
        number = evaluate(index, self.target)
        if not self.place or (address := self.code.statics.get((self.place.file.name, number))) is None:
            raise SourceError(f"there is no static {number} here")
        return Value(cell(address))

    def member(self, value: Value, field: str) -> Value:
        fields = fields_of(self.target, value)
        if field not in fields:
            hint = did_you_mean(field, fields) or (f"it has {', '.join(fields)}" if fields else None)
            raise SourceError(f"no field '{field}' is known for type {value.type}", hint=hint)
        if self.is_fixed and not evaluate(value.term, self.target):
            raise SourceError(f"this {value.type} is null, so it has no '{field}'")
        return fields[field]

    def names(self) -> Iterable[str]:
        statics = (f"{owner}.{name}" for owner in self.code.classes for name in self._statics(owner))
        return [*self.variables, *statics, *self.code.variables, *super().names()]

    def lifetime(self, address: int) -> Callable[[], bool] | None:
        target, place, frame = self.target, self.place, self.bases["local"]
        if not (place and STACK <= address < HEAP and self.code.has_frames):
            return None

        def is_in_progress() -> bool:
            calls = target.calls()
            frames = ((call.place.function, Number(call.frame.lcl)) for call in calls)
            return not calls or any(function is place.function and at == frame for function, at in frames)

        return is_in_progress


def fields_of(target: ProgramTarget, value: Value) -> dict[str, Value]:
    jack = target.code.classes.get(value.type)
    return _segment(jack.symbols.field, value.term) if jack else {}


def _segment(variables: list[Declared], base: Term) -> dict[str, Value]:
    return {name: Value(element(base, index), kind) for index, (name, kind) in enumerate(variables)}
