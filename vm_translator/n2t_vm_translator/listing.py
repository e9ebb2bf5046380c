"""Assembly text as it is written, and where each line came from."""

from collections import Counter
from collections.abc import Iterable

from n2t_shared.source import Span


class Listing:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.origins: list[Span | None] = []
        self.sizes: Counter[str] = Counter()  # ROM words, by the part of the program that needs them
        self.part = ""
        self.is_standard = False  # it keeps the book's stack and frames, so a debugger can read them

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def comment(self, text: str) -> None:
        self.lines.append(f"// {text}" if text else "")
        self.origins.append(None)

    def add(self, code: Iterable[str], origin: Span | None = None) -> None:
        """Append instructions and labels."""
        words = 0
        for line in code:
            if line[0] != "(":
                line = "    " + line
                words += 1
            self.lines.append(line)
            self.origins.append(origin)
        self.sizes[self.part] += words
