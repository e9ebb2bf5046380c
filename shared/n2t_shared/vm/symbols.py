"""Assembly symbols for VM names, which may hold any character.

The forms cannot meet: a static ends in `.digits`, as no escaped name does, and only we write `$`.
"""

import re

END_LABEL = "$end"  # follows the last function; the shared routines come after it

_PREDEFINED = r"R\d+|SP|LCL|ARG|THIS|THAT|SCREEN|KBD"
_RESERVED = re.compile(rf"{_PREDEFINED}|.*\.\d+")
_ILLEGAL = re.compile(r"^\d|[^A-Za-z0-9_.]")


def _code(character: str) -> str:
    return f":{ord(character):x}:"


def escaped(name: str) -> str:
    """A function's or label's name, with `:hex:` for what the assembler would misread."""
    legal = _ILLEGAL.sub(lambda found: _code(found[0]), name)
    return legal[:-1] + _code(legal[-1]) if _RESERVED.fullmatch(legal) else legal


def static_symbol(file_name: str, index: int) -> str:
    return f"{escaped(file_name)}.{index}"
