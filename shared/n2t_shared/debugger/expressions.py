"""Parses counts, and what follows `print`, `set`, `watch` and `if`."""

import re

from n2t_shared.codegen.ir import SIGNS, SWAPPING_SIGNS
from n2t_shared.debugger.target import Scope
from n2t_shared.debugger.terms import ALWAYS, ZERO, Cell, Number, Value, operation, truth
from n2t_shared.diagnostics import SourceError
from n2t_shared.hack import WORD_MASK
from n2t_shared.script.values import parse_number

MOST_TOKENS = 200
_TOKEN = re.compile(r"'.'|%?[\w.$:]+|<>|[<>=!]=|&&|\|\||\S")
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,8}|0[bB][01]{1,32}")
_SCALES = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9}
_CONSTANTS = {"true": Value(ALWAYS, "boolean"), "false": Value(ZERO, "boolean"), "null": Value(ZERO)}

# By precedence, loosest first: each operator as the IR's.
_COMPARISONS = SIGNS | {"==": "eq", "!=": "ne"}
_LEVELS = (
    {"|": "or", "||": "or"},
    {"&": "and", "&&": "and"},
    _COMPARISONS,
    {"+": "add", "-": "sub"},
    {"*": "mul"},
)


def parse_value(text: str, scope: Scope) -> Value:
    return _Parser(text, scope).whole()


def parse_word(text: str, scope: Scope) -> Value:
    return _word(parse_value(text, scope))


def parse_count(text: str, what: str) -> int:
    """Such as 5000, 5,000 or 5k."""
    match = re.fullmatch(r"([0-9]{1,15})([kMG]?)", text.replace(",", "").replace("_", ""))
    if not match:
        raise SourceError(f"'{text}' is not {what}")
    return int(match[1]) * _SCALES[match[2]]


def _word(value: Value) -> Value:
    if value.type in ("text", "count"):
        hint = "'goto N' goes to a time, and 'break' stops at a function or a line"
        raise SourceError("this can be printed, but it is not a 16-bit word", hint=hint)
    return value


class _Parser:
    def __init__(self, text: str, scope: Scope) -> None:
        self.scope = scope
        self.tokens = ["", *reversed(_TOKEN.findall(text))]  # the next is the last; "" is the end
        if len(self.tokens) > MOST_TOKENS or text.count("(") + text.count("[") > MOST_TOKENS // 5:
            raise SourceError("this expression is too long")

    def whole(self) -> Value:
        value = self._binary(0)
        self._expect("")
        return value

    def _binary(self, level: int) -> Value:
        """binary: operand (operator operand)*"""
        if level == len(_LEVELS):
            return self._unary()
        left = self._binary(level + 1)
        while self.tokens[-1] in _LEVELS[level]:
            sign = self.tokens.pop()
            right = self._binary(level + 1)
            terms = [_word(left).term, _word(right).term]
            if sign in ("&&", "||"):
                terms = [*map(truth, terms)]
            is_test = sign in (*_COMPARISONS, "&&", "||") or left.type == right.type == "boolean"
            term = operation(_LEVELS[level][sign], *(reversed(terms) if sign in SWAPPING_SIGNS else terms))
            left = Value(term, "boolean" if is_test else "int")
        return left

    def _unary(self) -> Value:
        """unary: ('-' | '~' | '!' | '&') unary | postfix"""
        if self.tokens[-1] not in ("-", "~", "!", "&"):
            return self._postfix()
        sign = self.tokens.pop()
        term, kind, width = _word(self._unary())
        if sign == "-":
            return Value(operation("sub", ZERO, term))
        if sign != "&":
            mask = Number((1 << width) - 1)
            return Value(operation("xor", term, mask), kind if kind == "boolean" else "int", width)
        if not isinstance(term, Cell):
            raise SourceError("only what is in RAM has an address")
        return Value(term.address)

    def _postfix(self) -> Value:
        """postfix: primary ('[' binary ']' | '.' field)*"""
        value = self._primary()
        while self.tokens[-1] == "[" or self.tokens[-1].startswith("."):
            if (token := self.tokens.pop()) == "[":
                value = Value(Cell(operation("add", _word(value).term, self._enclosed("]").term)))
            for name in token.split(".")[1:]:
                value = self.scope.member(value, name)
        return value

    def _primary(self) -> Value:
        """primary: number | character | '(' binary ')' | name | name '[' binary? ']'"""
        token = self.tokens.pop()
        if token == "(":
            return self._enclosed(")")
        if len(token) == 3 and token[0] == "'":
            return Value(Number(ord(token[1]) & WORD_MASK), "char")
        if token[:1].isdigit() or token[:1] == "%":
            return Value(Number(_number(token)))
        if not re.match(r"[\w.$:]", token):
            where = f"before {token!r}" if token else "at the end"
            raise SourceError(f"a name or a number is missing {where}")
        if self.tokens[-1] != "[" or not self.scope.is_indexed(token):
            return _CONSTANTS.get(token) or self.scope.find(token)
        self.tokens.pop()
        if self.tokens[-1] == "]":
            self.tokens.pop()
            return self.scope.find(f"{token}[]")
        return self.scope.indexed(token, self._enclosed("]").term)

    def _enclosed(self, closing: str) -> Value:
        value = _word(self._binary(0))
        self._expect(closing)
        return value

    def _expect(self, wanted: str) -> None:
        if (token := self.tokens.pop()) != wanted:
            raise SourceError(f"'{token}' is not expected here" if token else f"a '{wanted}' is missing")


def _number(text: str) -> int:
    number = int(text, 0) if _NUMBER.fullmatch(text) else parse_number(text)
    if number is None:
        raise SourceError(f"'{text}' is not a number", hint="write it like 17, 0x1F or 0b101")
    if number > WORD_MASK:
        raise SourceError(f"{text} does not fit in 16 bits")
    return number & WORD_MASK
