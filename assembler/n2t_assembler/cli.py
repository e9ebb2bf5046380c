"""The Assembler command."""

import os

from n2t_assembler.parser import parse
from n2t_assembler.symbols import Surroundings, resolve
from n2t_shared.building import ASSEMBLY, HACK, Outputs
from n2t_shared.command_line import Namespace, new_parser, run_or_serve
from n2t_shared.diagnostics import InputError, Report, as_diagnostics
from n2t_shared.display import printable
from n2t_shared.files import find_inputs, with_extension
from n2t_shared.hack import ROM_SIZE
from n2t_shared.source import Source, read_source
from n2t_shared.source_map import add_map

EXAMPLES = """\
  Assembler Max.asm                  write Max.hack
  Assembler Max.asm --listing        also show each instruction's address and binary
  Assembler --disassemble Max.hack   print assembly for the machine code
"""


def main() -> int:
    parser = new_parser("Assembler", "Translate Hack assembly to machine code, or back.", EXAMPLES)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="an .asm file, or a folder of them")
    parser.add_argument("-o", dest="output", metavar="FILE", help="write here, not beside the source")
    parser.add_argument("-g", dest="map", action="store_true", help="write a source map beside the output")
    parser.add_argument("--listing", action="store_true", help="print addresses, binary, source and symbols")
    parser.add_argument("--disassemble", action="store_true", help="translate a .hack file to assembly")
    parser.add_argument("--origin", metavar="N", type=int, default=0, help="the first instruction's address")
    parser.add_argument("--symbols-in", metavar="FILE", help="symbols that the program's other part defines")
    parser.add_argument("--symbols-out", metavar="FILE", help="write this part's symbols here")

    def command(arguments: Namespace, report: Report) -> None:
        if arguments.disassemble and (arguments.map or arguments.listing):
            parser.error("-g and --listing do not go with --disassemble")
        if arguments.disassemble and (arguments.origin or arguments.symbols_in or arguments.symbols_out):
            parser.error("--origin and the symbol files do not go with --disassemble")
        if not 0 <= arguments.origin < ROM_SIZE:
            parser.error(f"--origin takes an address from 0 to {ROM_SIZE - 1}")
        extension, translate = (".hack", _disassemble) if arguments.disassemble else (".asm", _assemble)
        named = [found for path in arguments.paths for found in _inputs(path, extension)]
        paths = list({_identity(path): path for path in named}.values())
        if len(paths) > 1 and (arguments.output or arguments.disassemble or arguments.symbols_out):
            parser.error("--symbols-out, -o and --disassemble take one input file")
        outputs = Outputs([arguments.symbols_in] if arguments.symbols_in else [])
        for path in paths:
            own = Report()
            try:
                translate(path, arguments, outputs, own)
            except (InputError, OSError) as error:
                if isinstance(error, BrokenPipeError):
                    raise
                own.extend(as_diagnostics(error))
            report.extend(own.diagnostics)
        if not report.error_count:
            outputs.write()

    return run_or_serve(parser, command)


def _inputs(path: str, extension: str) -> list[str]:
    """The official tool takes `Max` for `Max.asm`."""
    is_stem = not os.path.isfile(path) and os.path.isfile(path + extension)
    return find_inputs(path + extension if is_stem else path, extension)


def _identity(path: str) -> tuple[str, str]:
    """A file that is named twice is assembled once. A link to it has an output of its own."""
    return os.path.realpath(os.path.dirname(path)), os.path.normcase(os.path.basename(path))


def _assemble(path: str, arguments: Namespace, outputs: Outputs, report: Report) -> None:
    assembly = parse(read_source(path), report)
    if arguments.symbols_in or arguments.symbols_out:
        from n2t_assembler.parts import resolve_part
        from n2t_shared.symbol_files import add_symbols

        code, symbols = resolve_part(assembly, report, arguments.origin, arguments.symbols_in)
        if arguments.symbols_out:
            add_symbols(outputs, arguments.symbols_out, symbols)
    else:
        code = resolve(assembly, report, Surroundings(arguments.origin))
    report.stop_on_errors()
    binary = {word: f"{word:016b}\n" for word in set(code.words)}
    text = "".join([binary[word] for word in code.words])
    output = Source(arguments.output or with_extension(path, ".hack"), text)
    outputs.add(output.path, HACK, text)
    add_map(
        outputs,
        output,
        map(assembly.source.line_span, assembly.lines) if arguments.map else None,
        [assembly.source],
    )
    if arguments.listing:
        from n2t_assembler.listing import listing

        print(printable("\n".join(listing(assembly, code))))


def _disassemble(path: str, arguments: Namespace, outputs: Outputs, report: Report) -> None:
    from n2t_assembler.disassembler import disassemble
    from n2t_shared.rom import read_hack

    text = disassemble(read_hack(path, report), report)
    if arguments.output:
        outputs.add(arguments.output, ASSEMBLY, text)
    else:
        print(text, end="")
