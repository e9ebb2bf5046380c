"""A progress bar that appears only on a terminal, and only once the work has proved long."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter

QUIET_SECONDS = 1.0


class Progress(ExitStack):
    def __init__(self, total: int | None) -> None:
        super().__init__()
        self.total = total
        self.began = perf_counter()
        self.show: Callable[[int, str], None] | None = None

    def update(self, done: int, units: str) -> None:
        if not self.show and perf_counter() - self.began > QUIET_SECONDS and sys.stderr.isatty():
            from rich import console, progress

            # Nothing is refreshed in the background: worker processes may be forked while it shows.
            bar = progress.Progress(
                console=console.Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            task = self.enter_context(bar).add_task("", total=self.total)
            self.show = lambda count, text: bar.update(task, completed=count, description=text, refresh=True)
        if self.show and perf_counter() - self.began > 0.1:
            self.began = perf_counter()
            self.show(done, f"{done:,} {units}")
