"""What to write for a faulty connection. Whoever follows a hint must get the chip that they meant."""

import re

from n2t_hardware_simulator.hdl.chip import FALSE_WIRE, TRUE_WIRE, bit_mask, bit_runs, bus_name
from n2t_hardware_simulator.hdl.nodes import WIDEST_BUS, Bus
from n2t_shared.diagnostics import counted

OPERATOR_HINTS = {
    symbol: f"HDL has no operators: use a part, such as {parts}"
    for symbol, parts in {
        "!": "Not or Not16",
        "~": "Not or Not16",
        "&": "And or And16",
        "|": "Or or Or16",
        "^": "Xor",
        "+": "Add16",
        "-": "Add16; to negate, use Not16 and then Inc16",
    }.items()
}


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?(?:[0-9]+|0[bB][01]+|0[xX][0-9a-fA-F]+)", text))


def number_hint(text: str, pin: str, low: int, width: int, whole: int) -> str:
    """The connections that put a number on so many bits of a pin."""
    value, is_binary = _value(text, width)
    if not -(1 << width - 1) <= value < 1 << width:
        return f"set bits with true and false; {text} does not fit in {counted(width, 'bit')}"
    ones = (value & bit_mask(width)) << low
    runs = [(*run, TRUE_WIRE) for run in bit_runs(ones)]
    runs += [(*run, FALSE_WIRE) for run in bit_runs(bit_mask(width, low) & ~ones)]
    written = ", ".join(f"{bus_name(pin, first, count, whole)}={wire}" for first, count, wire in sorted(runs))
    if len(runs) == 1:
        return f"write {written}"
    hint = f"for the {'binary ' * is_binary}number {text}, write {written}"
    return f"{hint}; true on a whole bus sets every bit" if text == "1" else hint


def _value(text: str, width: int) -> tuple[int, bool]:
    """Digits are binary if there is one for each bit, if they begin with 0, or if only so they fit."""
    digits = text[:100]  # more fit in no pin, and int() has a limit
    if not digits.lstrip("-").isdigit():
        return int(digits, 0), False
    is_binary = len(digits) > 1 and set(digits) <= {"0", "1"}
    if is_binary and (len(digits) == width or digits[0] == "0" or int(digits) >> width):
        return int(digits, 2), True
    return int(digits), False


def width_hint(wide: Bus, wide_width: int, narrow: Bus, narrow_width: int, is_fed: bool) -> str:
    """Which bits are meant cannot be known. `is_fed` says that the wide side takes the value."""
    low = wide.bits[0] if wide.bits else 0
    lowest, highest = (
        bus_name(wide.name, first, narrow_width, WIDEST_BUS)
        for first in (low, low + wide_width - narrow_width)
    )
    hint = f"both sides need one width: pick the bits that you mean, from {lowest} up to {highest}"
    if not is_fed:
        return hint
    if narrow_width > 1:
        return f"{hint}; bits that nothing feeds are 0"
    return f"{hint}; to give '{narrow.span.text}' to every bit, write one connection for each"
