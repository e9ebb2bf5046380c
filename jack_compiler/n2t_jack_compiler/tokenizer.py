"""Splits Jack source into tokens. What is no token of Jack's is left for the parser to explain."""

import re
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

from n2t_shared.diagnostics import SourceError
from n2t_shared.source import Source, Span

MOST_TOKENS = 1_000_000

# The first five kinds are the book's, spelt as in its XML.
KEYWORD = "keyword"
SYMBOL = "symbol"
IDENTIFIER = "identifier"
INTEGER = "integerConstant"
STRING = "stringConstant"
STRAY = "stray"
END = "end"

PRIMITIVE_TYPES = frozenset({"int", "char", "boolean"})
KEYWORD_CONSTANTS = frozenset({"true", "false", "null", "this"})
STATEMENT_KEYWORDS = frozenset({"let", "if", "while", "do", "return"})
CLASS_VARIABLE_KINDS = frozenset({"static", "field"})
SUBROUTINE_KINDS = frozenset({"constructor", "function", "method"})
MEMBER_KEYWORDS = CLASS_VARIABLE_KINDS | SUBROUTINE_KINDS
OPERATORS = frozenset("+-*/&|<>=")
AFTER_A_STRING = OPERATORS | set(";,)]")
KEYWORDS = (
    PRIMITIVE_TYPES
    | KEYWORD_CONSTANTS
    | STATEMENT_KEYWORDS
    | MEMBER_KEYWORDS
    | {"class", "var", "void", "else"}
)
SYMBOLS = OPERATORS | set("{}()[].,;~")
_FIXED_KINDS = {"": END} | dict.fromkeys(KEYWORDS, KEYWORD) | dict.fromkeys(SYMBOLS, SYMBOL)

_STRING_WITH_ESCAPES = r"""
      "(?: [^"\\\n] | \\. )*+"  # the official compiler knows escapes, which the book does not
    | "[^"\n]*+"(?=[^"\\\n]*+(?:\n|\Z))  # so "\" is a backslash where it could be nothing else
    | "(?: [^"\\\n] | \\. )*+  # a string that is never closed
"""
_BOOKS_STRING = r""" "[^"\n]*+" | ".* """  # an open one takes all the rest, and so never fits
_TOKEN = r"""
    ( [\0- ]*+ (?: (?: //[^\n]*+ | /\*.*?\*/ | [\s\u200b\ufeff] ) [\0- ]*+ )*+ )
    ( [0-9]++ (?:\.[0-9]*+)?  # the official compiler reads a fraction, and drops it
    | \w++
    | {string}
    | /\*.*  # a comment that is never closed
    | '\\?[^\n]'  # a character constant, which Jack lacks
    | .
    | \Z )
"""


class Tokens(NamedTuple):
    """A file's tokens as parallel lists, which are far quicker to make than an object for each."""

    texts: list[str]  # the last is empty, for the end of the file
    spans: list[Span]
    kinds: dict[str, str]  # by text

    def starts_line(self, at: int) -> bool:
        source, start, _ = self.spans[at]
        return at == 0 or source.text.find("\n", self.spans[at - 1].end, start) >= 0


def tokenize(source: Source) -> Tokens:
    pieces = _split(source.text, _STRING_WITH_ESCAPES)
    if '\\"' in source.text and not _strings_fit(pieces[2::3]):  # as in f("\", "/")
        plain = _split(source.text, _BOOKS_STRING)
        pieces = plain if _strings_fit(plain[2::3]) else pieces
    texts = pieces[2::3]
    if texts[-1]:
        raise _too_large(source.path, f"{MOST_TOKENS:,} tokens")
    if len(source.text) > MOST_TOKENS and sum(len(text) for text in texts if text[:1] == '"') > MOST_TOKENS:
        raise _too_large(source.path, f"{MOST_TOKENS:,} characters in strings")  # each is two VM commands
    offsets = list(accumulate(map(len, pieces)))
    places = zip(repeat(source), offsets[1::3], offsets[2::3])
    spans: list[Span] = list(map(tuple.__new__, repeat(Span), places))  # Span(...), without a Python call
    return Tokens(texts, spans, {text: _FIXED_KINDS.get(text) or _kind(text) for text in set(texts)})


def _split(text: str, string: str) -> list[str]:
    """For each token: nothing, the gap before it, and itself."""
    return re.compile(_TOKEN.format(string=string), re.VERBOSE | re.DOTALL).split(text, MOST_TOKENS + 1)


def _strings_fit(texts: list[str]) -> bool:
    """Whether the grammar lets each string be followed as it is."""
    return all(after in AFTER_A_STRING for text, after in pairwise(texts) if text.startswith('"'))


def _kind(text: str) -> str:
    first = text[0]
    if "0" <= first <= "9":
        return INTEGER
    if first == '"':
        return STRING
    return IDENTIFIER if first.isalpha() or first == "_" else STRAY


def _too_large(path: str, limit: str) -> SourceError:
    return SourceError(f"{path} has more than {limit}", hint="split it into several classes")
