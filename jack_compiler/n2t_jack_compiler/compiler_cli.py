"""JackCompiler: .jack files to .vm files."""

import os
from argparse import Namespace

from n2t_jack_compiler.batch import Job, gather, plan_jobs, reporting, tune_interpreter
from n2t_jack_compiler.compiler import compile_class
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.tokenizer import read_tokens
from n2t_shared.command_line import new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import building
from n2t_shared.source_map import write_output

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
    tune_interpreter()
    return run_command(parser, _compile)


def _compile(arguments: Namespace, report: Report) -> None:
    jobs = plan_jobs(arguments.paths, lambda folder: arguments.output or folder, [".vm"])
    programs: dict[str, list[Job]] = {}  # classes whose code lands in one folder are one program
    for job in jobs:
        programs.setdefault(os.path.dirname(os.path.abspath(job.output_stem)), []).append(job)
    for folder, program in programs.items():
        _compile_program(program, folder, arguments.map)
    gather(jobs, report)


def _compile_program(jobs: list[Job], output_folder: str, with_maps: bool) -> None:
    trees: dict[Job, Class] = {}
    for job in jobs:
        with reporting(job.report), building(job.output_stem + ".vm", [job.path]):
            trees[job] = parse(read_tokens(job.path), job.report)
    folders = dict.fromkeys([output_folder, *(os.path.dirname(job.path) for job in jobs)])
    library = Library(trees.values(), folders)
    for job, tree in trees.items():
        output = job.output_stem + ".vm"
        with reporting(job.report), building(output, []):
            code = compile_class(tree, library, job.report)
            write_output(output, code.text, code.origins if with_maps else None)
