"""What both commands do with the files that they are given. One file's faults hide no other's."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from n2t_jack_compiler.cursor import DEEPEST_NESTING
from n2t_shared.diagnostics import InputError, Report, SourceError, as_diagnostics
from n2t_shared.files import find_inputs, same_file
from n2t_shared.source import stem_of

_FRAMES_PER_LEVEL = 6  # the most that any pass over the tree needs


class Job(NamedTuple):
    path: str
    output_stem: str  # the output's path, without its extension
    report: Report


def allow_deep_trees() -> None:
    sys.setrecursionlimit(DEEPEST_NESTING * _FRAMES_PER_LEVEL + 1000)


def plan_jobs(paths: Iterable[str], output_folder: Callable[[str], str], endings: list[str]) -> list[Job]:
    """A job for each source. `output_folder` is given the source's folder; each ending makes an output."""
    jobs = []
    source_of: dict[str, str] = {}
    for path in [found for given in paths for found in find_inputs(given, ".jack")]:
        stem = os.path.join(output_folder(os.path.dirname(path)), stem_of(path))
        outputs = [os.path.abspath(stem + ending) for ending in endings]
        other = next((source_of[output] for output in outputs if output in source_of), None)
        if other is None:
            source_of |= dict.fromkeys(outputs, path)
            jobs.append(Job(path, stem, Report()))
        elif not same_file(other, path):
            raise SourceError(
                f"the output of {path} would overwrite that of {other}", hint="give each its own -o"
            )
    return jobs


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        report.extend(as_diagnostics(error))


def gather(jobs: Iterable[Job], report: Report) -> None:
    """Each file's messages, in the order of its lines."""
    for job in jobs:
        report.extend(sorted(job.report.diagnostics, key=lambda d: d.span.start if d.span else float("inf")))
