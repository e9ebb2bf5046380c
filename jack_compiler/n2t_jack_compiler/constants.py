"""The values of integer and string constants, read as the official compiler reads them."""

import re

from n2t_shared.diagnostics import Report
from n2t_shared.source import Span

LARGEST_INTEGER = 32767
_ESCAPE = r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)"
_CONTROL_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def integer_value(text: str, span: Span, report: Report) -> int:
    whole, point, _ = text.partition(".")
    value = int(whole.lstrip("0")[:6] or "0")  # six digits are enough to know that it is too big
    if value > LARGEST_INTEGER:
        hint = f"constants run from 0 to {LARGEST_INTEGER}"
        report.error(f"{text} is too big", span, hint + ("; -32768 is ~32767" if value == 32768 else ""))
    elif point:
        report.warning(f"{text} is read as {value}", span, "Jack has whole numbers only")
    return value


def is_closed(string: str) -> bool:
    return len(string) > 1 and string.endswith('"')


def between_quotes(string: str) -> str:
    return string[1:-1] if is_closed(string) else string[1:]


def string_value(text: str, span: Span, report: Report) -> str:
    value = between_quotes(text)
    if "\\" in value or not (value.isascii() and value.isprintable()):
        _warn_of_first_oddity(value, span, report)
        return re.sub(_ESCAPE, _unescaped, value)
    return value


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if "0" <= code[0] <= "7" else _CONTROL_ESCAPES.get(code, code)


def _warn_of_first_oddity(written: str, span: Span, report: Report) -> None:
    for match in re.finditer(_ESCAPE + "|[^ -~]", written):
        place = Span(span.source, span.start + 1 + match.start(), span.start + 1 + match.end())
        character = _unescaped(match) if match[1] else match[0]
        if not " " <= character <= "~":
            message = f"character {ord(character)} is not in the Hack character set"
            if character == "\n":
                hint = "Output.println() starts a new line"
            elif ord(character) > LARGEST_INTEGER:
                hint = "its code is too big for a VM constant, so the program will not load"
            else:
                hint = "the OS can draw only the ASCII characters 32 to 126"
            report.warning(message, place, hint)
            return
        if character == match[1] and character not in "\\\"'":
            report.warning("this backslash is dropped from the string", place, "write \\\\ to keep it")
            return
