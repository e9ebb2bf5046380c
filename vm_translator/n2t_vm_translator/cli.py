"""VMTranslator: translates a .vm file, or a folder of them, into one .asm file."""

import os
from itertools import count

from n2t_shared.building import ASSEMBLY, Kind, Outputs
from n2t_shared.command_line import Namespace, new_parser, run_or_serve
from n2t_shared.diagnostics import Report
from n2t_shared.files import find_inputs, folder_name, with_extension
from n2t_shared.source import Source
from n2t_shared.source_map import add_map
from n2t_shared.staleness import require_fresh, stamp
from n2t_shared.vm.commands import Program
from n2t_shared.vm.linker import link
from n2t_vm_translator import plain
from n2t_vm_translator.listing import Listing
from n2t_vm_translator.supplied import with_timed_wait

DUMP = Kind("a dump of the optimiser", ".ir")
EXAMPLES = """\
  VMTranslator SimpleAdd.vm     writes SimpleAdd.asm
  VMTranslator Pong             writes Pong/Pong.asm, with the OS classes that Pong calls and lacks
  VMTranslator Pong -O          the same, compiled as a whole: several times smaller and faster
"""


def main() -> int:
    parser = new_parser("VMTranslator", "Translate VM code to Hack assembly.", EXAMPLES)
    parser.add_argument("path", metavar="X.vm|DIR", help="a .vm file, or a folder of them")
    parser.add_argument("-o", dest="output", metavar="FILE", help="write the assembly here")
    parser.add_argument("-g", dest="map", action="store_true", help="write a source map beside the output")
    goals = parser.add_mutually_exclusive_group()
    goals.add_argument("-O", dest="goal", action="store_const", const="speed", help="optimise for speed")
    goals.add_argument("-Os", dest="goal", action="store_const", const="size", help="optimise for size")
    goals.add_argument("--no-link", action="store_true", help="translate a part: no bootstrap, no OS")
    parser.add_argument(
        "--symbols-in", metavar="FILE", help="with --no-link: the Assembler's, of other parts"
    )
    parser.add_argument("--dump", metavar="DIR", help="write the optimiser's IR here, after each pass")

    def command(arguments: Namespace, report: Report) -> None:
        if arguments.dump and not arguments.goal:
            parser.error("--dump needs -O or -Os")
        if arguments.symbols_in and not arguments.no_link:
            parser.error("--symbols-in needs --no-link")
        _translate(arguments, report)

    return run_or_serve(parser, command)


def _translate(arguments: Namespace, report: Report) -> None:
    path, outputs = arguments.path, Outputs()
    inputs: list[Source] = []
    if arguments.no_link:
        from n2t_vm_translator.unlinked import translate_part

        require_fresh(find_inputs(path, ".vm"))
        listing = translate_part(path, arguments.symbols_in, report)
    else:
        program = with_timed_wait(link(path, report))
        inputs = [file.source for file in program.files if not file.supplied]
        listing = (
            _optimised(program, arguments, outputs, report) if arguments.goal else plain.translate(program)
        )
        option = None if listing.is_standard else {"speed": "-O", "size": "-Os"}[arguments.goal]
        listing.comment(stamp(os.path.isdir(path), option))
    report.stop_on_errors()
    output = Source(arguments.output or _default_output(path), listing.text)
    outputs.add(output.path, ASSEMBLY, output.text)
    origins = listing.origins if arguments.map else None
    add_map(outputs, output, origins, inputs, standard_mapping=listing.is_standard)
    outputs.write()


def _optimised(program: Program, arguments: Namespace, outputs: Outputs, report: Report) -> Listing:
    from n2t_vm_translator.optimiser.build import optimise
    from n2t_vm_translator.optimiser.dump import dumped
    from n2t_vm_translator.optimiser.ir import Procedures

    numbers = count(1)

    def dump(step: str, procedures: Procedures) -> None:
        if arguments.dump:
            path = os.path.join(arguments.dump, f"{next(numbers):03}-{step}.ir")
            outputs.add(path, DUMP, dumped(procedures))

    return optimise(program, arguments.goal == "size", report, dump)


def _default_output(path: str) -> str:
    if os.path.isdir(path):
        return os.path.join(path, folder_name(path) + ".asm")
    return with_extension(path, ".asm")
