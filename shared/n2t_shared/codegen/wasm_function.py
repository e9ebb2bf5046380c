"""Prints a group of routines as one WebAssembly function, in which they jump straight to each other.

Wasm has only nested blocks and loops. A routine stands after the ends of its blocks: a branch to
`$checked<label>` tests the fuel and runs the prologue, and one to `$known<label>` does neither.

A loop can only be entered at its head, which tests the fuel on every pass. So a jump into its middle,
`$inside<head>`, makes the fuel look negative, and the code for a lack of fuel sends it on by its place.
"""

from collections.abc import Sequence

from n2t_shared.codegen.arrangement import Arrangement
from n2t_shared.codegen.ir import OUT_OF_FUEL, REASON, Bail, Goto, Repeat, Routine
from n2t_shared.codegen.loops import Item, Loop, members
from n2t_shared.codegen.wasm_printer import PLACES_IN_SLOT, Target, go_on
from n2t_shared.codegen.wasm_statements import Statements

_PLACE = "i32.const 8"  # in memory: as a local it would tie up a machine register
_FLIP_FUEL = "local.get $fuel i32.const 0x80000000 i32.xor local.set $fuel"


class Function(Statements):
    def __init__(self, routines: Sequence[Routine], target: Target, slot: int) -> None:
        super().__init__(target.registers)
        self.plan = Arrangement(routines)
        self.target = target
        self.first_place = slot * PLACES_IN_SLOT
        self.label = 0  # of the routine being printed

    def places(self) -> dict[int, int]:
        """By entry."""
        return {entry: self.first_place + self.plan.places[entry] for entry in self.plan.entries}

    def text(self) -> str:
        """Its locals and its code."""
        emit, items = self.lines.append, self.plan.items
        self._fetch(self.registers)
        emit("block $exit loop $dispatch")
        self._open(items)
        emit(f"{_PLACE} {self.target.place_of_pc}")
        emit(f"i32.const {self.first_place} i32.sub local.tee $place i32.store")
        emit(f"local.get $place br_table {self._doors(items)} $exit")
        self._items(items)
        emit("end end")
        self._put_back(self.registers)
        emit(go_on(self.target.place_of_pc))
        return self._text()

    def _doors(self, items: list[Item]) -> str:
        """By place, the block to leave. For a place that is never asked for, any would do."""
        doors = []
        for item in items:
            head, *rest = members([item])
            for label, door in [(head, "$checked"), *((label, "$inside") for label in rest)]:
                doors.append(f"{door}{head}" if label in self.plan.dispatched else "$exit")
        return " ".join(doors)

    def _has_side_door(self, item: Item) -> bool:
        return isinstance(item, Loop) and not self.plan.dispatched.isdisjoint(members(item.rest))

    def _open(self, items: list[Item]) -> None:
        for item in reversed(items):
            head = item.head if isinstance(item, Loop) else item
            self.lines.append(f"block $known{head} block $checked{head}")
            if self._has_side_door(item):
                self.lines.append(f"block $inside{head}")

    def _items(self, items: list[Item]) -> None:
        emit = self.lines.append
        for item in items:
            if isinstance(item, Loop):
                self._loop(item)
                continue
            self.label, routine = item, self.plan.routines[item]
            emit(f"end local.get $fuel i32.const {self.plan.needs[item]} i32.lt_u if")
            self._statements([Bail((0, routine.entry), 0, OUT_OF_FUEL)])
            emit("end")
            self._statements(routine.prologue)
            emit("end")
            self._statements(routine.body)

    def _loop(self, loop: Loop) -> None:
        emit, plan = self.lines.append, self.plan
        head, rest = loop
        self.label, routine = head, plan.routines[head]
        has_side_door = self._has_side_door(loop)
        emit(f"end {_FLIP_FUEL} br $known{head} end" if has_side_door else "end")
        self._statements(routine.prologue)
        emit("end")
        outside, cells = self.held, plan.worth_holding(loop, self.held)
        self._fetch(cells)
        self.held = outside | cells
        self.ever_held.update(cells)
        emit(f"loop $again{head}")
        self._open(rest)
        emit(f"local.get $fuel i32.const {plan.needs[head]} i32.lt_s if")
        if has_side_door:
            emit(f"local.get $fuel i32.const 0 i32.lt_s if {_FLIP_FUEL}")
            emit(f"{_PLACE} i32.load i32.const {plan.places[head] + 1} i32.sub")
            emit(f"br_table {self._doors(rest)} end")
        self._statements([Bail((0, routine.entry), 0, OUT_OF_FUEL)])
        emit("end")
        self._statements(routine.body)
        self._items(rest)
        emit("end unreachable")
        self.held = outside

    def _leave(self, way: Goto | Repeat | Bail) -> None:
        emit, plan = self.lines.append, self.plan
        if isinstance(way, Bail):
            self._put_back(self.held)
            emit(f"{self.words.word(way.pc)} i32.const {way.reason * REASON} i32.add")
            emit("local.get $fuel return_call $leave")
            return
        jump = plan.jump(self.label, way)
        if not jump or plan.loops[self.label][-1:] != plan.loops[jump.target][-1:]:
            self._put_back(cell for cell in self.held if cell not in self.registers)
        if not jump:
            assert isinstance(way, Goto)
            door = "$dispatch" if way.target[0] else "$exit"
            emit(f"{self.words.word(way.target)} local.set $pc br {door}")
        elif (head := plan.side_door(jump)) is not None:
            emit(f"{_PLACE} i32.const {plan.places[jump.target]} i32.store br $inside{head}")
        elif jump.target in plan.loops[self.label]:
            if not jump.is_ensured:
                self._check_again(plan.routines[jump.target])
            emit(f"br $again{jump.target}")
        else:
            is_known = jump.is_ensured if plan.entered(jump) else plan.has_fuel_for(jump)
            emit(f"br {'$known' if is_known else '$checked'}{jump.target}")

    def _check_again(self, routine: Routine) -> None:
        """A prologue numbers its nodes afresh, which the code after this branch must not notice."""
        clean = self.words.clean.copy()
        self._statements(routine.prologue)
        self.words.clean = clean
