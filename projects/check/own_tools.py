"""Holds a student's assembler, translator, analyzer or compiler against compare files and our tools."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from results import Result, compare, run, together
from workspace import Workspace, ending_in, folders_of, supply_class_under_test, vm_programs

MOST_BYTES_SHOWN = 2000
# A program with no script is given numbers to read, a word to convert, and keys whose timing does not matter.
PLAY = ["--headless", "--cycles", "500M", "--keys", "3,enter,1,enter,2,enter,9,enter,X,X,Z"]
PLAY += ["--set", "RAM[8000]=-21555", "--print", "RAM[8001..8016],RAM[16384..24575]"]


class OwnTool(NamedTuple):
    command: list[str]
    timeout: float

    def make(self, subject: str, source: Path, outputs: list[Path]) -> Result:
        # A file, not a pipe: a child of the command could keep a pipe open past the time limit.
        with TemporaryFile() as log:
            try:
                command = [*self.command, str(source)]
                status = subprocess.call(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=self.timeout
                )
                missing = ", ".join(str(path) for path in outputs if not path.is_file())
                fault = f"exited with {status}" if status else missing and f"did not write {missing}"
            except subprocess.TimeoutExpired:
                fault = f"had not ended after {self.timeout:g} s"
            except OSError as error:
                fault = f"could not start: {error.strerror}"
            log.seek(max(0, log.tell() - MOST_BYTES_SHOWN))
            return Result(not fault, subject, f"your tool {fault}\n{log.read().decode(errors='replace')}")


def check_assembler(workspace: Workspace, tool: OwnTool) -> Iterator[Result]:
    """X.asm must become X.hack, bit for bit"""
    for source in ending_in(".asm", workspace.copy(6)):
        subject, output = workspace.name(source), source.with_suffix(".hack")
        result = tool.make(subject, source, [output])
        expected = workspace.machine_code_for(source)
        if result.passed and not expected:
            expected = source.with_suffix(".expected.hack")
            result = run("Assembler", source, "-o", expected)
        yield compare(subject, output, expected) if result.passed and expected else result


def check_translator(workspace: Workspace, tool: OwnTool) -> Iterator[Result]:
    """X.vm must become X.asm, and DIR must become DIR/DIR.asm, which pass their scripts"""
    for program in vm_programs(workspace.copy(7, 8)):
        output = (program / program.name if program.is_dir() else program).with_suffix(".asm")
        result = tool.make(workspace.name(program), program, [output])
        if result.passed:
            result = run("CPUEmulator", output.parent)._replace(subject=result.subject)
        yield result


def check_analyzer(workspace: Workspace, tool: OwnTool) -> Iterator[Result]:
    """each X.jack in DIR must become X.xml, in or below DIR; XT.xml is compared too, if it is written"""
    sources = ending_in(".jack", workspace.copy(10))
    for folder in folders_of(sources):
        result = tool.make(workspace.name(folder), folder, [])
        written = {path.name: path for path in folder.rglob("*.xml")}
        comparisons = [
            compare(expected.name, written.get(expected.name, folder / expected.name), expected)
            for source in sources
            for expected in workspace.xml_for(source)
            if source.parent == folder and (expected.stem == source.stem or expected.name in written)
        ]
        if comparisons:
            yield together(result.subject, comparisons) if result.passed else result


def check_compiler(workspace: Workspace, tool: OwnTool) -> Iterator[Result]:
    """each X.jack in DIR must become X.vm; the program must pass its script, or else do what ours does"""
    os_tests = folders_of(ending_in(".tst", workspace.copy(12)))
    for folder in folders_of(ending_in(".jack", workspace.copy(11))) + os_tests:
        outputs = [path.with_suffix(".vm") for path in folder.glob("*.jack")]
        result = tool.make(workspace.name(folder), folder, outputs)
        if result.passed:
            if folder in os_tests:
                supply_class_under_test(folder)
            scripts = sorted(folder.glob("*.tst"))
            outcome = run("VMEmulator", *scripts) if scripts else _play_beside_ours(folder)
            result = outcome._replace(subject=result.subject)
        yield result


def _play_beside_ours(folder: Path) -> Result:
    """Labels may differ between two right compilers, so it is the runs that are compared."""
    ours = folder.with_name(f"{folder.name}-expected")
    if not (built := run("JackCompiler", folder, "-o", ours)).passed:
        return built
    (messages, actual), (_, expected) = _play(folder), _play(ours)
    claim = f"it leaves another screen or other results than ours: see {folder}.png and {ours}.png"
    return Result(bool(actual) and actual == expected, "", f"{claim}\n{messages}")


def _play(program: Path) -> tuple[str, str]:
    """The emulator's messages; and the words that the program left, unless it went wrong."""
    played = run("VMEmulator", program, *PLAY, "--screenshot", f"{program}.png")
    messages, _, words = played.details.partition("RAM[8001]=")
    return messages, words if played.passed else ""


CHECKS = {
    "assembler": check_assembler,
    "translator": check_translator,
    "analyzer": check_analyzer,
    "compiler": check_compiler,
}
