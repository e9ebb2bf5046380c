"""Draws diagnostics and messages, in colour where a terminal is watching."""

import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from n2t_shared.diagnostics import Diagnostic
from n2t_shared.source import Span

MOST_DIAGNOSTICS = 100  # more than this means the wrong kind of file, and nobody reads on
EXCERPT_WIDTH = 140
STYLES = {"error": "bold red", "warning": "bold yellow"}

type Styled = tuple[str, str]  # text, and a rich style


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot drive the terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\u3000\xa0" else ascii(c)[1:-1] for c in text)


def show(pieces: Iterable[Styled], stream: TextIO) -> None:
    safe = [(printable(text), style) for text, style in pieces]
    if not stream.isatty():
        stream.write("".join(text for text, _ in safe))
        return
    from rich.console import Console
    from rich.text import Text

    Console(file=stream, soft_wrap=True).print(Text.assemble(*safe), end="")


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    if pieces := list(_all_pieces(diagnostics)):
        show(pieces, sys.stderr)


def plain_text(diagnostics: Iterable[Diagnostic]) -> str:
    return printable("".join(text for text, _ in _all_pieces(diagnostics)))


def _all_pieces(diagnostics: Iterable[Diagnostic]) -> Iterator[Styled]:
    distinct = list(dict.fromkeys(diagnostics))
    if len(distinct) > MOST_DIAGNOSTICS:
        distinct.sort(key=lambda diagnostic: diagnostic.severity)  # never hide an error behind warnings
    for diagnostic in distinct[:MOST_DIAGNOSTICS]:
        yield from _pieces(diagnostic)
    if len(distinct) > MOST_DIAGNOSTICS:
        yield "and more: mend these first\n", ""


def _pieces(diagnostic: Diagnostic) -> Iterator[Styled]:
    message, span, hint, notes, severity = diagnostic
    if span:
        yield f"{span.place}:{span.column}: ", "bold"
    yield f"{severity}: ", STYLES[severity]
    yield f"{_shortened(message)}\n", "bold"
    if span:
        yield from _excerpt(span, STYLES[severity])
        hint = _encoding_hint(span) or hint
    for note in notes:
        yield f"    {note}\n", ""
    if hint:
        yield " hint: ", "bold cyan"
        yield f"{_shortened(hint)}\n", ""


def _shortened(text: str) -> str:
    """A message quotes the input, and one word of that may be any length."""
    return text if len(text) <= 600 else f"{text[:400]} ... {text[-150:]}"


def _excerpt(span: Span, style: str) -> Iterator[Styled]:
    """The source line, cut to what lies near the span, with carets below it."""
    from unicodedata import east_asian_width

    def shown(text: str) -> str:
        return printable(text.replace("\t", "    "))

    def width(text: str) -> int:
        return sum(1 + (east_asian_width(character) in "WF") for character in shown(text))

    line, start = span.source.line_text(span.line), span.column - 1
    first = 0 if start < EXCERPT_WIDTH - 20 else start - EXCERPT_WIDTH // 2
    line, start = line[first : first + EXCERPT_WIDTH], start - first
    carets = max(1, width(line[start : start + span.end - span.start]))
    gutter = f"{span.line:5}"
    yield f"{gutter} | ", "dim"
    yield f"{shown(line)}\n", ""
    yield f"{' ' * len(gutter)} | ", "dim"
    yield f"{' ' * width(line[:start])}{'^' * carets}\n", style


def _encoding_hint(span: Span) -> str | None:
    """How a file was saved or typed explains a fault better than the grammar does."""
    if "\0" in span.source.line_text(span.line):
        return "this file is binary, or UTF-16 without a byte-order mark; save it as UTF-8"
    if "\ufffd" in span.text:
        return "these bytes are not UTF-8; retype them, or save the file as UTF-8"
    if span.source.text.startswith("{\\rtf"):
        return "this is a rich text (RTF) file; save it as plain text"
    if any("\uff01" <= c <= "\uff5e" or "\u2010" <= c <= "\u201f" for c in span.text):
        return "this has a full-width or typographic character; type the plain ASCII one"
    return None
