"""JackCompiler: .jack files to .vm files."""

import os
from argparse import Namespace

from n2t_jack_compiler.checker import check
from n2t_jack_compiler.generator import generate
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.symbols import symbol_table
from n2t_jack_compiler.tokenizer import tokenize
from n2t_shared.command_line import new_parser, run_command
from n2t_shared.diagnostics import InputError, Report
from n2t_shared.files import building, find_inputs
from n2t_shared.source import read_source, stem_of
from n2t_shared.source_map import write_output


def main() -> int:
    parser = new_parser("JackCompiler", "Compile Jack classes to VM code.")
    parser.add_argument("paths", metavar="X.jack|DIR", nargs="*", default=["."])
    parser.add_argument("-o", dest="output", metavar="DIR")
    parser.add_argument("-g", dest="map", action="store_true")
    return run_command(parser, _compile)


def _compile(arguments: Namespace, report: Report) -> None:
    for path in [found for given in arguments.paths for found in find_inputs(given, ".jack")]:
        output = os.path.join(arguments.output or os.path.dirname(path), stem_of(path) + ".vm")
        own = Report()
        try:
            with building(output, [path]):
                table = symbol_table(parse(tokenize(read_source(path)), own))
                check(table, own)
                own.stop_on_errors()
                code = generate(table)
                write_output(output, code.text, code.origins if arguments.map else None)
        except InputError as error:
            own.extend(error.diagnostics)
        report.extend(own.diagnostics)
