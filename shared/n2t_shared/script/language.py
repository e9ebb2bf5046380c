"""The commands of the script language: whose they are, and what follows each."""

from n2t_shared.diagnostics import Report, SourceError, did_you_mean
from n2t_shared.files import has_extension
from n2t_shared.script.columns import parse_column
from n2t_shared.script.parser import Command, Script, missing_terminator

# A command's operands; one in brackets may be left out.
COMMON = {
    "load": ("[a file]",),
    "output-file": ("a file",),
    "compare-to": ("a file",),
    "set": ("a variable", "a value"),
    "output": (),
    "echo": ("a text in quotes",),
    "clear-echo": (),
    "breakpoint": ("a variable", "a value"),
    "clear-breakpoints": (),
}
DIALECTS: dict[str, dict[str, tuple[str, ...]]] = {
    "HardwareSimulator": {"eval": (), "tick": (), "tock": (), "ROM32K": ("'load'", "a file"), "resetRam": ()},
    "VMEmulator": {"vmstep": (), "resetRam": ()},
    "CPUEmulator": {"ticktock": (), "resetRam": ()},
}
PROGRAMS = {"HardwareSimulator": (".hdl",), "VMEmulator": (".vm",), "CPUEmulator": (".asm", ".hack")}
_ALL_NAMES = {"output-list", "repeat", "while", *COMMON, *(name for own in DIALECTS.values() for name in own)}


def owner(script: Script) -> str | None:
    """The tool whose commands a script uses, if that can be told."""
    for load in script.commands("load"):
        for tool, extensions in PROGRAMS.items():
            if has_extension(load.words[-1].text, *extensions):
                return tool
    for command in script.commands():
        tools = [tool for tool, own in DIALECTS.items() if command.name in own]
        if len(tools) == 1:
            return tools[0]
    return None


def check(script: Script, tool: str, report: Report) -> None:
    """Find the faults that show before anything runs."""
    if (other := owner(script)) not in (None, tool):
        path = script.source.path
        report.error(f"{path} is a script for the {other}", hint=f"run: {other} {path}")
        return
    operands = COMMON | DIALECTS[tool]
    # A long script's words are costly to place, so that is left for commands that may be wrong.
    plain = {(name, 1 + len(wanted)) for name, wanted in operands.items()}
    may_have_null = "\0" in script.source.text
    doubtful = {texts for texts in script.wordings if may_have_null or (texts[0], len(texts)) not in plain}
    for command in [command for command in script.commands() if command.texts in doubtful]:
        try:
            _check_command(command, operands, tool)
        except SourceError as error:
            report.recover(error)


def _check_command(command: Command, known: dict[str, tuple[str, ...]], tool: str) -> None:
    name, *given = command.words
    if name.text == "output-list":
        if not given:
            raise SourceError("'output-list' needs at least one column", name.span)
        for index, word in enumerate(given):
            if word.text in ("set", "output", "echo", "compare-to", "output-file") and word is not given[0]:
                raise missing_terminator(command.words[index].span or command.span)
            parse_column(word)
        return
    if name.text not in known:
        near = did_you_mean(name.text, ["output-list", *known])
        hint = near if name.text not in _ALL_NAMES else f"its own are {', '.join(DIALECTS[tool])}"
        raise SourceError(f"'{name.text}' is not a command of the {tool}", name.span, hint)
    wanted = known[name.text]
    if len(given) > len(wanted):
        if given[len(wanted)].text in _ALL_NAMES:
            raise missing_terminator(command.words[len(wanted)].span or command.span)
        hint = f"it takes {' and '.join(wanted).strip('[]') or 'nothing'}; put a name with spaces in quotes"
        raise SourceError(f"too many words after '{name.text}'", given[len(wanted)].span, hint)
    if len(given) < sum(not operand.startswith("[") for operand in wanted):
        raise SourceError(f"'{name.text}' needs {' and '.join(wanted)}", command.span)
    for word in given:
        if "\0" in word.text:
            raise SourceError("this word has a null character", word.span)
