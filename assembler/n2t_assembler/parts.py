"""Assembles one part of a program, with symbols from the rest and for it."""

from n2t_assembler.parser import Assembly
from n2t_assembler.symbols import MachineCode, Surroundings, resolve
from n2t_shared.diagnostics import Report
from n2t_shared.hack import STATIC
from n2t_shared.symbol_files import Addresses, read_addresses


def resolve_part(
    assembly: Assembly, report: Report, origin: int, symbols_in: str | None
) -> tuple[MachineCode, Addresses]:
    """A label of the part's own hides a given one. Its new variables come after the given ones."""
    given = read_addresses(symbols_in) if symbols_in else Addresses({}, {}, {})
    first_variable = max([STATIC - 1, *given.variables.values()]) + 1
    code = resolve(assembly, report, Surroundings(origin, given.variables | given.labels, first_variable))
    report.stop_on_errors()
    uses: dict[str, list[int]] = {}
    for address, name in enumerate(assembly.instructions, origin):
        if isinstance(name, str) and (name in code.labels or name in given.labels):
            uses.setdefault(name, []).append(address)
    return code, Addresses(code.labels, code.variables, uses)
