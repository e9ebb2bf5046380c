"""What --symbols-out writes and --symbols-in reads, so that a program can be built in parts."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, cast

from n2t_shared.building import Kind, Outputs
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import has_extension, require_file, write_whole
from n2t_shared.hack import LARGEST_CONSTANT
from n2t_shared.records import from_json, to_json
from n2t_shared.source import read_source

ENTRY = "do"  # the function that holds a fragment's statements; a keyword, so no name of the user's
SYMBOLS = Kind("a file of symbols", None, rb'\{\s*"(labels|classes)":\s*\{')


class Addresses(NamedTuple):
    """The Assembler's symbols."""

    labels: dict[str, int]
    variables: dict[str, int]
    uses: dict[str, list[int]]  # by label, the A-instructions that hold it: what to patch if it moves


class Variable(NamedTuple):
    kind: str  # static, field or argument
    type: str
    name: str
    number: int


class Subroutine(NamedTuple):
    kind: str
    type: str  # of its result
    parameters: list[Variable]


class Class(NamedTuple):
    variables: list[Variable]
    subroutines: dict[str, Subroutine | None]  # None where only the name is known


class Declarations(NamedTuple):
    """The JackCompiler's symbols."""

    classes: dict[str, Class]
    additions: dict[str, Class]  # members that a fragment adds to a class, or replaces in it


def write_symbols(path: str, symbols: Addresses | Declarations) -> None:
    write_whole(path, to_json(symbols) + "\n")


def add_symbols(outputs: Outputs, path: str, symbols: Addresses | Declarations) -> None:
    if not has_extension(path, ".json"):
        raise SourceError(f"{path} does not end in .json, as a file of symbols does")
    outputs.add(path, SYMBOLS, to_json(symbols) + "\n")


def read_addresses(path: str) -> Addresses:
    addresses = _read(Addresses, path, "the Assembler")
    for name, address in (addresses.labels | addresses.variables).items():
        if not 0 <= address <= LARGEST_CONSTANT:
            raise SourceError(f"{path} puts '{name}' at {address}, which is not an address")
    return addresses


def read_declarations(path: str) -> Declarations:
    declarations = _read(Declarations, path, "the JackCompiler")
    for name, known in declarations.classes.items():
        if any(variable.kind not in ("static", "field") for variable in known.variables):
            raise SourceError(f"{path} gives {name} a variable that is neither static nor a field")
    return declarations


# A stage that serves many commands reads the same symbols again and again.
_decoded: Callable[[type, str], object] = lru_cache(maxsize=4)(from_json)


def _read[Symbols: (Addresses, Declarations)](kind: type[Symbols], path: str, writer: str) -> Symbols:
    try:
        return cast(Symbols, _decoded(kind, read_source(require_file(path)).text))
    except ValueError:
        raise SourceError(f"{path} is not a file of symbols that {writer} wrote") from None
