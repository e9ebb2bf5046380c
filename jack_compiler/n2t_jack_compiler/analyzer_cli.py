"""JackAnalyzer: .jack files to chapter 10's XML."""

import os
from argparse import Namespace

from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.tokenizer import tokenize
from n2t_jack_compiler.xml_writer import tokens_xml, tree_xml
from n2t_shared.command_line import new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import find_inputs, write_whole
from n2t_shared.source import read_source, stem_of


def main() -> int:
    parser = new_parser("JackAnalyzer", "Write the parse trees of Jack classes as XML.")
    parser.add_argument("path", metavar="X.jack|DIR")
    parser.add_argument("-o", dest="output", metavar="DIR")
    parser.add_argument("--tokens", action="store_true")
    return run_command(parser, _analyze)


def _analyze(arguments: Namespace, report: Report) -> None:
    for path in find_inputs(arguments.path, ".jack"):
        stem = os.path.join(arguments.output or os.path.join(os.path.dirname(path), "xml"), stem_of(path))
        tokens = tokenize(read_source(path))
        write_whole(stem + ".xml", tree_xml(parse(tokens, report), tokens, {}))
        if arguments.tokens:
            write_whole(stem + "T.xml", tokens_xml(tokens, {}))
