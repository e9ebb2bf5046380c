"""The book's standard mapping, one VM command at a time.

Two habits keep the code small. Calls, returns and comparisons jump to shared routines. And a value that a
command has just made stays in D, to be stored on the stack only if the next command does not take it.
"""

from collections import Counter
from collections.abc import Container

from n2t_shared.hack import STACK, TEMP
from n2t_shared.vm.commands import Command, Function, Program
from n2t_shared.vm.linker import BOOT
from n2t_shared.vm.symbols import END_LABEL, escaped, static_symbol
from n2t_vm_translator.limits import check_rom, check_statics
from n2t_vm_translator.listing import Listing
from n2t_vm_translator.routines import POP_D, PUSH_D, ROUTINES, Routine, call_routine, words_in
from n2t_vm_translator.supplied import DELAY, delay_code

BASES = {"local": "LCL", "argument": "ARG", "this": "THIS", "that": "THAT"}
ARITHMETIC = {
    "add": "@SP AM=M-1 D=D+M",
    "sub": "@SP AM=M-1 D=M-D",
    "and": "@SP AM=M-1 D=D&M",
    "or": "@SP AM=M-1 D=D|M",
    "neg": "D=-D",
    "not": "D=!D",
}
# Up to these indexes, stepping A along a segment is shorter than adding.
NEAR_FOR_PUSH = 2
NEAR_FOR_POP = 7


def translate(
    program: Program, could_optimise: bool = True, resident: Container[str] | None = None
) -> Listing:
    """Given the labels that are `resident`, the program is only a part, and may call what it lacks."""
    writer = _CodeWriter(program, resident)
    if program.boots:
        writer.write_bootstrap()
    for file in program.files:
        for function in file.functions:
            if not program.boots or function.name in program.reachable:
                writer.write_function(function, file.name)
            elif function.name and not file.supplied:
                writer.listing.comment(f"{escaped(function.name)} is never called, and is left out")
    writer.write_routines()
    statics = Counter(file_name for file_name, _ in writer.statics)
    other_way = ", or try -O, which has more room" if could_optimise else ""
    check_statics(statics, "keep some of them in an Array" + other_way)
    if resident is None:  # the room for a part depends on where it is put
        hint = "try -O or -Os, which make far smaller code" if could_optimise else None
        check_rom(writer.listing.sizes, hint)
    return writer.listing


def cycles(function: Function, program: Program) -> list[int]:
    """About how long each command takes; for a call, without the callee's own commands."""
    writer = _CodeWriter(program, None)
    found = []
    for command in function.commands:
        writer.routines.clear()
        code = writer.code(command)
        found.append(words_in(code) + sum(routine.cycles for routine in writer.routines.values()))
    return found


class _CodeWriter:
    def __init__(self, program: Program, resident: Container[str] | None) -> None:
        self.defined = program.functions
        self.resident = resident
        self.listing = Listing()
        self.listing.is_standard = True
        self.statics: set[tuple[str, int]] = set()
        self.routines: dict[str, Routine] = {}  # those used so far
        self.top_is_in_d = False
        self.file_name = ""
        self.scope = "$bootstrap"
        self.label_count = 0

    def write_bootstrap(self) -> None:
        self.listing.part = "the bootstrap"
        self.listing.comment(f"Bootstrap: SP = {STACK}, then call {BOOT}")
        self.listing.add(f"@{STACK} D=A @SP M=D {self._call(BOOT, 0)} @{END_LABEL} 0;JMP".split())

    def write_function(self, function: Function, file_name: str) -> None:
        self.file_name = file_name
        self.scope = escaped(function.name) if function.name else f"${escaped(file_name)}"
        self.label_count = 0
        self.listing.part = function.name or file_name
        self.listing.comment("")
        begins_with_loop = not function.local_count and any(c.op == "label" for c in function.commands[1:2])
        for command in function.commands:
            self.listing.comment(_spelling(command))
            self.listing.add(self.code(command).split(), command.span)
            if command.op == "function" and begins_with_loop:  # or its breakpoint would stop at every pass
                self.listing.add(["D=0"], command.span)
        self.listing.add(self._store_top().split(), function.commands[-1].span)

    def write_routines(self) -> None:
        self.listing.part = "shared routines"
        self.listing.comment("")
        self.listing.comment("The program has ended")
        self.listing.add([f"({END_LABEL})", f"@{END_LABEL}", "0;JMP"])
        for label, (purpose, code, _) in self.routines.items():
            if label in (self.resident or ()):
                continue
            self.listing.comment("")
            self.listing.comment(f"{label} {purpose}")
            self.listing.add([f"({label})", *code.split()])

    def code(self, command: Command) -> str:
        op, name, number, _ = command
        match op:
            case "push":
                return self._store_top() + self._leave(self._load(name, number))
            case "pop":
                return self._take_top() + self._store(name, number)
            case "eq":
                done = self._new_label("eq")
                test = f"{ARITHMETIC['sub']} @{done} D;JEQ D=-1 ({done}) D=!D"
                return self._take_top() + self._leave(test)
            case "gt" | "lt":
                back = self._new_label(op)
                test = f"@R13 M=D @{back} D=A @{self._routine(f'${op}')} 0;JMP ({back})"
                return self._take_top() + self._leave(test)
            case "label":
                return self._store_top() + f"({self.scope}${escaped(name)})"
            case "goto":
                return self._store_top() + f"@{self.scope}${escaped(name)} 0;JMP"
            case "if-goto":
                return self._take_top() + f"@{self.scope}${escaped(name)} D;JNE"
            case "function":
                return f"({self.scope}) " + _push_zeros(number)
            case "call" if name not in self.defined and self.resident is None:
                return self._store_top() + f"@{END_LABEL} 0;JMP"  # the linker has shown it is never reached
            case "call":
                return self._store_top() + self._call(name, number)
            case "return":
                return self._take_top() + f"@{self._routine('$return')} 0;JMP"
            case _ if op == DELAY:
                return self._take_top() + " ".join(delay_code("$delay"))
            case _:
                return self._take_top() + self._leave(ARITHMETIC[op])

    def _leave(self, code: str) -> str:
        """Code whose result, in D, is the new top of the stack."""
        self.top_is_in_d = True
        return code

    def _take_top(self) -> str:
        was_in_d, self.top_is_in_d = self.top_is_in_d, False
        return "" if was_in_d else POP_D + " "

    def _store_top(self) -> str:
        was_in_d, self.top_is_in_d = self.top_is_in_d, False
        return PUSH_D + " " if was_in_d else ""

    def _load(self, segment: str, index: int) -> str:
        if segment == "constant":
            return f"D={index}" if index <= 1 else f"@{index} D=A"
        if segment in BASES and index > NEAR_FOR_PUSH:
            return f"@{BASES[segment]} D=M @{index} A=D+A D=M"
        return self._address(segment, index) + " D=M"

    def _store(self, segment: str, index: int) -> str:
        if segment in BASES and index > NEAR_FOR_POP:
            # With value + address in D, subtracting either gives the other.
            return f"@R13 M=D @{BASES[segment]} D=D+M @{index} D=D+A @R13 A=D-M M=D-A"
        return self._address(segment, index) + " M=D"

    def _address(self, segment: str, index: int) -> str:
        """Point A at a word of a segment, leaving D alone."""
        if segment in BASES:
            return f"@{BASES[segment]} " + ("A=M+1" + " A=A+1" * (index - 1) if index else "A=M")
        if segment == "static":
            self.statics.add((self.file_name, index))
            return f"@{static_symbol(self.file_name, index)}"
        return f"@R{TEMP + index}" if segment == "temp" else ("@THIS", "@THAT")[index]

    def _call(self, function: str, argument_count: int) -> str:
        routine = f"{self._routine('$call')}.{argument_count}.{escaped(function)}"
        self.routines[routine] = call_routine(escaped(function), argument_count)
        back = self._new_label("ret")
        return f"@{back} D=A @{routine} 0;JMP ({back})"

    def _routine(self, label: str) -> str:
        self.routines[label] = ROUTINES[label]
        return label

    def _new_label(self, kind: str) -> str:
        self.label_count += 1
        return f"{self.scope}${kind}.{self.label_count}"


def _push_zeros(count: int) -> str:
    if count <= 1:
        return "@SP M=M+1 A=M-1 M=0" * count
    return "@SP A=M M=0" + " A=A+1 M=0" * (count - 1) + " D=A+1 @SP M=D"


def _spelling(command: Command) -> str:
    counts = command.op in ("push", "pop", "function", "call")
    return f"{command.op} {command.name} {command.number if counts else ''}".rstrip()
