"""Numbers as scripts and command lines write them."""

import re
from collections.abc import Callable

from n2t_shared.diagnostics import SourceError, counted
from n2t_shared.hack import SIGN_BIT, WORD_MASK, signed
from n2t_shared.simulation.simulator import Simulator, Word
from n2t_shared.source import decimal


def parse_number(text: str) -> int | None:
    """Decimal, or after %D, %B or %X. Binary and hexadecimal words are signed."""
    digits = text[2:]
    if text.startswith("%B"):
        return signed(int(digits[-16:], 2)) if digits and not digits.strip("01") else None
    if text.startswith("%X") and re.fullmatch("[0-9A-Fa-f]{1,8}", digits):
        number = int(digits, 16)
        return signed(number) if number <= WORD_MASK else number
    digits = text.removeprefix("%D")
    size = decimal(digits.removeprefix("-"), 18)
    return -size if size and digits[0] == "-" else size


def assignment(simulator: Simulator, name: Word, value: Word) -> Callable[[], None]:
    """What `set name value` does."""
    _, setter, width = simulator.variable(name)
    if setter is None:
        raise SourceError(f"'{name.text}' can be read, but not set", name.span)
    number = parse_number(value.text)
    if number is None:
        raise SourceError(
            f"'{value.text}' is not a number", value.span, "write it like 17, -3, %B0101 or %X1F"
        )
    if not -SIGN_BIT <= number < 1 << width:
        hint = f"the largest value is {(1 << width) - 1}" if number > 0 else f"the least is {-SIGN_BIT}"
        claim = f"{value.text} does not fit in '{name.text}', which has {counted(width, 'bit')}"
        raise SourceError(claim, value.span, hint)
    bits = number & (1 << width) - 1
    return lambda: setter(bits)
