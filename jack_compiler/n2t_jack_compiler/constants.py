"""The values of integer and string constants, read as the official compiler reads them."""

import re

from n2t_shared.diagnostics import Report
from n2t_shared.source import Span, decimal

LARGEST_INTEGER = 32767
_CHARACTER = r"(?s)\\([0-3][0-7]{2}|[0-7]{1,2}|.)|."
_PLAIN_CHARACTER = r"()."  # with no escape
_CONTROL_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def integer_value(text: str, span: Span, report: Report) -> int:
    if (short := decimal(text, 4)) is not None:  # nearly all are, and tables have thousands
        return short
    whole, point, _ = text.partition(".")
    value = int(whole.lstrip("0")[:6] or "0")  # six digits are enough to know that it is too big
    if value > LARGEST_INTEGER:
        hint = f"constants run from 0 to {LARGEST_INTEGER}"
        report.error(f"{text} is too big", span, hint + ("; -32768 is ~32767" if value == 32768 else ""))
    elif point:
        report.warning(f"{text} is read as {value}", span, "Jack has whole numbers only")
    return value


def is_closed(string: str) -> bool:
    if _ends_in_escape(string):
        return string.count('"') == 2  # as the book reads it
    return len(string) > 1 and string.endswith('"')


def ends_in_backslash(token: str) -> bool:
    """Whether this is a string that only the book's rule closes. It then has no escapes, as in the book."""
    return _ends_in_escape(token) and token.startswith('"') and is_closed(token)


def _ends_in_escape(token: str) -> bool:
    return token.replace("\\\\", "").endswith('\\"')


def between_quotes(string: str) -> str:
    return string[1:-1] if is_closed(string) else string[1:]


def string_value(text: str, span: Span, report: Report) -> str:
    written = between_quotes(text)
    if len(written) > LARGEST_INTEGER:
        report.error(f"this string has more than {LARGEST_INTEGER} characters", span)
        return ""
    if "\\" not in written and written.isascii() and written.isprintable():
        return written
    pieces = list(re.finditer(_PLAIN_CHARACTER if ends_in_backslash(text) else _CHARACTER, written))
    value = "".join(_unescaped(piece[1]) if piece[1] else piece[0] for piece in pieces)
    worst = max((character for character in value if not " " <= character <= "~"), default=None)
    if worst is not None:
        start, end = pieces[value.index(worst)].span()
        place = Span(span.source, span.start + 1 + start, span.start + 1 + end)
        hint = (
            "Output.println() starts a new line" if worst == "\n" else "it has the ASCII characters 32 to 126"
        )
        complain = report.error if ord(worst) > LARGEST_INTEGER else report.warning  # no VM constant holds it
        complain(f"character {ord(worst)} is not in the Hack character set", place, hint)
    return value


def _unescaped(code: str) -> str:
    return chr(int(code, 8)) if "0" <= code[0] <= "7" else _CONTROL_ESCAPES.get(code, code)
