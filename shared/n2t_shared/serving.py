"""--serve: one process does many commands, since starting one takes ten times as long as a small job.

A request is a line of JSON, the list of a command's arguments. The answer is a line of JSON too, a Reply.
"""

import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple

from n2t_shared.command_line import ArgumentParser, Namespace
from n2t_shared.diagnostics import Diagnostic, InputError, Report, as_diagnostics
from n2t_shared.records import from_json, to_json


class Message(NamedTuple):
    severity: str
    text: str
    hint: str | None
    notes: list[str]
    path: str | None
    start: int  # in characters
    end: int


class Reply(NamedTuple):
    status: int  # the exit code that the command would have had
    output: str
    messages: list[Message]


def serve(parser: ArgumentParser, command: Callable[[Namespace, Report], int | None]) -> int:
    # Ctrl-C is for the client, which ends us by closing the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for request in sys.stdin.buffer:
        report, output = Report(), StringIO()
        try:
            with redirect_stdout(output), redirect_stderr(output):
                status = command(parser.parse_args(_arguments(request, parser)), report) or 0
        except SystemExit as stop:
            status = 2 if stop.code else 0
        except (InputError, OSError) as error:
            status = 1
            report.extend(as_diagnostics(error))
        messages = list(map(_message, report.diagnostics))
        print(to_json(Reply(status or int(report.error_count > 0), output.getvalue(), messages)), flush=True)
    return 0


def _arguments(request: bytes, parser: ArgumentParser) -> list[str]:
    try:
        return from_json(list[str], request)
    except ValueError:
        parser.error('a request is a JSON list of arguments, such as ["X.asm", "-g"]')


def _message(diagnostic: Diagnostic) -> Message:
    text, span, hint, notes, severity = diagnostic
    path, start, end = (span.source.path, span.start, span.end) if span else (None, 0, 0)
    return Message(severity, text, hint, list(notes), path, start, end)
