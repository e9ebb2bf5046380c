"""What both commands do with the files that they are given. One file's faults never stop another."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from n2t_shared.diagnostics import InputError, Report, as_diagnostics
from n2t_shared.files import find_inputs
from n2t_shared.source import stem_of


class Job(NamedTuple):
    path: str
    output_stem: str  # the output's path, without its extension
    report: Report


def plan_jobs(paths: Iterable[str], output_folder: Callable[[str], str], report: Report) -> list[Job]:
    """A job for each source. `output_folder` is given the source's folder."""
    jobs: dict[str, Job] = {}
    for given in paths:
        with reporting(report):
            for path in find_inputs(given, ".jack"):
                stem = os.path.join(output_folder(os.path.dirname(path)), stem_of(path))
                other = jobs.setdefault(os.path.abspath(stem), Job(path, stem, Report())).path
                if other != path and not os.path.samefile(other, path):
                    report.error(
                        f"the output of {path} would overwrite that of {other}", hint="run each alone"
                    )
    return list(jobs.values())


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
