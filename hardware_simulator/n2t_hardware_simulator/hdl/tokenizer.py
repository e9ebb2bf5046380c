"""Splits HDL into words and symbols."""

import re

from n2t_shared.diagnostics import Report
from n2t_shared.source import Source, Span

END = ""
MOST_TOKENS = 1_000_000  # about 60,000 parts
_TOKEN = re.compile(r"/\*(?s:.*?)(?:\*/|\Z)|/.*|PARTS(?=:)|[^\W\d][\w.:-]*|\w+|\.\.|\S")


def tokenize(source: Source, report: Report) -> tuple[list[str], list[int]]:
    """Each token's text, and its offset. The last is END."""
    texts, starts = [], []
    for number, match in enumerate(_TOKEN.finditer(source.text.removesuffix("\x1a"))):  # DOS's end of file
        text, start = match[0], match.start()
        if number == MOST_TOKENS:
            claim = f"this file is too long: it has over {MOST_TOKENS:,} words and symbols"
            report.error(claim, Span(source, start, start + 1), "group its parts into chips of their own")
            break
        if text[0] != "/":
            texts.append(text)
            starts.append(start)
        elif text.startswith("/*"):
            if not text[2:].endswith("*/"):
                is_after_chip = texts[-1:] == ["}"]  # there it hides nothing
                tell = report.warning if is_after_chip else report.error
                tell("this comment is never closed", Span(source, start, start + 2), "end it with */")
        elif not text.startswith("//"):
            claim = "a single '/' hides the rest of this line"
            report.warning(claim, Span(source, start, start + 1), "a comment begins with //")
    return [*texts, END], [*starts, starts[-1] + len(texts[-1]) if texts else 0]


def is_name(text: str) -> bool:
    return text[:1].isalpha() or text[:1] == "_"
