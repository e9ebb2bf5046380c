"""--watch: runs the command again whenever a file that it may read is saved."""

import os
import subprocess
import sys
from collections.abc import Iterable

from watchfiles import watch

from n2t_shared.files import SOURCE_EXTENSIONS, has_extension


def run_on_every_save(paths: Iterable[str]) -> None:
    """Each run is a new process, so nothing read for an earlier one can be stale. Ends with Ctrl-C."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or os.curdir for path in paths}
    command = [sys.executable, *(word for word in sys.orig_argv[1:] if word != "--watch")]
    # The first time-out starts the first run, when the watching has begun: no save can slip by.
    saves = watch(
        *folders,
        watch_filter=lambda _, path: has_extension(path, *SOURCE_EXTENSIONS),
        rust_timeout=100,
        yield_on_timeout=True,
    )
    for number, changes in enumerate(saves):
        if changes or not number:
            subprocess.run(command)
            print("Watching for changes; Ctrl-C stops.", file=sys.stderr, flush=True)
