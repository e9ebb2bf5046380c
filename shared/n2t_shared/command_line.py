"""What every command has in common: its parser, its messages and its exit codes."""

import atexit
import os
import sys
from collections.abc import Callable
from functools import partial
from io import TextIOWrapper
from types import ModuleType
from typing import NoReturn

from n2t_shared import VERSION
from n2t_shared.diagnostics import Diagnostic, InputError, Report, as_diagnostics
from n2t_shared.display import printable, show_diagnostics
from n2t_shared.files import wildcard_matches
from n2t_shared.source import stem_of

# Python ships no translations of argparse's words, and gettext would spend 2 ms to find that out. So argparse
# gets a stand-in, provided that a command takes these names from here.
_untranslated = ModuleType("gettext")
vars(_untranslated).update(gettext=str, ngettext=lambda one, many, count: one if count == 1 else many)
sys.modules.setdefault("gettext", _untranslated)
try:
    from argparse import ArgumentParser as ArgumentParser
    from argparse import ArgumentTypeError as ArgumentTypeError
    from argparse import Namespace as Namespace
    from argparse import RawDescriptionHelpFormatter
finally:
    if sys.modules["gettext"] is _untranslated:
        del sys.modules["gettext"]

FAILED = 1
INTERRUPTED = 130

_exit_codes: dict[str, int] = {}  # of the commands that have ended


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it quotes arguments, and a wildcard makes those of any file name


def new_parser(name: str, description: str, examples: str = "") -> ArgumentParser:
    parser = _Parser(
        prog=name,
        description=description,
        epilog=examples and f"examples:\n{examples}",
        allow_abbrev=False,
        # Asking the terminal for its width would cost every run three milliseconds.
        formatter_class=partial(RawDescriptionHelpFormatter, width=100),
    )
    parser.add_argument("--version", action="version", version=f"{name} {VERSION}")
    return parser


def run_command(parser: ArgumentParser, command: Callable[[Namespace, Report], int | None]) -> int:
    """Run a command, print what it reported or raised, and return the exit code."""
    escape_unencodable_output()
    report = Report()
    try:
        arguments, rest = parser.parse_known_args()
        # Paths on both sides of an option need the slower way.
        arguments = parser.parse_intermixed_args() if rest else arguments
        if sys.platform == "win32" and "paths" in arguments:  # its shells leave this to each program
            arguments.paths = [match for path in arguments.paths for match in wildcard_matches(path)]
        status = command(arguments, report)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        status = FAILED
        report.extend([Diagnostic("there is not enough memory for this input")])
    except (InputError, OSError) as error:
        status = FAILED
        _drop_unwritable_output()
        if not isinstance(error, BrokenPipeError):
            report.extend(as_diagnostics(error))
    show_diagnostics(report.diagnostics)
    _exit_codes[parser.prog] = code = FAILED if report.error_count else status or 0
    return code


def run_or_serve(parser: ArgumentParser, command: Callable[[Namespace, Report], int | None]) -> int:
    """The same for a stage of the build, which can also stay to do one command after another."""
    serve_help = "alone: read commands from standard input, each a JSON list of arguments"
    parser.add_argument("--serve", action="store_true", help=serve_help)

    def checked(arguments: Namespace, report: Report) -> int | None:
        if arguments.serve:
            parser.error("--serve takes no other argument")
        return command(arguments, report)

    if sys.argv[1:] != ["--serve"]:
        return run_command(parser, checked)
    from n2t_shared.serving import serve

    return serve(parser, checked)


def escape_unencodable_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@atexit.register
def _exit_at_once() -> None:
    """If this process is one of our commands, spare it the 2 ms in which Python takes itself apart.

    Threads have been joined by now, and the libraries that a command loaded have had their own last word.
    """
    if sys.argv and (code := _exit_codes.get(stem_of(sys.argv[0]))) is not None:
        try:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
        except OSError:
            return
        os._exit(code)


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would complain of a closed pipe or a full disk."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
