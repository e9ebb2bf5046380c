"""The book's specification of Hack assembly and of Jack's grammar. It shares no code with the tools."""

import re
from html import escape

_COMP_TABLE = """
    0   101010    1   111111    -1  111010    D   001100    A   110000    !D  001101
    !A  110001    -D  001111    -A  110011    D+1 011111    A+1 110111    D-1 001110
    A-1 110010    D+A 000010    D-A 010011    A-D 000111    D&A 000000    D|A 010101"""
COMPS = dict(re.findall(r"(\S+) +([01]{6})", _COMP_TABLE))
JUMPS = ["", "JGT", "JEQ", "JGE", "JLT", "JNE", "JLE", "JMP"]
PREDEFINED = {"SP": 0, "LCL": 1, "ARG": 2, "THIS": 3, "THAT": 4, "SCREEN": 16384, "KBD": 24576}


def c_instruction(text):
    dest, comp, jump = re.fullmatch("(?:(.*)=)?([^;]*);?(.*)", text).groups("")
    dest_bits = "".join(str(int(register in dest)) for register in "ADM")
    return f"111{int('M' in comp)}{COMPS[comp.replace('M', 'A')]}{dest_bits}{JUMPS.index(jump):03b}"


def machine_code(assembly):
    symbols, instructions, variables = PREDEFINED | {f"R{n}": n for n in range(16)}, [], {}
    for line in re.sub("//.*", "", assembly).split():
        if line[0] == "(":
            symbols[line[1:-1]] = len(instructions)
        else:
            instructions.append(line)

    def address(name):
        if name.isdigit():
            return int(name)
        return symbols[name] if name in symbols else variables.setdefault(name, 16 + len(variables))

    words = (f"{address(text[1:]):016b}" if text[0] == "@" else c_instruction(text) for text in instructions)
    return "".join(f"{word}\n" for word in words)


KEYWORDS = """class constructor function method field static var int char boolean void true false null this
    let do if else while return"""
_TOKEN = r"""(?s)/\*.*?\*/|//[^\n]*|"(?P<stringConstant>.*?)"|(?P<integerConstant>\d+)"""
_TOKEN += rf"|(?P<keyword>{'|'.join(KEYWORDS.split())})\b|(?P<identifier>\w+)|(?P<symbol>\S)"

# A word is a rule, a kind of token, or a token. `?` or `*` ends a rule's name to repeat it.
# Only the rules that begin in lower case are elements of the XML.
GRAMMAR = {
    "class": ["'class identifier { classVarDec* subroutineDec* }"],
    "classVarDec": [f"{kind} Type identifier NextName* ;" for kind in ("static", "field")],
    "Type": ["int", "char", "boolean", "identifier"],
    "NextName": [", identifier"],
    "subroutineDec": ["Kind Returned identifier ( parameterList ) subroutineBody"],
    "Kind": ["constructor", "function", "method"],
    "Returned": ["void", "Type"],
    "parameterList": ["Type identifier NextParameter*", ""],
    "NextParameter": [", Type identifier"],
    "subroutineBody": ["{ varDec* statements }"],
    "varDec": ["var Type identifier NextName* ;"],
    "statements": ["Statement*"],
    "Statement": ["letStatement", "ifStatement", "whileStatement", "doStatement", "returnStatement"],
    "letStatement": ["let identifier Index? = expression ;"],
    "Index": ["[ expression ]"],
    "ifStatement": ["if ( expression ) { statements } Else?"],
    "Else": ["else { statements }"],
    "whileStatement": ["while ( expression ) { statements }"],
    "doStatement": ["do Call ;"],
    "returnStatement": ["return expression? ;"],
    "expression": ["term Operation*"],
    "Operation": [f"{op} term" for op in "+-*/&|<>="],
    "term": ["Constant", "Call", "identifier Index?", "( expression )", "- term", "~ term"],
    "Constant": ["integerConstant", "stringConstant", "true", "false", "null", "this"],
    "Call": ["identifier ( expressionList )", "identifier . identifier ( expressionList )"],
    "expressionList": ["expression NextExpression*", ""],
    "NextExpression": [", expression"],
}


def tokens_of(jack):
    return [
        (found.lastgroup, found[found.lastgroup]) for found in re.finditer(_TOKEN, jack) if found.lastgroup
    ]


def element(kind, text):
    return f"<{kind}> {escape(text, quote=False)} </{kind}>"


def tokens_xml(jack):
    return "\n".join(["<tokens>", *(element(*token) for token in tokens_of(jack)), "</tokens>", ""])


def tree_xml(jack):
    lines, _ = _derive(["class"], [*tokens_of(jack), ("end", "")], 0)
    return "\n".join([*lines, ""])


def _derive(words, tokens, at):
    """The XML lines for these words of the grammar, and the next token's index; None if they do not fit."""
    if not words:
        return [], at
    word, *rest = words
    if len(word) > 1 and word[-1] in "?*":
        again = [word] if word[-1] == "*" else []
        return _derive([word[:-1], *again, *rest], tokens, at) or _derive(rest, tokens, at)
    first = _rule(word, tokens, at) if word in GRAMMAR else _token(word.lstrip("'"), tokens, at)
    others = first and _derive(rest, tokens, first[1])
    return others and (first[0] + others[0], others[1])


def _rule(name, tokens, at):
    found = next(filter(None, (_derive(choice.split(), tokens, at) for choice in GRAMMAR[name])), None)
    if not found or name[0].isupper():
        return found
    return [f"<{name}>", *(f"  {line}" for line in found[0]), f"</{name}>"], found[1]


def _token(wanted, tokens, at):
    kind, text = tokens[at]
    return (
        ([element(kind, text)], at + 1)
        if wanted == (text if kind in ("keyword", "symbol") else kind)
        else None
    )
