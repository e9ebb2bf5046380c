"""Carries out a script's single commands: loading, setting, printing and comparing."""

import os
from collections.abc import Callable, Sequence

from n2t_shared.diagnostics import InputError, SourceError
from n2t_shared.files import require_file
from n2t_shared.script.columns import Column, parse_column, row
from n2t_shared.script.comparison import Comparison
from n2t_shared.script.parser import Command, Script, Step
from n2t_shared.script.values import assignment
from n2t_shared.simulation.options import RunOptions, apply_settings
from n2t_shared.simulation.simulator import Simulator, Word
from n2t_shared.source import Span, read_source

STOPPED = "Script reached a '!' terminator"

type Action = Callable[[], object]


class Stop(Exception):
    """The script ends here, with this message."""


class Commands:
    def __init__(self, script: Script, simulator: Simulator, options: RunOptions) -> None:
        self.script = script
        self.simulator = simulator
        self.options = options
        # Finds a student's version of what is loaded. With it, nothing is written.
        self.locate: Callable[[str], str] | None = None
        self.folder = os.path.dirname(script.source.path)
        self.loaded = False
        self.actions: dict[tuple[str, ...], tuple[Action, Command]] = {}  # by wording, with the first command
        self.output_list: Command | None = None
        self.columns: list[Column] = []
        self.comparison: Comparison | None = None
        self.outputs: dict[str, list[str]] = {}
        self.lines: list[str] | None = None  # of the current output file
        self.key_down = 0

    def _do(self, command: Command) -> None:
        if command.name == "output":
            self._output(command)
        elif command.name == "output-list":
            self._start_table(command)
        else:
            if (shared := self.actions.get(command.texts)) is None:
                shared = self.actions[command.texts] = self._action(command), command
            try:
                shared[0]()
            except InputError as error:
                _move(error, shared[1], command)
                raise
        if command.terminator == "!":
            raise Stop(STOPPED, f"the '!' at {command.span.place} stopped it")

    def _action(self, command: Command) -> Action:
        words = command.words
        operands = words[1:]
        match command.name:
            case "load":
                return lambda: self._load(self._path(operands), words[-1].span)
            case "output-file":
                return lambda: self._open_output(self._path(operands))
            case "compare-to":
                return lambda: self._compare_to(self._path(operands), operands[0].span)
            case "echo" | "clear-echo" | "breakpoint" | "clear-breakpoints":
                return lambda: None  # these speak to someone who steps through the script
            case "set":
                return assignment(self._loaded(command), *operands)
        action = self._loaded(command).action(words)
        if action is None:
            raise SourceError(f"the {self.simulator.name} cannot do this here", command.span)
        return action

    def _path(self, operands: Sequence[Word]) -> str:
        return os.path.join(self.folder, operands[0].text) if operands else self.folder or os.curdir

    def _loaded(self, step: Step) -> Simulator:
        if not self.loaded:
            raise SourceError("nothing is loaded yet", step.span, "put the 'load' command before this one")
        return self.simulator

    def _load(self, path: str, span: Span | None) -> None:
        self.simulator.load(self.locate(path) if self.locate else path, span)
        self.loaded = True
        self.actions.clear()
        apply_settings(self.simulator, self.options)
        if self.output_list:
            self._bind_columns(self.output_list)

    def _open_output(self, path: str) -> None:
        self.lines = self.outputs[path] = []

    def _compare_to(self, path: str, span: Span | None) -> None:
        if self.comparison:
            self.comparison.finish()
        self.comparison = Comparison(read_source(require_file(path, span)))

    def _bind_columns(self, output_list: Command) -> None:
        variable = self._loaded(output_list).variable
        columns = map(parse_column, output_list.words[1:])
        self.columns = [Column(name, form, variable(name)) for name, form in columns]
        self.output_list = output_list

    def _start_table(self, output_list: Command) -> None:
        self._bind_columns(output_list)
        self._print([column.header() for column in self.columns], output_list)

    def _output(self, command: Command) -> None:
        if not self.columns:
            raise SourceError(
                "there are no columns to output", command.span, "put an 'output-list' before this"
            )
        self._print([column.cell() for column in self.columns], command)
        if self.key_down:
            self.key_down = 0
            self.simulator.press(0)

    def _print(self, cells: list[str], command: Command) -> None:
        line = row(cells)
        if self.lines is not None:
            self.lines.append(line)
        if self.comparison:
            self.comparison.check(line, cells, self.columns, command)


def _move(error: InputError, first: Command, command: Command) -> None:
    """An action places its faults in the command that it was made for. Move them to the one that ran."""
    places = {old.span: new.span for old, new in zip(first.words, command.words, strict=True)}
    error.diagnostics = [each._replace(span=places.get(each.span, each.span)) for each in error.diagnostics]
