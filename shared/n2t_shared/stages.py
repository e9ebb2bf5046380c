"""No stage imports another: one that needs another's work runs it as a program."""

import os
import sys
from subprocess import PIPE, Popen, list2cmdline, run

ASSEMBLER = "n2t_assembler"


def stage_command(module: str) -> list[str]:
    # -P: a student's own re.py or parser.py in the working folder must not be imported.
    # -X: a file's name must mean the same bytes there as here.
    return [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}", "-m", module]


def start_stage(module: str, *arguments: str) -> Popen[str]:
    command, environment = [*stage_command(module), *arguments], os.environ | {"PYTHONIOENCODING": "utf-8"}
    return Popen(command, stdout=PIPE, stderr=PIPE, env=environment, encoding="utf-8", errors="replace")


def start_assembler(path: str) -> Popen[str]:
    """It writes its words to a pipe."""
    return start_stage(ASSEMBLER, "-o", "-", not_an_option(path))


def run_stage(module: str, *arguments: str) -> tuple[int, str]:
    """Its exit code, and its messages."""
    with start_stage(module, *arguments) as process:
        _, messages = process.communicate()
    return process.returncode, messages


def run_each(module: str, commands: list[list[str]]) -> list[bool]:
    """Many commands in one process: whether each passed in silence. A crash cuts the list short."""
    import json

    requests = "".join(json.dumps(command) + "\n" for command in commands).encode()
    served = run([*stage_command(module), "--serve"], input=requests, capture_output=True)
    replies = map(json.loads, served.stdout.split(b"\n")[:-1])
    return [not (reply["status"] or reply["messages"]) for reply in replies]


def command_text(words: list[str]) -> str:
    """As it is typed in this system's shell."""
    from shlex import join

    return list2cmdline(words) if sys.platform == "win32" else join(words)


def not_an_option(path: str) -> str:
    return os.path.join(os.curdir, path) if path.startswith("-") else path
