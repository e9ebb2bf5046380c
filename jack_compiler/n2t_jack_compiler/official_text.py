"""Warns of a file's encoding, name, spaces and strings, where the official compiler cannot read them."""

import codecs
import os
import re

from n2t_jack_compiler.constants import between_quotes, ends_in_backslash
from n2t_jack_compiler.tokenizer import Tokens, tokenize
from n2t_shared.diagnostics import Report
from n2t_shared.source import Source, Span

_ODD_SPACE = r"[^\S\0- ]|[\u200b\ufeff]"
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "a byte-order mark",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}


def warn_of_unreadable_text(source: Source, report: Report) -> None:
    _warn_of_file(source, report)
    text = source.text
    if '\\"' in text or (not text.isascii() and re.search(_ODD_SPACE, text)):  # few files have either
        tokens = tokenize(source)
        _warn_of_last_backslashes(tokens, report)
        _warn_of_odd_spaces(tokens, source, report)


def _warn_of_file(source: Source, report: Report) -> None:
    if not os.path.isfile(source.path):
        return
    with open(source.path, "rb", buffering=0) as file:
        head = file.read(3)  # the text has lost its mark
    start = Span(source, 0, 0)
    for mark, what in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            hint = "save the file as UTF-8 without a byte-order mark (BOM)"
            report.warning(f"the official compiler refuses {what}", start, hint)
    if not source.path.endswith(".jack"):
        message = "in a folder, the official compiler skips a file whose name does not end in '.jack'"
        report.warning(message, start, f"name it {source.stem}.jack")


def _warn_of_last_backslashes(tokens: Tokens, report: Report) -> None:
    for text, span in zip(tokens.texts, tokens.spans, strict=True):
        if ends_in_backslash(text):
            message = "the official compiler refuses or misreads a string that ends in a backslash"
            doubled = between_quotes(text).replace("\\", "\\\\")
            report.warning(message, span, f'write "{doubled}"')


def _warn_of_odd_spaces(tokens: Tokens, source: Source, report: Report) -> None:
    """Pasted code may be indented with them throughout, so each character is told of once."""
    space_or_comment = re.compile(rf"({_ODD_SPACE})|//[^\n]*|/\*.*?\*/", re.DOTALL)
    places: dict[str, list[int]] = {}
    gap_start = 0
    for span in tokens.spans:
        for found in space_or_comment.finditer(source.text, gap_start, span.start):
            if found[1]:
                places.setdefault(found[1], []).append(found.start())
        gap_start = span.end
    for space, (first, *others) in places.items():
        message = f"the official compiler refuses or misreads the space U+{ord(space):04X}"
        hint = "put a plain space in its place" + (f"; the file has {len(others):,} more" if others else "")
        report.warning(message, Span(source, first, first + 1), hint)
