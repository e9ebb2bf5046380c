"""--no-link: a part of a program, whose calls are left for the Assembler to resolve."""

from n2t_shared.diagnostics import Report
from n2t_shared.files import find_inputs
from n2t_shared.source import read_source
from n2t_shared.symbol_files import read_addresses
from n2t_shared.vm.commands import Function, Program
from n2t_shared.vm.linker import add_functions
from n2t_shared.vm.parser import parse
from n2t_vm_translator import plain
from n2t_vm_translator.listing import Listing
from n2t_vm_translator.supplied import with_timed_wait


def translate_part(path: str, symbols_path: str | None, report: Report) -> Listing:
    """No bootstrap, no OS, and none of the shared routines that the symbols show to be there already."""
    resident = read_addresses(symbols_path).labels if symbols_path else {}
    files = [parse(read_source(found), report) for found in find_inputs(path, ".vm")]
    functions: dict[str, Function] = {}
    for file in files:
        add_functions(file, functions, report)
    report.stop_on_errors()
    program = with_timed_wait(Program(files, functions, boots=False, reachable=set(functions)))
    return plain.translate(program, could_optimise=False, resident=resident)
