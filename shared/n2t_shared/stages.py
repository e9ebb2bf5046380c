"""No stage imports another: one that needs another's work runs it as a program."""

import os
import sys
from subprocess import DEVNULL, PIPE, Popen, list2cmdline, run

ASSEMBLER = "n2t_assembler"


def stage_command(module: str) -> list[str]:
    # -P: a student's own re.py or parser.py in the working folder must not be imported.
    # -X: a file's name must mean the same bytes there as here.
    return [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}", "-m", module]


def start_stage(module: str, *arguments: str) -> Popen[bytes]:
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    return Popen([*stage_command(module), *arguments], stdout=DEVNULL, stderr=PIPE, env=environment)


def finish_stage(process: Popen[bytes]) -> tuple[int, str]:
    """Its exit code, and its messages."""
    _, messages = process.communicate()
    return process.returncode, messages.decode(errors="replace")


def run_stage(module: str, *arguments: str) -> tuple[int, str]:
    with start_stage(module, *arguments) as process:
        return finish_stage(process)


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
