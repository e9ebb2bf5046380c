"""--watch: runs the command again whenever a file that it may read is saved."""

import os
import subprocess
import sys
from collections.abc import Iterable

from watchfiles import Change, watch

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import SOURCE_EXTENSIONS, has_extension


def run_on_every_save(paths: Iterable[str]) -> None:
    """Each run is a new process, so nothing read for an earlier one can be stale. Ends with Ctrl-C."""
    folders = {path if os.path.isdir(path) else os.path.dirname(path) or os.curdir for path in paths}
    command = [sys.executable, *(word for word in sys.orig_argv[1:] if word != "--watch")]
    # The first time-out starts the first run, when the watching has begun: no save can slip by.
    saves = watch(*folders, watch_filter=_is_saved_source, rust_timeout=100, yield_on_timeout=True)
    try:
        for number, changes in enumerate(saves):
            if changes or not number:
                subprocess.run(command)
                print("Watching for changes; Ctrl-C stops.", file=sys.stderr, flush=True)
    except RuntimeError as error:  # the library gives up, as at a file name that is not UTF-8
        raise SourceError(f"cannot go on watching: {error}") from None


def _is_saved_source(_: Change, path: str) -> bool:
    """A run's temporary files, which may lie below a watched folder, are gone when it has ended."""
    return has_extension(path, *SOURCE_EXTENSIONS) and os.path.isfile(path)
