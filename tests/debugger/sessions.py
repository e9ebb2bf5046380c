"""Runs the tools in this process, with commands on standard input."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from unittest.mock import patch

from support.tools import run, write_files

MAINS = {
    "CPUEmulator": "n2t_cpu_emulator.hack.cli",
    "VMEmulator": "n2t_cpu_emulator.vm.cli",
    "HardwareSimulator": "n2t_hardware_simulator.cli",
}


def call(tool, *arguments, typed="", status=0):
    """All that the tool prints."""
    output = io.StringIO()
    with (
        patch.object(sys, "argv", [tool, *map(str, arguments), "--headless"]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))),
        redirect_stdout(output),
        redirect_stderr(output),
    ):
        assert status in (None, import_module(MAINS[tool]).main()), output.getvalue()
    return output.getvalue()


def debug(tool, path, *commands, options=(), status=0):
    """The answer to each command."""
    transcript = call(tool, path, "--debug", *options, typed="\n".join(commands), status=status)
    return [part.partition("\n")[2].strip("\n") for part in transcript.split("(n2t) ")[1:]]


def build(folder, classes, *translating):
    """Take Jack classes through every stage, with maps. Gives what to run in each emulator."""
    write_files(folder, {f"{name}.jack": text for name, text in classes.items()})
    assembly = folder / f"{folder.name}.asm"
    run("JackCompiler", folder, "-g")
    run("VMTranslator", folder, "-g", *translating)
    run("Assembler", assembly, "-g")
    return {"VMEmulator": folder, "CPUEmulator": assembly.with_suffix(".hack")}
