"""Comments in the languages that have one command to a line: assembly and VM code."""

import re

from n2t_shared.diagnostics import Report
from n2t_shared.source import Source, Span

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(\*/|\Z)", re.DOTALL)


def code_lines(source: Source, report: Report) -> list[str]:
    """The lines of a file with comments blanked out, so that what remains keeps its column."""

    def blanked(comment: re.Match[str]) -> str:
        if comment[1] is None:
            return ""
        if not comment[1]:
            opening = Span(source, comment.start(), comment.start() + 2)
            report.error("this comment is never closed", opening, "end it with */")
        return "\n".join(" " * len(line) for line in comment[0].split("\n"))

    text = source.text.removesuffix("\x1a")  # Windows's `copy` ends joined files with it
    return _COMMENT.sub(blanked, text).split("\n")
