"""Our solved chips, and ways to write others."""

from support.tools import PROJECTS, write_files

SOLVED = {path.stem: path.read_text() for path in sorted(PROJECTS.glob("0[1235]/*.hdl"))}
# The CPU's registers, for a computer with no built-in chip.
REGISTERS = {name: SOLVED["Register"].replace("Register", name) for name in ("ARegister", "DRegister")}


def write_chips(folder, chips):
    return write_files(folder, {f"{name}.hdl": text for name, text in chips.items()})


def changed(name, right, wrong):
    """A solved chip's text, with one fault planted."""
    assert right in SOLVED[name]
    return SOLVED[name].replace(right, wrong, 1)


def chip(name, inputs, outputs, parts):
    """The parts begin on line 5."""
    return f"CHIP {name} {{\nIN {inputs};\nOUT {outputs};\nPARTS:\n{parts}\n}}\n"
