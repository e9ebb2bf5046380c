"""Compiles, translates and runs programs in-process, where tests need many runs."""

import re
from typing import NamedTuple

from n2t_assembler.parser import parse as parse_assembly
from n2t_assembler.symbols import resolve
from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_cpu_emulator.hack.instructions import HackProgram
from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_jack_compiler.compiler import compile_class
from n2t_jack_compiler.interfaces import Library
from n2t_jack_compiler.parser import parse as parse_jack
from n2t_jack_compiler.tokenizer import tokenize
from n2t_shared.diagnostics import Report
from n2t_shared.hack import HEAP, KBD, signed
from n2t_shared.source import Source, read_source
from n2t_shared.vm.linker import link
from n2t_vm_translator import plain
from n2t_vm_translator.optimiser.build import optimise
from n2t_vm_translator.supplied import with_timed_wait
from support.emulators import emulator, ram
from support.tools import write_files

MODES = ("plain", "-O", "-Os")
RESULT = 8000
SPELLS, SPELL = 500, 10_000_000  # cycles that a program may run

# Starts sooner than the supplied class, and leaves the code of an error on the screen's last word.
BARE_SYS = """class Sys {
    function void init() { do Memory.init(); do Math.init(); do Main.main(); do Sys.halt(); return; }
    function void halt() { while (true) {} return; }
    function void error(int code) { do Memory.poke(24575, code); do Sys.halt(); return; }
}"""


class Translation(NamedTuple):
    text: str
    rom: list[int]
    warnings: list[str]


class Run(NamedTuple):
    ram: list[int]
    cycles: int
    halted: bool

    @property
    def visible(self):
        """The heap and the screen, which are the same however a program is run."""
        return self.ram[HEAP:KBD]


def compiled(folder, classes):
    """Write {name: Jack or VM source} into a folder, as .vm files."""
    jack = {f"{name}.jack": text for name, text in classes.items() if re.search(r"\bclass\b", text)}
    write_files(folder, jack)
    report = Report()
    trees = {name: parse_jack(tokenize(read_source(str(folder / name))), report) for name in jack}
    library = Library(trees.values(), [])
    code = {
        name.removesuffix(".jack"): compile_class(tree, library, report).text for name, tree in trees.items()
    }
    return write_files(folder, {f"{name}.vm": text for name, text in (classes | code).items()})


def jack_program(folder, body, **classes):
    """A Main.main with these declarations and statements."""
    main = f"class Main {{ function void main() {{ {body} return; }} }}"
    return compiled(folder, {"Main": main, "Sys": BARE_SYS, **classes})


def jack_classes(folder):
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.jack"))}


def assembled(text):
    assert not re.search(r"^\s*\w*A\w*=.*;", text, re.MULTILINE), "an instruction both writes A and jumps"
    report = Report()
    rom = resolve(parse_assembly(Source("program.asm", text), report), report).words
    assert not report.diagnostics, [diagnostic.message for diagnostic in report.diagnostics]
    return rom


def translated(path, mode):
    program = with_timed_wait(link(str(path), Report()))
    report = Report()
    listing = (
        plain.translate(program) if mode == "plain" else optimise(program, mode == "-Os", report, _ignore)
    )
    return Translation(listing.text, assembled(listing.text), [each.message for each in report.diagnostics])


def run_rom(rom, preset=None, preset_at=0):
    """`preset` is {address: word}, to be set in a certain cycle."""
    machine = emulator(CPUEmulator)
    machine.start(HackProgram(list(rom)))
    machine.advance(preset_at)
    return _run(machine, preset)


def run_vm(path, preset=None):
    machine = emulator(VMEmulator)
    machine.load(str(path), None)
    return _run(machine, preset)


def assert_all_modes_agree(folder, preset=None):
    """Every translation, none of them a fallback, halts with the VMEmulator's heap and screen."""
    expected = run_vm(folder, preset=preset)
    assert expected.halted
    for mode in MODES:
        translation = translated(folder, mode)
        assert not translation.warnings, mode
        run = run_rom(translation.rom, preset=preset)
        assert run.halted, mode
        pairs = enumerate(zip(run.visible, expected.visible, strict=True), HEAP)
        assert not [(address, pair) for address, pair in pairs if pair[0] != pair[1]][:3], mode
    return expected


def _run(machine, preset):
    for address, value in (preset or {}).items():
        machine.engine.write(address, value & 0xFFFF)
    halted = False
    for _ in range(SPELLS):
        if halted := machine.advance(SPELL, stop_when_idle=True) == "halted":
            break
    return Run([*map(signed, ram(machine))], machine.time, halted)


def _ignore(step, procedures):
    pass
