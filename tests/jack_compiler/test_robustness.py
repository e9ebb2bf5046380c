"""Deep, long and damaged sources."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n2t_jack_compiler.compiler import compile_class
from n2t_jack_compiler.cursor import DEEPEST_NESTING
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.tokenizer import KEYWORDS, MOST_TOKENS, SYMBOLS, tokenize
from n2t_jack_compiler.xml_writer import tree_xml
from n2t_shared.diagnostics import InputError, Report
from n2t_shared.display import plain_text
from n2t_shared.source import Source
from support.tools import run, write_files

SAMPLE = """class Main {
    static int count ;
    field Array items , spare ;
    constructor Main new ( int size , boolean full ) {
        let items = Array . new ( size ) ;
        let spare = null ;
        return this ;
    }
    method int sum ( int n ) {
        var int total ;
        while ( ~ ( n < 1 ) ) {
            if ( items [ n ] > - 1 ) {
                let items [ n ] = total + sum ( n - 1 ) ;
            } else {
                do Output . printString ( "none" ) ;
            }
        }
        return total + count ;
    }
}"""
WORDS = [word for line in SAMPLE.splitlines() for word in [line[: -len(line.lstrip())], *line.split(), "\n"]]
JUNK = sorted(
    KEYWORDS | SYMBOLS | {"", "x", "1.5", "99999", '"', "'", "\\", "/*", "//", "!", "\n", "\0", "é"}
)
NESTINGS = {
    "parentheses": lambda n: f"let x = {'(' * n}1{')' * n};",
    "calls": lambda n: f"let x = {'Math.abs(1 + ' * n}1{')' * n};",
    "subscripts": lambda n: f"let x = {'x[' * n}1{']' * n};",
    "negations": lambda n: f"let x = {'-' * n}1;",
    "else-if": lambda n: "if (x) { } else {" * n + "}" * n,
}


def main_with(statements):
    return f"class Main {{ function void main(int x) {{ {statements} return; }} }}"


def diagnose(text):
    """Compile a source. If it parses, its XML must be well formed and hold every token."""
    report = Report()
    try:
        tokens = tokenize(Source("Main.jack", text))
        tree = parse(tokens, report)
        if not report.error_count:
            root = ElementTree.fromstring(tree_xml(tree, tokens, {}))
            leaves = [element for element in root.iter() if element.text.startswith(" ")]
            assert len(leaves) == sum(bool(text) and text[:2] != "/*" for text in tokens.texts)
        compile_class(tree, Library([tree], []), report)
    except InputError as error:
        report.extend(error.diagnostics)
    return report


@pytest.mark.parametrize("nested", NESTINGS.values(), ids=NESTINGS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(tmp_path, nested):
    write_files(tmp_path, {"Main.jack": main_with(nested(DEEPEST_NESTING))})
    for tool in ("JackCompiler", "JackAnalyzer"):
        run(tool, tmp_path)

    write_files(tmp_path, {"Main.jack": main_with(nested(DEEPEST_NESTING + 1))})
    assert "nested more than 10,000 deep" in run("JackCompiler", tmp_path, status=1).stderr


def test_a_chain_of_operators_is_no_nesting(compile_body):
    assert compile_body(f"let x = 1{' + x' * 30_000};") == (0, "")
    assert Path("Main.vm").read_text().count("add\n") == 30_000


@pytest.mark.parametrize(
    ("piece", "count", "message"),
    [
        (" ", 16 << 20, "larger than 16 MB"),
        (";", MOST_TOKENS, "more than 1,000,000 tokens"),
        ('"' + "a" * 1000 + '"', 1000, "more than 1,000,000 characters in strings"),
        ('let x = "' + "a" * 32768 + '";', 1, "more than 32767 characters"),
        ("let;", 1000, "too many errors"),
    ],
    ids=["bytes", "tokens", "strings", "one string", "errors"],
)
def test_too_much_is_refused(compile_jack, piece, count, message):
    outcome = compile_jack(main_with(piece * count))

    assert outcome.status == 1
    assert message in outcome.stderr


def test_the_sample_is_sound():
    assert diagnose(" ".join(WORDS)).diagnostics == []


@pytest.mark.parametrize("symbol", ";(){}[]=")
def test_any_one_forgotten_symbol_gives_one_error(symbol):
    places = [index for index, word in enumerate(WORDS) if word == symbol]
    assert places
    for index in places:
        report = diagnose(" ".join(WORDS[:index] + WORDS[index + 1 :]))
        assert report.error_count == len(report.diagnostics) == 1, plain_text(report.diagnostics)


@settings(max_examples=1000)
@given(
    st.lists(st.tuples(st.integers(0, len(WORDS)), st.integers(0, 3), st.sampled_from(JUNK)), max_size=6),
    st.integers(1, 400),
)
def test_a_mutated_source_compiles_or_is_refused_with_a_place(edits, length):
    words = list(WORDS)
    for index, removed, junk in edits:
        words[index : index + removed] = [junk]

    report = diagnose(" ".join(words[:length]))

    for diagnostic in report.diagnostics:
        assert plain_text([diagnostic]).startswith("Main.jack:")
