"""Builds programs with their maps, and types commands at the debugger."""

from support.in_process import run_here
from support.tools import write_files

# An OS that starts only the heap, so that it needs nothing of String and allocates nothing itself.
SMALL_SYS = """class Sys {
    function void init() { do Memory.init(); do Main.main(); while (true) {} return; }
    function void error(int code) { while (true) {} return; }
}"""


def call(tool, *arguments, typed="", status=0):
    """All that the tool prints, in order."""
    return run_here(tool, *arguments, "--headless", typed=typed, status=status, merge_streams=True).stdout


def debug(tool, path, *commands, options=(), status=0):
    """The answer to each command."""
    transcript = call(tool, path, "--debug", *options, typed="\n".join(commands), status=status)
    return [part.partition("\n")[2].strip("\n") for part in transcript.split("(n2t) ")[1:]]


def build(folder, classes, *translating):
    """Take Jack classes through every stage, with maps. Gives what to run in each emulator."""
    write_files(folder, {f"{name}.jack": text for name, text in classes.items()})
    assembly = folder / f"{folder.name}.asm"
    run_here("JackCompiler", folder, "-g")
    run_here("VMTranslator", folder, "-g", *translating)
    run_here("Assembler", assembly, "-g")
    return {"VMEmulator": folder, "CPUEmulator": assembly.with_suffix(".hack")}
