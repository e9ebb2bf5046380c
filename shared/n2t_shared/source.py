"""Source text, and places in it."""

import errno
import os
from collections.abc import Callable
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

import webencodings

LARGEST_FILE = 16 << 20  # bytes


class Source:
    """The text of one file. Every line ends in a plain newline, however it was saved."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def stem(self) -> str:
        return stem_of(self.path)

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, and one past the last. Worked out only when a place is wanted."""
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    @cached_property
    def line_at(self) -> Callable[[int], int]:
        from bisect import bisect_right

        return partial(bisect_right, self.line_starts)

    def line_text(self, line: int) -> str:
        return self.text[self.line_starts[line - 1] : self.line_starts[line] - 1]

    def line_span(self, line: int) -> Span:
        """A whole line, counted from 1, without the white space around it."""
        text = self.line_text(line)
        start = self.line_starts[line - 1] + len(text) - len(text.lstrip())
        return Span(self, start, start + len(text.strip()))


class Span(NamedTuple):
    """The characters source.text[start:end]."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> str:
        return f"{self.source.path}:{self.line}"

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)


def decimal(text: str, most_digits: int) -> int | None:
    """The number, if the text is only digits. `int` alone would take signs, `_`, and a million digits."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= most_digits else None


def stem_of(path: str) -> str:
    """The file's name without its folder and its last extension."""
    return os.path.splitext(os.path.basename(path))[0]


def read_source(path: str) -> Source:
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise OSError(
            errno.EFBIG, f"the file is larger than {LARGEST_FILE >> 20} MB, which is the limit", path
        )
    return Source(path, webencodings.decode(data, "utf-8")[0])
