"""Runs a command's main() in this process, for tests that are not about the process and need many runs."""

import io
import os
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pkgutil import resolve_name
from subprocess import CompletedProcess
from unittest.mock import patch

from support.tools import COMMANDS, environment


def run_here(tool, *arguments, cwd=".", status=0, typed="", merge_streams=False):
    """Like `tools.run`. With `merge_streams`, standard error goes into `stdout` too."""
    command = [tool, *map(str, arguments)]
    stdout, stderr = io.StringIO(), io.StringIO()
    recursion_limit = sys.getrecursionlimit()  # which the compiler raises
    with (
        chdir(cwd),
        patch.dict(os.environ, environment(), clear=True),
        patch.object(sys, "argv", command),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))),
        redirect_stdout(stdout),
        redirect_stderr(stdout if merge_streams else stderr),
    ):
        try:
            code = resolve_name(COMMANDS[tool])()
        except SystemExit as stop:
            code = stop.code
        finally:
            sys.setrecursionlimit(recursion_limit)
    assert status in (None, code), stdout.getvalue() + stderr.getvalue()
    return CompletedProcess(command, code, stdout.getvalue(), stderr.getvalue())
