"""Runs our tools and compares files, and tells how each step went."""

import subprocess
from pathlib import Path
from textwrap import indent
from typing import NamedTuple


class Result(NamedTuple):
    passed: bool
    subject: str
    details: str = ""

    def __str__(self) -> str:
        if self.passed:
            return f"passed  {self.subject}"
        return f"failed  {self.subject}\n{indent(self.details, ' ' * 8)}".rstrip()


def run(tool: str, *arguments: str | Path, cwd: Path | None = None) -> Result:
    """A simulator's last line, which counts its scripts, becomes the subject."""
    done = subprocess.run([tool, *arguments], cwd=cwd, capture_output=True, text=True, errors="replace")
    subject = ": ".join([tool, *done.stdout.splitlines()[-1:]])
    return Result(done.returncode == 0, subject, done.stderr + done.stdout)


def compare(subject: str, actual: Path, expected: Path) -> Result:
    """White space does not count. A process for each file would be slow, so TextComparer only explains."""
    if not actual.is_file():
        return Result(False, subject, f"{actual} was not written")
    if _lines(actual) == _lines(expected):
        return Result(True, subject)
    return Result(False, subject, run("TextComparer", actual, expected).details)


def _lines(path: Path) -> list[bytes]:
    return [b"".join(line.split()) for line in path.read_bytes().strip().splitlines()]


def together(subject: str, results: list[Result]) -> Result:
    failures = [str(result) for result in results if not result.passed]
    return Result(not failures, subject, "\n".join(failures))
