"""Times whole processes, and prints tables of the results."""

import os
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
SECONDS_EACH = 2.0


class Timing(NamedTuple):
    seconds: float  # the median of the wall times
    megabytes: float  # the peak; 0 where the system does not tell


def tool(name: str, *arguments: object) -> list[str]:
    return [str(Path(sysconfig.get_path("scripts"), name)), *map(str, arguments)]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_commands(
    *commands: list[str], least_runs: int = 3, seconds: float = SECONDS_EACH, typed: str = os.devnull
) -> Timing:
    """Run the commands in turn, again and again, with the file `typed` as their input. Each must succeed."""
    times: list[float] = []
    peak = 0.0
    while len(times) < least_runs or sum(times) < seconds:
        began = time.perf_counter()
        peak = max(peak, *(_run(command, typed) for command in commands))
        times.append(time.perf_counter() - began)
    return Timing(statistics.median(times), peak)


def _run(command: list[str], typed: str) -> float:
    quiet = subprocess.DEVNULL
    with open(typed) as stdin:
        if sys.platform != "linux":
            subprocess.run(command, env=ENVIRONMENT, check=True, stdin=stdin, stdout=quiet, stderr=quiet)
            return 0
        with subprocess.Popen(command, env=ENVIRONMENT, stdin=stdin, stdout=quiet, stderr=quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_maxrss / 1024


def print_table(title: str, rows: list[dict[str, str]]) -> None:
    """In Markdown, as docs/performance.md has them."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    table = Table(box=box.MARKDOWN)
    for column in columns:
        table.add_column(column, justify="left" if column == columns[0] else "right")
    for row in rows:
        table.add_row(*(row.get(column, "") for column in columns))
    Console(width=200).print(title, table)
