"""Errors and warnings as data. `display` draws them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from n2t_shared.source import Span

MOST_ERRORS = 200
MOST_CANDIDATES = 2000  # of names to compare with a misspelt one


class Diagnostic(NamedTuple):
    message: str
    span: Span | None = None
    hint: str | None = None
    notes: tuple[str, ...] = ()  # further lines, shown as they are below the source line
    severity: Literal["error", "warning"] = "error"


class InputError(Exception):
    """One or more faults in the user's input. A command prints them and exits with 1."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__("; ".join(diagnostic.message for diagnostic in self.diagnostics))


class SourceError(InputError):
    """A single fault, with its place if it has one."""

    def __init__(
        self, message: str, span: Span | None = None, hint: str | None = None, notes: Iterable[str] = ()
    ) -> None:
        super().__init__([Diagnostic(message, span, hint, tuple(notes))])


class Report:
    """Collects diagnostics, so that one run tells of every independent fault."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.error_count = 0

    def error(
        self, message: str, span: Span | None = None, hint: str | None = None, notes: Iterable[str] = ()
    ) -> None:
        self.recover(SourceError(message, span, hint, notes))

    def recover(self, error: InputError) -> None:
        """Note an error and go on, unless there are so many that the file must be of another kind."""
        self.extend(error.diagnostics)
        if self.error_count >= MOST_ERRORS:
            self.stop_on_errors()

    def warning(
        self, message: str, span: Span | None = None, hint: str | None = None, notes: Iterable[str] = ()
    ) -> None:
        self.extend([Diagnostic(message, span, hint, tuple(notes), "warning")])

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self.diagnostics.append(diagnostic)
            self.error_count += diagnostic.severity == "error"

    def stop_on_errors(self) -> None:
        """If there is an error, hand all that was collected to an InputError."""
        if self.error_count:
            diagnostics, self.diagnostics, self.error_count = self.diagnostics, [], 0
            raise InputError(diagnostics)


def as_diagnostics(error: InputError | OSError) -> list[Diagnostic]:
    if isinstance(error, InputError):
        return error.diagnostics
    reason = error.strerror or str(error)
    return [Diagnostic(f"{error.filename}: {reason}" if error.filename else reason)]


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    """A hint that offers the nearest known name, if one is near."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known if candidate != name}
    alike = list(spellings)
    if len(alike) > MOST_CANDIDATES:
        alike = [other for other in alike if other[:1] == name[:1].lower()][:MOST_CANDIDATES]
    nearest = get_close_matches(name.lower()[:100], alike, n=1, cutoff=0.65)
    return f"did you mean '{spellings[nearest[0]]}'?" if nearest else None


def counted(count: int, noun: str) -> str:
    """'1 argument', '2,000 arguments'."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
