"""JackCompiler: .jack files to .vm files."""

import os
from typing import TYPE_CHECKING

from n2t_jack_compiler.batch import Job, allow_deep_trees, gather, plan_jobs, reporting
from n2t_jack_compiler.compiler import compile_class
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.symbols import variable_names
from n2t_jack_compiler.tokenizer import tokenize
from n2t_shared.building import VM_CODE, Outputs
from n2t_shared.command_line import Namespace, new_parser, run_or_serve
from n2t_shared.diagnostics import Report
from n2t_shared.source import Source, read_source
from n2t_shared.source_map import add_map

if TYPE_CHECKING:
    from n2t_shared import symbol_files

    Given = dict[str, symbol_files.Class]

EXAMPLES = """\
  JackCompiler Pong               compile every class in the folder
  JackCompiler Pong/Ball.jack     compile one; its calls are still checked against the others
  JackCompiler Pong -g -o build   write the .vm files and their source maps into build/"""


def main() -> int:
    parser = new_parser("JackCompiler", "Compile Jack classes to VM code: X.jack becomes X.vm.", EXAMPLES)
    parser.add_argument(
        "paths", metavar="X.jack|DIR", nargs="*", default=["."], help="what to compile (default: this folder)"
    )
    parser.add_argument(
        "-o", dest="output", metavar="DIR", help="where to write (default: beside each source)"
    )
    parser.add_argument("-g", dest="map", action="store_true", help="also write a source map, X.vm.map")
    parser.add_argument("--symbols-in", metavar="FILE", help="check calls against these classes too")
    parser.add_argument("--symbols-out", metavar="FILE", help="write what the sources declare here")
    parser.add_argument("--fragment", action="store_true", help="compile Jack as it is typed at a prompt")

    def command(arguments: Namespace, report: Report) -> None:
        if arguments.fragment and (len(arguments.paths) > 1 or arguments.map or not arguments.output):
            parser.error("--fragment takes one file and -o, and no -g")
        outputs = Outputs([arguments.symbols_in] if arguments.symbols_in else [])
        if arguments.fragment or arguments.symbols_in or arguments.symbols_out:
            _compile_part(arguments, outputs, report)
        else:
            _compile(arguments, {}, outputs, report)
        if not report.error_count:
            outputs.write()

    allow_deep_trees()
    return run_or_serve(parser, command)


def _compile_part(arguments: Namespace, outputs: Outputs, report: Report) -> None:
    from n2t_jack_compiler.declarations import declared_in
    from n2t_jack_compiler.fragments import compile_fragment
    from n2t_shared.symbol_files import Declarations, add_symbols, read_declarations

    given = read_declarations(arguments.symbols_in).classes if arguments.symbols_in else {}
    if arguments.fragment:
        declared = compile_fragment(arguments.paths[0], arguments.output, given, outputs, report)
    else:
        trees = _compile(arguments, given, outputs, report)
        declared = Declarations({tree.name: declared_in(tree) for tree in trees}, {})
    if arguments.symbols_out:
        add_symbols(outputs, arguments.symbols_out, declared)


def _compile(arguments: Namespace, given: Given, outputs: Outputs, report: Report) -> list[Class]:
    jobs = plan_jobs(arguments.paths, lambda folder: arguments.output or folder, [".vm"])
    programs: dict[str, list[Job]] = {}  # classes whose code lands in one folder are one program
    for job in jobs:
        programs.setdefault(os.path.dirname(os.path.abspath(job.output_stem)), []).append(job)
    trees = []
    for folder, program in programs.items():
        trees += _compile_program(program, folder, given, arguments.map, outputs)
    gather(jobs, report)
    return trees


def _compile_program(
    jobs: list[Job], output_folder: str, given: Given, with_maps: bool, outputs: Outputs
) -> list[Class]:
    trees: dict[Job, Class] = {}
    for job in jobs:
        with reporting(job.report):
            trees[job] = parse(tokenize(read_source(job.path)), job.report)
    folders = dict.fromkeys([output_folder, *(os.path.dirname(job.path) for job in jobs)])
    library = Library(trees.values(), folders, given)
    for job, tree in trees.items():
        with reporting(job.report):
            code = compile_class(tree, library, job.report)
            names = variable_names(tree) if with_maps else None
            output = Source(job.output_stem + ".vm", code.text)
            outputs.add(output.path, VM_CODE, output.text)
            add_map(outputs, output, code.origins if with_maps else None, [tree.span.source], jack=names)
    return list(trees.values())
