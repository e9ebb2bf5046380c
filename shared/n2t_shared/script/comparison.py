"""Holds a script's output against its compare file, and explains the first difference."""

import re
from collections.abc import Sequence

from n2t_shared.diagnostics import Diagnostic, InputError, counted
from n2t_shared.script.columns import Column, row
from n2t_shared.script.parser import Command
from n2t_shared.source import Source, Span


class ComparisonFailure(InputError):
    def __init__(self, line: int, diagnostic: Diagnostic, wrong_columns: Sequence[str] = ()) -> None:
        super().__init__([diagnostic])
        self.line = line
        self.wrong_columns = wrong_columns


class Comparison:
    def __init__(self, source: Source) -> None:
        self.source = source
        lines = enumerate(map(str.strip, source.text.split("\n")), 1)
        self.rows = [(line, text) for line, text in lines if text]
        self.matched = 0

    def check(self, actual: str, cells: list[str], columns: Sequence[Column], command: Command) -> None:
        """`actual` is the row of these cells."""
        if self.matched == len(self.rows):
            line = self.rows[-1][0] + 1 if self.rows else 1
            claim = (
                f"{self.source.path} ends after {counted(self.matched, 'row')}, but the script prints more"
            )
            hint = "the script and the compare file must be of one edition, and whole"
            raise ComparisonFailure(line, Diagnostic(claim, command.span, hint, (f"next row  {actual}",)))
        line, expected = self.rows[self.matched]
        if expected == actual or _fits(expected, actual):
            self.matched += 1
            return
        whole = self.source.line_span(line)
        wanted = expected.split("|")[1:-1]
        if len(wanted) != len(cells) or row(wanted) != expected:
            claim = f"this row does not have the script's {counted(len(cells), 'column')}"
            hint = "each cell stands between | marks; the script and the compare file must be of one edition"
            note = f"actual  {actual}  from {command.span.place}"
            raise ComparisonFailure(line, Diagnostic(claim, whole, hint, (note,)))
        wrong = [index for index, cell in enumerate(cells) if not _same_cell(wanted[index], cell)]
        if not wrong:
            self.matched += 1
            return
        start = whole.start + len("|".join(["", *wanted[: wrong[0]], ""]))
        place = Span(self.source, start, start + len(wanted[wrong[0]]))
        header = [column.header() for column in columns]
        if cells == header:
            claim = f"the script's column is '{cells[wrong[0]].strip()}', not '{wanted[wrong[0]].strip()}'"
            hint = "the script and the compare file must be of one edition"
            raise ComparisonFailure(line, Diagnostic(claim, place, hint))
        marks = [
            _marks(wanted[index], cell) if index in wrong else " " * len(cell)
            for index, cell in enumerate(cells)
        ]
        notes = (
            f"          {row(header)}",
            f"expected  {expected}",
            f"actual    {actual}",
            f"           {' '.join(marks)}".rstrip(),
            f"printed by {command.span.place}",
        )
        claim = "; ".join(_difference(columns[index], wanted[index], cells[index]) for index in wrong)
        raise ComparisonFailure(
            line, Diagnostic(claim, place, None, notes), [columns[index].name for index in wrong]
        )

    def finish(self, hint: str | None = None) -> None:
        if self.matched < len(self.rows):
            line = self.rows[self.matched][0]
            rest = counted(len(self.rows) - self.matched, "row")
            claim = f"the script ended with {rest} of this file unchecked"
            raise ComparisonFailure(line, Diagnostic(claim, self.source.line_span(line), hint))
        if not self.rows:
            raise ComparisonFailure(1, Diagnostic(f"{self.source.path} is empty, so nothing was checked"))


def _fits(pattern: str, text: str) -> bool:
    return len(pattern) == len(text) and all(p in ("*", t) for p, t in zip(pattern, text, strict=True))


def _same_cell(expected: str, actual: str) -> bool:
    """The web IDE compares cells without their padding, and takes a cell of stars for any value."""
    return _fits(expected, actual) or expected.strip() == actual.strip() or set(expected.strip()) == {"*"}


def _marks(expected: str, actual: str) -> str:
    if len(expected) != len(actual):
        return "^" * len(actual)
    return "".join(" " if wanted in ("*", got) else "^" for wanted, got in zip(expected, actual, strict=True))


def _difference(column: Column, expected: str, actual: str) -> str:
    expected, actual = expected.strip(), actual.strip()
    claim = f"'{column.name}' is {actual or 'empty'}, but should be {expected or 'empty'}"
    if column.format.style != "B" or len(actual) != len(expected) or len(actual) == 1:
        return claim
    marks = _marks(expected, actual)
    if " " not in marks:
        return f"{claim} (every bit differs)"
    runs = [(run.start(), run.end() - 1) for run in re.finditer(r"\^+", marks[::-1])]
    bits = ", ".join(str(low) if low == high else f"{low}..{high}" for low, high in runs)
    return f"{claim} (bit {bits} differs)" if marks.count("^") == 1 else f"{claim} (bits {bits} differ)"
