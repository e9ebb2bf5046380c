"""Builds a source again, out of sight, to tell whether it still gives the code of an earlier build."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from tempfile import TemporaryDirectory

from n2t_shared.comments import code_lines
from n2t_shared.diagnostics import Report
from n2t_shared.files import has_extension
from n2t_shared.source import read_source
from n2t_shared.stages import ASSEMBLER, not_an_option, run_stage

MODULES = {"JackCompiler": "n2t_jack_compiler", "VMTranslator": "n2t_vm_translator", "Assembler": ASSEMBLER}


def differences(tool: str, source: str, options: Sequence[str], built: str) -> list[str] | None:
    """None if the code is the same. Otherwise, lines that say what else is known."""
    if not find_spec(MODULES[tool]):
        return [f"{source} is newer, and there is no {tool} here to tell whether its code is the same"]
    with TemporaryDirectory() as folder:
        output = folder if tool == "JackCompiler" else os.path.join(folder, os.path.basename(built))
        status, messages = run_stage(MODULES[tool], not_an_option(source), *options, "-o", output)
        if status:
            return [f"and now {source} does not build:", *messages.splitlines()]
        [name] = os.listdir(folder)
        return None if _code(os.path.join(folder, name)) == _code(built) else []


def _code(path: str) -> list[list[str]]:
    """Without what two tools may write differently: comments, spaces, zeros in front, the names of labels."""
    lines = [words for line in code_lines(read_source(path), Report()) if (words := line.split())]
    if has_extension(path, ".hack"):
        return [[word.lstrip("0") for word in words] for words in lines]
    labels: dict[str, int] = {}
    for words in lines:
        if words[0] == "function":
            labels = {}
        elif words[0] in ("label", "goto", "if-goto"):
            words[1:] = [str(labels.setdefault(name, len(labels))) for name in words[1:]]
    return lines
