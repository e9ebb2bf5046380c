from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.in_process import run_here
from support.tools import official, run, write_files


def outline(element):
    """The tree in one line: tag(children), with a token as its text."""
    if element.text.startswith(" "):
        return element.text.strip()
    return f"{element.tag}[{' '.join(map(outline, element))}]"


def test_the_tree_follows_the_books_grammar(analyze):
    analyze("""class Main { static int s; method void f(int a, int b) { var int c;
        let c[0] = -a < (b); if (a) { do f(1, X.g()); } else { while (b) { } } return; } }""")

    assert outline(ElementTree.parse("xml/Main.xml").getroot()) == (
        "class[class Main { classVarDec[static int s ;] "
        "subroutineDec[method void f ( parameterList[int a , int b] ) subroutineBody[{ varDec[var int c ;] "
        "statements[letStatement[let c [ expression[term[0]] ] = "
        "expression[term[- term[a]] < term[( expression[term[b]] )]] ;] "
        "ifStatement[if ( expression[term[a]] ) { statements[doStatement[do f ( "
        "expressionList[expression[term[1]] , expression[term[X . g ( expressionList[] )]]] ) ;]] } "
        "else { statements[whileStatement[while ( expression[term[b]] ) { statements[] }]] }] "
        "returnStatement[return ;]] }]] }]"
    )


def test_the_text_of_a_string_stays_text(analyze):
    analyze('class Main { function String f() { return "</a> & \x1b"; } }', ".", "--tokens")

    for name in ("Main", "MainT"):
        assert ElementTree.parse(f"xml/{name}.xml").findtext(".//stringConstant") == " </a> & \ufffd "


def test_compare_files_beside_the_source_are_left_alone(tmp_path):
    write_files(tmp_path, {"Main.jack": "class Main { }", "Main.xml": "kept", "MainT.xml": "kept"})

    run("JackAnalyzer", tmp_path / "Main.jack", "--tokens")
    run("JackAnalyzer", tmp_path, "--tokens", "-o", tmp_path, status=1)

    assert [path.read_text() for path in tmp_path.glob("*.xml")] == ["kept", "kept"]
    assert (tmp_path / "xml/MainT.xml").read_text().splitlines()[:2] == [
        "<tokens>",
        "<keyword> class </keyword>",
    ]


def test_a_syntax_error_keeps_the_last_output(analyze):
    analyze("class Main { }", ".", "--tokens")

    assert analyze("class Main {", ".", "--tokens").status == 1
    assert sorted(path.name for path in Path("xml").iterdir()) == ["Main.xml", "MainT.xml"]


def test_a_tree_may_not_land_on_another_classs_tokens(analyze):
    outcome = analyze({"A.jack": "class A { }", "AT.jack": "class AT { }"}, ".", "--tokens")

    assert outcome.status == 1
    assert "would overwrite" in outcome.stderr


def test_symbols_marks_every_identifier(analyze):
    source = """class Main { static Main s; field int e, f;
        method Array m(int a) { var Main v; let v = s; do v.m(f); return Array.new(a); } }"""

    assert analyze(source, ".", "--symbols") == (0, "")
    assert [
        " ".join([name.text.strip(), *name.attrib.values()])
        for name in ElementTree.parse("xml/Main.xml").iter("identifier")
    ] == [
        "Main class defined",
        "Main class used",
        "s static 0 Main defined",
        "e field 0 int defined",
        "f field 1 int defined",
        "Array class used",
        "m subroutine defined",
        "a argument 1 int defined",
        "Main class used",
        "v var 0 Main defined",
        "v var 0 Main used",
        "s static 0 Main used",
        "v var 0 Main used",
        "m subroutine used",
        "f field 1 int used",
        "Array class used",
        "new subroutine used",
        "a argument 1 int used",
    ]


def test_only_symbols_needs_variables_to_be_declared(analyze):
    source = "class Main { function int f() { return x; } }"

    assert analyze(source) == (0, "")
    assert analyze(source, ".", "--symbols").messages == ["1:40: error: 'x' is not declared"]


@pytest.mark.parametrize("source", official("**/10/*/*.jack"))
def test_project_10_gives_the_courses_xml(analyze, source):
    assert analyze({}, source, "--tokens", "-o", ".") == (0, "")
    for name in (f"{source.stem}.xml", f"{source.stem}T.xml"):
        run_here("TextComparer", name, source.with_name(name))
