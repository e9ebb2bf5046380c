"""Words for a syntax error. Most are habits from other languages, and have a plain Jack spelling."""

import re

from n2t_jack_compiler.tokenizer import (
    END,
    IDENTIFIER,
    INTEGER,
    KEYWORD,
    KEYWORDS,
    MEMBER_KEYWORDS,
    PRIMITIVE_TYPES,
    STATEMENT_KEYWORDS,
    STRAY,
    STRING,
    Tokens,
)
from n2t_shared.diagnostics import Diagnostic, did_you_mean
from n2t_shared.source import Span

_MARGIN = re.compile(r"[ \t]{1,1000}")
_CLOSERS = ("';'", "')'", "']'")
_FOREIGN_OPERATORS = {
    "==": "Jack compares with a single =",
    "!=": "write ~(a = b)",
    "~=": "write ~(a = b)",
    "<>": "write ~(a = b)",
    "<=": "write ~(a > b)",
    ">=": "write ~(a < b)",
    "&&": "write a single &, with each comparison in parentheses",
    "||": "write a single |, with each comparison in parentheses",
    "++": "write let x = x + 1;",
    "--": "write let x = x - 1;",
    "<<": "multiply by a power of two",
    ">>": "divide by a power of two",
    "**": "multiply in a loop",
    **{f"{operator}=": f"write let x = x {operator} y;" for operator in "+-*/&|"},
    "!": "Jack's 'not' is ~",
    "%": "the remainder of a / b is a - (a / b * b)",
    "^": "exclusive or is (a | b) & ~(a & b)",
    "?": "use an if statement",
}
_FOREIGN_WORDS = {
    "for": "Jack's only loop is while",
    "switch": "use if and else",
    "elif": "write else { if (...) { ... } }",
    "else": "'else' must come straight after the '}' of an if",
    "break": "Jack has no break; test a flag in the loop's condition, or return",
    "continue": "Jack has no continue; put the rest of the loop in an if",
    "new": "an object is made by calling its constructor: ClassName.new(...)",
    "import": "Jack has no import; the classes of a folder see each other",
    **dict.fromkeys(("public", "private", "const", "final"), "Jack has no such modifier; leave it out"),
}


def explain(expected: str, tokens: Tokens, at: int, whole: str) -> Diagnostic:
    text, span = tokens.texts[at], tokens.spans[at]
    kind = tokens.kinds[text]
    if text.startswith("/*"):
        return unclosed_comment(span)
    if foreign := _foreign_operator(tokens, at):
        return foreign
    if kind == STRAY:
        return _stray(span)
    if at and (kind == END or (expected in (*_CLOSERS, "'{'") and tokens.starts_line(at))):
        last = tokens.spans[at - 1]
        place = Span(last.source, last.end, last.end + 1)
        if kind == END:
            return Diagnostic(f"expected {expected}, but {whole} ends", place)
        return Diagnostic(f"expected {expected} after {_quoted(last.text)}", place, _closer_hint(expected))
    if kind == END:
        return Diagnostic("this file has no class", span, f"begin it with: class {span.source.stem} {{")
    hint = _hint(expected, tokens, at)
    if not hint and (expected == "'{'" or kind == KEYWORD or text == "}"):
        hint = _closer_hint(expected)
    return Diagnostic(f"expected {expected}, found {_quoted(text)}", span, hint)


def unclosed_comment(span: Span) -> Diagnostic:
    return Diagnostic("this comment is never closed", span._replace(end=span.start + 2), "end it with */")


def unclosed_brace(tokens: Tokens, first: int, at: int, whole: str) -> Diagnostic:
    """Any open brace may be the one that lacks its partner. The indentation tells which."""
    opened = [tokens.spans[first]]
    for index in range(first + 1, at):
        text, span = tokens.texts[index], tokens.spans[index]
        if text == "{":
            opened.append(span)
        elif text == "}" and len(opened) > 1:
            if tokens.starts_line(index) and _indent(span) < _indent(opened[-1]):
                at = index
                break
            opened.pop()
    where = f"before line {tokens.spans[at].line}" if tokens.texts[at] else f"at the end of {whole}"
    return Diagnostic("this '{' is never closed", opened[-1], f"a '}}' is missing {where}")


def _indent(span: Span) -> int:
    margin = _MARGIN.match(span.source.text, span.source.line_starts[span.line - 1])
    return len(margin[0].expandtabs(4)) if margin else 0


def _quoted(text: str) -> str:
    return "a string" if text.startswith('"') else f"'{text}'"


def _foreign_operator(tokens: Tokens, at: int) -> Diagnostic | None:
    span = tokens.spans[at]
    for start, end in ((span.start - 1, span.end), (span.start, span.end + 1), span[1:]):
        place = Span(span.source, start, end)
        if span.text and (hint := _FOREIGN_OPERATORS.get(place.text)):
            return Diagnostic(f"Jack has no '{place.text}' operator", place, hint)
    return None


def _stray(span: Span) -> Diagnostic:
    text = span.text
    if text.startswith("'"):
        code = f"its code is {ord(text[1])}" if len(text) == 3 else "write a character's code"
        return Diagnostic("Jack has no single quotes", span, f"{code}; a string takes double quotes")
    hint = "a comment begins with // or /*" if text == "#" else None
    return Diagnostic(f"'{text[0]}' has no meaning in Jack", span, hint)


def _closer_hint(expected: str) -> str | None:
    if expected == "';'":
        return "every declaration and every let, do and return ends with a semicolon"
    return "the body of a subroutine, if, else or while is always in braces" if expected == "'{'" else None


def _hint(expected: str, tokens: Tokens, at: int) -> str | None:
    before, text, after = tokens.texts[at - 1], tokens.texts[at], tokens.texts[at + 1]
    kind = tokens.kinds[text]
    if expected == "the subroutine's name" and text == "(":
        return "a type comes before the name: void, int, or the class of a constructor"
    if (before, text) == ("static", "void"):
        return "a static method is called a 'function' in Jack"
    if hint := _FOREIGN_WORDS.get(text) or (before == "new" and _FOREIGN_WORDS[before]):
        return hint
    if expected == "a statement":
        return _statement_hint(tokens, at)
    if expected in ("'class'", "a declaration"):
        near = did_you_mean(text, MEMBER_KEYWORDS | {"class"})
        if near or expected == "'class'":
            return near or "a file holds one class, and nothing else"
        return "a declaration begins with field, static, constructor, function or method"
    if "this" in (before, text) and "." in (text, after):
        return "leave out 'this.'; a field or a method of this object is named alone"
    if kind == KEYWORD and expected.endswith("name"):
        return f"'{text}' is a keyword, and cannot be a name"
    if kind == INTEGER and expected.endswith("name"):
        return "a name cannot begin with a digit"
    if expected.endswith("name") and tokens.kinds[before] == IDENTIFIER:
        return f"a type comes before the name, as in: int {before}"
    if expected == "'('" and tokens.texts[at - 2] == ".":
        return "a call needs parentheses, and another object's fields can be reached only through its methods"
    if expected == "'('" and before in ("if", "while"):
        return "the condition goes in parentheses"
    if (
        tokens.kinds[before] == INTEGER
        and text[0] in "xXb"
        and tokens.spans[at - 1].end == tokens.spans[at].start
    ):
        return "Jack's numbers are decimal"
    if STRING in (kind, tokens.kinds[before]) and kind in (IDENTIFIER, STRING):
        return "check the quotes and the commas"
    if expected in _CLOSERS and kind in (IDENTIFIER, INTEGER):
        return "an operator or a comma may be missing before this"
    if expected == "'('" and text == "[":
        return "to call a method of an element, put the element in a variable first"
    return {
        ("';'", "="): "a declaration cannot give a value; use let after the declarations",
        ("';'", ")"): "this ')' has no '('",
        ("')'", ";"): "a '(' before this is not closed",
        ("']'", ";"): "a '[' before this is not closed",
        ("'='", "."): "another object's fields can be reached only through its methods",
        ("'='", "("): "a call that stands alone begins with 'do'",
        ("a type", "void"): "only a subroutine can be void",
        ("an expression", "{"): "make an array with Array.new(size), then set each element",
    }.get((expected, text)) or _subscript_hint(before, text)


def _subscript_hint(before: str, text: str) -> str | None:
    if before == "]" and text in ("[", "."):
        return "put the element in a variable first, and use that"
    return "an array has the type Array, and is made with Array.new(size)" if text == "[" else None


def _statement_hint(tokens: Tokens, at: int) -> str | None:
    text, after = tokens.texts[at : at + 2]
    if text == ";":
        return "remove it; Jack has no empty statement"
    if text in PRIMITIVE_TYPES:
        return "a local variable is declared with 'var'"
    if tokens.kinds[text] == IDENTIFIER:
        if after in ("=", "[", "+", "-"):
            return "an assignment begins with 'let'"
        near = did_you_mean(text, STATEMENT_KEYWORDS | {"var", "else"}) if after != "." else None
        if near or after in (".", "("):
            return near or "a call that stands alone begins with 'do'"
        if tokens.kinds[after] == IDENTIFIER and text.lower() not in KEYWORDS:
            return "a local variable is declared with 'var'"
    return "a statement begins with let, do, if, while or return"
