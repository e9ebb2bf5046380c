"""A trace may take the shape of the VM's call frame for granted, and so address all of it from SP."""

from n2t_cpu_emulator.engine.hopes import Guard, HopefulPath
from n2t_shared.codegen.arithmetic import plus
from n2t_shared.codegen.ir import Bail, If, Statement, Value
from n2t_shared.hack import ARG, HEAP, LCL, SP, STACK

LARGEST_FRAME = 200
HEADROOM = 48  # words above LCL, which is as far as most traces reach

type Frame = tuple[int, int]  # LCL - SP and ARG - SP, which at one place in compiled code hardly ever change


def frame_in(memory: memoryview) -> Frame | None:
    sp, local, argument = memory[SP], memory[LCL], memory[ARG]
    is_in_call = STACK <= argument <= local <= sp < min(HEAP, argument + LARGEST_FRAME)
    return (local - sp, argument - sp) if is_in_call and local < HEAP - HEADROOM else None


def frame_on(path: HopefulPath) -> Frame | None:
    sp, local, argument = map(path.cell, (SP, LCL, ARG))
    if not sp[0] or not sp[0] == local[0] == argument[0]:
        return None
    frame = local[1] - sp[1], argument[1] - sp[1]
    return frame if -LARGEST_FRAME < frame[1] <= frame[0] <= 0 else None


def _usual_range(frame: Frame) -> tuple[int, int]:
    """What SP is checked for. It comes to the same check on LCL and ARG all through a function."""
    local, argument = frame
    return STACK - argument, min(HEAP - 1, HEAP - 1 - HEADROOM - local)


class Assumption:
    """With one base for the stack, the locals and the arguments, no access to them hides another."""

    def __init__(self, path: HopefulPath, frame: Frame) -> None:
        self.frame = frame
        self.guard = Guard(path.entry, checks_frame=True)
        sp = path.cell(SP)
        self.cells: dict[int, Value] = {SP: sp, LCL: plus(sp, frame[0]), ARG: plus(sp, frame[1])}
        bail = Bail(path.pc, 0, path.hopes.reason_for(self.guard))
        for cell in (LCL, ARG):
            path.code.append(If("ne", path.cell(cell), self.cells[cell], [bail]))
            path.known.put((0, cell), cell, cell, self.cells[cell])
        path.guard(sp[0], *_usual_range(frame), self.guard)
        self.prologue: list[Statement] = path.code
        path.code = path.code[:1]  # the body loads SP again

    def still_holds(self, path: HopefulPath) -> bool:
        return all(path.cell(cell) == value for cell, value in self.cells.items())

    def name(self) -> Frame | None:
        """What a trace that `ensures` the frame has checked, unless this one has come to need more."""
        return self.frame if (self.guard.low, self.guard.high) == _usual_range(self.frame) else None


def out_of_usual_range(path: HopefulPath, frame: Frame) -> Value:
    """What is left to check of a known frame. Often nothing is."""
    return path.is_outside(path.cell(SP), *_usual_range(frame))
