"""No stage imports another: one that needs another's work runs it as a program."""

import os
import sys


def stage_command(module: str) -> list[str]:
    # -P: a student's own re.py or parser.py in the working folder must not be imported.
    return [sys.executable, "-P", "-X", "utf8", "-m", module]


def run_stage(module: str, *arguments: str) -> tuple[int, str]:
    """Its exit code, and its messages."""
    import subprocess

    result = subprocess.run([*stage_command(module), *arguments], capture_output=True)
    return result.returncode, result.stderr.decode(errors="replace")


def not_an_option(path: str) -> str:
    return os.path.join(os.curdir, path) if path.startswith("-") else path
