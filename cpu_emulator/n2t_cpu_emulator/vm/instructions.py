"""What a VM command does."""

from typing import NamedTuple

from n2t_cpu_emulator.engine.instruction_set import ONWARD, Flow, InstructionSet
from n2t_cpu_emulator.engine.path import END_OF_PROGRAM, FIRST_FAULT, POINTERS, Ladder, Path
from n2t_cpu_emulator.vm.layout import SEGMENT_POINTERS, Layout
from n2t_shared.codegen.arithmetic import constant, plus
from n2t_shared.codegen.ir import FALSE, TRUE, Value
from n2t_shared.hack import ARG, FRAME_SIZE, HEAP, KBD, LCL, SP, STACK, TEMP, THAT, THIS
from n2t_shared.vm.commands import UNARY, class_of
from n2t_shared.vm.linker import calls

(
    OVERFLOW,
    UNDERFLOW,
    BAD_SEGMENT,
    NO_SUCH_LOCAL,
    NO_SUCH_ARGUMENT,
    NULL_OBJECT,
    NO_CALLER,
    BAD_FRAME,
    MISSING_RETURN,
    UNDEFINED_FUNCTION,
) = range(FIRST_FAULT, FIRST_FAULT + 10)

IN_STACK = ((STACK, HEAP - 1),)
ROOM_TO_PUSH = ((STACK, HEAP - 2),)  # SP itself must stay in the stack
FROM_THE_HEAP_UP = ((HEAP, KBD - 1), (HEAP, KBD))
RAW_CLASS = "Memory"  # its poke is the one way to store below the heap through a pointer
SAVED_POINTERS = (LCL, ARG, THIS, THAT)
FRAME_COPY, RETURN_COPY = 13, 14  # where the official emulator leaves a return's working values
# Done at once, as in the official built-in OS. Only in the class that we supply, never a folder's own.
SHORTCUTS = {"Math.multiply": "mul", "Math.divide": "div"}


class Shape(NamedTuple):
    op: str  # a command, or `trap`
    # `cell` if the operand is the address; `passed` for an argument that may not be; a function's shortcut
    segment: str = ""
    number: int = 0  # the count of locals or arguments, or the trap
    after: int | None = None  # the next pc, if that is not the one after
    spares_low_ram: bool = False  # a store that is a fault below the heap


class VMProgram(InstructionSet[Shape]):
    registers = frozenset((SP, LCL, ARG))
    trace_length = 160
    stub_length = 16

    def __init__(self, layout: Layout, takes_shortcuts: bool = True) -> None:
        self.layout = layout
        self.takes_shortcuts = takes_shortcuts
        self.fewest_arguments: dict[str, int] = {}
        for _, name, count, _ in calls(scope.function for scope in layout.scopes):
            self.fewest_arguments[name] = min(count, self.fewest_arguments.get(name, count))

    def decode(self, pc: int) -> tuple[Shape, int]:
        layout = self.layout
        if pc >= layout.end:
            return Shape("trap", number=END_OF_PROGRAM if pc == layout.end else MISSING_RETURN), 0
        op, name, number, _ = layout.commands[pc]
        after = None if op in ("goto", "return") or layout.after(pc) == pc + 1 else layout.after(pc)
        scope = layout.scope(pc)
        if op in ("goto", "if-goto"):
            return Shape(op, after=after), scope.labels[name]
        if op == "call" and name not in layout.entries:
            return Shape("trap", number=UNDEFINED_FUNCTION), 0
        is_ours = op == "function" and scope.file.supplied and self.takes_shortcuts
        if is_ours and name in SHORTCUTS and self.fewest_arguments.get(name, 0) >= 2:
            return Shape(op, SHORTCUTS[name], number), scope.end - 1
        if op in ("call", "function"):
            return Shape(op, "", min(number, HEAP), after), layout.entries[name]
        if op == "return":
            return Shape(op), layout.pc_count
        if op not in ("push", "pop"):
            return Shape(op, after=after), 0
        if name in ("static", "temp", "pointer"):
            first = {"static": scope.first_static, "temp": TEMP, "pointer": THIS}[name]
            return Shape(op, "cell", after=after), first + number
        if name == "local" and scope.function.name and number >= scope.function.local_count:
            return Shape("trap", number=NO_SUCH_LOCAL), 0
        if op == "pop" and name in ("this", "that") and class_of(scope.function.name) != RAW_CLASS:
            return Shape(op, name, after=after, spares_low_ram=True), number
        # The function that a run starts in has whatever frame its script set up.
        fewest = self.fewest_arguments.get(scope.function.name) if scope.start != layout.entry else None
        may_be_missing = name == "argument" and fewest is not None and number >= fewest
        return Shape(op, "passed" if may_be_missing else name, after=after), number

    def is_shared(self, pc: int) -> bool:
        return self.decode(pc)[0].op == "function"

    def successors(self, pc: int) -> tuple[int, ...] | None:
        shape, operand = self.decode(pc)
        match shape.op:
            case "return":
                return None
            case "goto" | "call":
                return (operand,)
            case "function" if shape.segment:
                return (operand,)
            case "if-goto":
                return operand, pc + 1
        return (pc if shape.op == "trap" else pc + 1,)

    def lower(self, path: Path, shape: Shape, pc: Value, operand: Value) -> Flow:
        following = plus(pc, 1) if shape.after is None else constant(shape.after)
        flow = _lower(path, shape, following, operand)
        if shape.after is None:
            return flow
        return Flow(TRUE, path.select(flow.condition, flow.target, following), flow.cost)


def _lower(path: Path, shape: Shape, following: Value, operand: Value) -> Flow:
    match shape.op:
        case "push":
            _push(path, shape.segment, operand)
        case "pop":
            _pop(path, shape, operand)
        case "label":
            return Flow(cost=0)
        case "goto":
            return Flow(TRUE, operand)
        case "if-goto":
            top = _stacked(path, 1)
            path.set_cell(SP, top)
            return Flow(path.compare("ne", path.load(top), FALSE), operand)
        case "function" if shape.segment:
            return Flow(_shortcut(path, shape.segment, shape.number), operand)
        case "function":
            _push_all(path, [FALSE] * shape.number)
        case "call":
            first_argument = _stacked(path, shape.number) if shape.number else path.cell(SP)
            _push_all(path, [following, *map(path.cell, SAVED_POINTERS)])
            path.set_cell(ARG, first_argument)
            path.set_cell(LCL, path.cell(SP))
            return Flow(TRUE, operand)
        case "return":
            return Flow(TRUE, _return(path, pc_count=operand))
        case "trap":
            path.trap_if(TRUE, shape.number)
        case op:
            _compute(path, op)
    return ONWARD


def _stacked(path: Path, depth: int) -> Value:
    """The address of a value on the stack; the top is at depth 1."""
    return path.checked(plus(path.cell(SP), -depth), IN_STACK, UNDERFLOW)


def _push_all(path: Path, values: list[Value]) -> None:
    sp = path.cell(SP)
    if len(values) > HEAP - 1 - STACK:
        path.trap_if(TRUE, OVERFLOW)
    if values:
        node, offset = path.checked(sp, ((STACK, HEAP - 1 - len(values)),), OVERFLOW)
        for index, value in enumerate(values):
            path.store((node, offset + index), value)
        path.set_cell(SP, plus(sp, len(values)))


def _address(path: Path, segment: str, operand: Value, reach: Ladder = POINTERS) -> Value:
    if segment == "cell":
        return operand
    if segment == "passed":
        passed = plus(path.sub(path.cell(LCL), path.cell(ARG)), -FRAME_SIZE)
        path.trap_if(path.compare("at_least", operand, passed), NO_SUCH_ARGUMENT)
    base = path.cell(SEGMENT_POINTERS.get(segment, ARG))
    address = path.checked(
        path.add(base, operand), reach if segment in ("this", "that") else IN_STACK, BAD_SEGMENT
    )
    if segment == "this":
        path.trap_if(path.compare("eq", base, FALSE), NULL_OBJECT)
    return address


def _push(path: Path, segment: str, operand: Value) -> None:
    if segment != "constant":
        address = _address(path, segment, operand)
        operand = path.load(address) if segment == "cell" else path.read(address)
    _push_all(path, [operand])


def _pop(path: Path, shape: Shape, operand: Value) -> None:
    top = _stacked(path, 1)
    address = _address(path, shape.segment, operand, FROM_THE_HEAP_UP if shape.spares_low_ram else POINTERS)
    path.set_cell(SP, top)
    path.store(address, path.load(top))


def _compute(path: Path, op: str) -> None:
    if op in UNARY:
        top = _stacked(path, 1)
        path.store(top, path.sub(FALSE, path.load(top)) if op == "neg" else path.invert(path.load(top)))
        return
    below, top = _stacked(path, 2), _stacked(path, 1)
    x, y = path.load(below), path.load(top)
    if op in ("add", "sub"):
        result = path.add(x, y) if op == "add" else path.sub(x, y)
    elif op in ("and", "or"):
        result = path.bitwise(op, x, y)
    else:
        result = path.compare("lt", y, x) if op == "gt" else path.compare(op, x, y)
    path.store(below, result)
    path.set_cell(SP, top)


def _shortcut(path: Path, op: str, local_count: int) -> Value:
    """Enter a function with its result already pushed. Gives whether it can go straight to its `return`."""
    x, y = (path.load(_address(path, "argument", constant(index))) for index in range(2))
    _push_all(path, [*[FALSE] * local_count, path.scale(op, x, y)])
    return path.compare("ne", y, FALSE) if op == "div" else TRUE  # its own code reports a division by zero


def _return(path: Path, pc_count: Value) -> Value:
    frame = path.cell(LCL)
    node, offset = path.checked(plus(frame, -FRAME_SIZE), ((STACK, HEAP - FRAME_SIZE),), NO_CALLER)
    result = path.checked(path.cell(ARG), ROOM_TO_PUSH, BAD_FRAME)
    top = _stacked(path, 1)
    return_address = path.load((node, offset))
    path.trap_if(path.compare("at_least", return_address, pc_count), BAD_FRAME)
    path.store(result, path.load(top))
    path.set_cell(SP, plus(result, 1))
    for index, cell in enumerate(SAVED_POINTERS, 1):
        path.set_cell(cell, path.load((node, offset + index)))
    path.set_cell(FRAME_COPY, frame)
    path.set_cell(RETURN_COPY, return_address)
    return return_address
