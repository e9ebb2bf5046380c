"""Takes entries and the shell's own commands, and prints what comes of them."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from n2t_cpu_emulator.shell import views
from n2t_cpu_emulator.shell.definitions import from_folder, from_vm_files
from n2t_cpu_emulator.shell.entries import COMMAND_MARK, Draft, Entry, entries, is_command
from n2t_cpu_emulator.shell.image import is_image
from n2t_cpu_emulator.shell.screen_text import screen_text
from n2t_cpu_emulator.shell.session import Session, State
from n2t_cpu_emulator.shell.stages import HOME
from n2t_shared.debugger.devices import save_screen, typed_keys
from n2t_shared.diagnostics import InputError, Report, SourceError, as_diagnostics, did_you_mean
from n2t_shared.display import printable, show_diagnostics
from n2t_shared.files import has_extension, require_file, same_file
from n2t_shared.source import Source, read_source

_UNMARKED = {"help": "help", "quit": "quit", "exit": "quit"}  # what a newcomer types, and the command meant


class Command(NamedTuple):
    argument: str  # as the help shows it; in brackets if it may be left out
    purpose: str
    action: Callable[[str], Iterable[str] | None]  # gives the lines to print


class Shell:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.report = Report()
        self.failures = 0
        self.has_quit = False
        self.loading: list[str] = []
        self.before_last_change: State | None = None
        self.commands = {
            "vm": Command(
                "[NAME]",
                "the VM code of the last entry, a function or a class",
                partial(views.vm_code, session),
            ),
            "asm": Command("[NAME]", "its assembly", partial(views.assembly, session)),
            "hack": Command("[NAME]", "its binary, as it stands in ROM", partial(views.binary, session)),
            "cycles": Command("", "how many cycles the last entry ran for", lambda _: [str(session.cycles)]),
            "words": Command(
                "[NAME]",
                "the dictionary and the free room; or a class's subroutines",
                partial(views.words, session),
            ),
            "vars": Command(
                "[CLASS]", "your variables, or a class's static ones", partial(views.variables, session)
            ),
            "ram": Command("[FROM..TO]", "words of RAM", partial(views.ram, session)),
            "screen": Command("[F.png]", "draw the screen here, or save it as a picture", self._screen),
            "window": Command("", "open the window", self._window),
            "keys": Command("K,Y", "keys to press during the next entry", self._keys),
            "load": Command(
                "PATH", "a .jack or .vm file, a folder of them, or a file of entries", self._load
            ),
            "save": Command("FILE", "write the machine as an image", lambda path: session.save(_path(path))),
            "resume": Command("FILE", "go on from an image", lambda path: session.resume(_path(path))),
            "undo": Command("", "go back to before the last change", self._undo),
            "reset": Command("", "clear RAM and start the OS again; the dictionary stays", self._reset),
            "help": Command("", "this list", self._help),
            "quit": Command("", "leave, as Ctrl-D does", self._quit),
        }

    def take(self, path: str, entry: Entry) -> bool:
        """True if all went well. `path` is what messages call the place that the entry comes from."""
        source = Source(path, "\n" * (entry.line - 1) + entry.text)
        before = self.session.state
        if is_command(entry.text):
            went_well = self.attempt(lambda: self._command(source, entry))
        else:
            went_well = self.attempt(lambda: self._jack(source, entry))
        if self.session.state.differs_from(before):
            self.before_last_change = before
        return went_well

    def attempt(self, action: Callable[[], Iterable[str] | None]) -> bool:
        lines: list[str] = []
        failures = self.failures  # an action may take entries of its own
        try:
            lines += action() or ()
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            self.report.extend(as_diagnostics(error))
        report, self.report = self.report, Report()
        show_diagnostics(report.diagnostics)
        sys.stdout.write(printable("".join(f"{line}\n" for line in lines)))
        sys.stdout.flush()
        self.failures += report.error_count
        return self.failures == failures

    def take_all(self, path: str, found: list[Entry]) -> None:
        """As far as the first that fails: those after it may depend on it."""
        for entry, following in pairwise([*found, None]):
            went_well = entry and self.take(path, entry) and not self.session.machine.is_interrupted
            if self.has_quit:
                return
            if following and not went_well:
                raise SourceError(f"the rest of {path}, from line {following.line}, was left out")

    def _jack(self, source: Source, entry: Entry) -> list[str]:
        word = entry.text.strip()
        if word in _UNMARKED and word not in self.session.dictionary.statics.get(HOME, {}):
            hint = f"did you mean {COMMAND_MARK}{_UNMARKED[word]}?"
            raise SourceError(f"'{word}' is not declared", source.line_span(entry.line), hint)
        value = self.session.enter(source, self.report)
        return [value] if value else []

    def _command(self, source: Source, entry: Entry) -> list[str]:
        name, argument = [*entry.text.strip().removeprefix(COMMAND_MARK).split(None, 1), "", ""][:2]
        place = source.line_span(entry.line)
        fitting = [known for known in self.commands if name and known.startswith(name)]
        if len(fitting) > 1:
            choices = " or ".join(f":{known}" for known in fitting)
            raise SourceError(f":{name} could be {choices}", place)
        if not fitting:
            hint = did_you_mean(name, self.commands) or ":help lists the commands"
            raise SourceError(f"there is no command :{name}", place, hint)
        command = self.commands[fitting[0]]
        if bool(argument) != bool(command.argument) and not command.argument.startswith("["):
            raise SourceError(f":{fitting[0]} takes {command.argument or 'no argument'}", place)
        return list(command.action(argument) or ())

    def _help(self, _: str) -> Iterable[str]:
        yield "Type an expression, a statement, a var declaration, a function or a class. Commands:"
        for name, command in self.commands.items():
            yield f"  {f':{name} {command.argument}':17} {command.purpose}"

    def _quit(self, _: str) -> None:
        self.has_quit = True

    def _undo(self, _: str) -> None:
        if not self.before_last_change:
            raise SourceError("there is nothing to undo")
        self.session.go_to(self.before_last_change)

    def _reset(self, _: str) -> None:
        self.session.restart(self.report)

    def _keys(self, text: str) -> None:
        self.session.keys = typed_keys(text, self.session.machine.nominal_rate)

    def _window(self, _: str) -> None:
        if not self.session.viewer.open():
            raise SourceError("there is no display to open a window on", hint=":screen draws in the terminal")

    def _screen(self, path: str) -> list[str]:
        screen = self.session.machine.screen()
        if not path:
            return screen_text(screen)
        save_screen(screen, _path(path))
        return []

    def _load(self, argument: str) -> None:
        session, path = self.session, _path(argument)
        known = session.dictionary.classes
        if os.path.isdir(path):
            if not any(definitions := from_folder(path, session.stages, known, self.report)):
                raise SourceError(f"there is no .jack or .vm file in {path}")
            session.define(definitions, self.report)
        elif has_extension(require_file(path), ".vm"):
            session.define(from_vm_files([path], known, self.report), self.report)
        elif any(same_file(path, outer) for outer in self.loading):
            raise SourceError(f"{path} loads itself")
        elif is_image(path):
            raise SourceError(f"{path} is an image, not code", hint=f"type :resume {path}")
        else:
            self._load_entries(read_source(path))

    def _load_entries(self, source: Source) -> None:
        found = list(entries(source.text.split("\n")))
        drafts = [Draft(entry.text) for entry in found]
        if any(draft.braces < 0 for draft in drafts) or all(draft.leader == "class" for draft in drafts):
            found = [Entry(source.text, 1)]  # so that a fault anywhere in a class leaves all of it out
        self.loading.append(source.path)
        try:
            self.take_all(source.path, found)
        finally:
            self.loading.pop()


def _path(argument: str) -> str:
    """All of the argument is the path, so spaces need no quotes; a file dragged into a terminal has some."""
    is_quoted = len(argument) > 2 and argument[0] == argument[-1] and argument[0] in "'\""
    if "\0" in argument:
        raise SourceError("a file's name cannot hold a null character")
    return os.path.expanduser(argument[1:-1] if is_quoted else argument)
