"""JackAnalyzer: .jack files to chapter 10's XML."""

import os

from n2t_jack_compiler.batch import Job, allow_deep_trees, gather, plan_jobs, reporting
from n2t_jack_compiler.checker import check_variables
from n2t_jack_compiler.identifiers import identifier_attributes
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.symbols import symbol_table
from n2t_jack_compiler.tokenizer import tokenize
from n2t_jack_compiler.xml_writer import tokens_xml, tree_xml
from n2t_shared.building import Kind, Outputs
from n2t_shared.command_line import Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.files import same_file
from n2t_shared.source import read_source

XML = Kind("XML", ".xml")
EXAMPLES = """\
  JackAnalyzer Square --tokens              write Square/xml/X.xml and XT.xml for each class
  JackAnalyzer Square/Main.jack --symbols   say what each identifier stands for"""


def main() -> int:
    parser = new_parser(
        "JackAnalyzer", "Write the parse trees of Jack classes as chapter 10's XML.", EXAMPLES
    )
    parser.add_argument("paths", metavar="X.jack|DIR", nargs="+", help="what to analyze")
    parser.add_argument(
        "-o", dest="output", metavar="DIR", help="where to write (default: xml/ beside the source)"
    )
    parser.add_argument("--tokens", action="store_true", help="also write the list of tokens, XT.xml")
    parser.add_argument(
        "--symbols", action="store_true", help="mark each identifier with its category, index and usage"
    )
    allow_deep_trees()
    return run_command(parser, _analyze)


def _analyze(arguments: Namespace, report: Report) -> None:
    endings = [".xml", "T.xml"] if arguments.tokens else [".xml"]
    # The course's compare files have the names of our output, and lie beside the source.
    jobs = plan_jobs(arguments.paths, lambda folder: arguments.output or os.path.join(folder, "xml"), endings)
    outputs = Outputs()
    for job in jobs:
        with reporting(job.report):
            _analyze_class(job, arguments, outputs)
    gather(jobs, report)
    if not report.error_count:
        outputs.write()


def _analyze_class(job: Job, arguments: Namespace, outputs: Outputs) -> None:
    tree_path = job.output_stem + ".xml"
    tokens_path = job.output_stem + "T.xml" if arguments.tokens else None
    if same_file(os.path.dirname(tree_path) or os.curdir, os.path.dirname(job.path) or os.curdir):
        for path in filter(os.path.exists, (tree_path, tokens_path or tree_path)):
            hint = "leave out -o, name another folder, or delete the file if it is not one"
            raise SourceError(f"{path} is beside the source, so it may be a compare file", hint=hint)
    tokens = tokenize(read_source(job.path))
    tree = parse(tokens, job.report)
    attributes = {}
    if arguments.symbols:
        table = symbol_table(tree)
        check_variables(table, job.report)
        attributes = identifier_attributes(table)
    job.report.stop_on_errors()
    outputs.add(tree_path, XML, tree_xml(tree, tokens, attributes))
    if tokens_path:
        outputs.add(tokens_path, XML, tokens_xml(tokens))
