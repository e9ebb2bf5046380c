"""The debugger at a terminal: panels, the last few lines of the conversation, and the prompt."""

import os
import re
import time
from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console, Group, OverflowMethod
from rich.control import Control
from rich.rule import Rule
from rich.segment import ControlType
from rich.text import Text

from n2t_shared.debugger.panels import Encodable, Panels
from n2t_shared.debugger.points import all_sources
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.views import all_panes, whereabouts
from n2t_shared.debugger.vocabulary import COMMANDS, split
from n2t_shared.display import Styled, printable

PROMPT = "(n2t) "
LEAST_WIDTH, LEAST_HEIGHT = 50, 8  # of the panels
PROGRESS_SECONDS = 0.5
KEPT_LINES = 100
_ERASE_PROGRESS = Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 0))


class TerminalPrompt:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.console = Console(highlight=False)
        self.panels = Panels(session)
        self.log: list[Text] = []
        self.typed: list[Styled] = []
        self.progress_time = time.perf_counter() + PROGRESS_SECONDS
        self.prompt: PromptSession[str] = PromptSession(
            PROMPT, completer=_Completer(session), complete_style=CompleteStyle.READLINE_LIKE
        )
        session.has_panels, session.timeline.on_progress = True, self._show_progress
        self.console.line(self.console.height)  # so that what was on the screen can be scrolled back to

    def read(self) -> str | None:
        try:
            line = self.prompt.prompt()
        except KeyboardInterrupt:
            line = "#"  # no command; an empty line would repeat the last move
        except EOFError:
            return None
        self.typed = [(PROMPT + line, "dim")] if line.strip("# ") else []
        self.progress_time = time.perf_counter() + PROGRESS_SECONDS
        return line

    def show(self, output: list[Styled]) -> None:
        console = self.console
        width, height = console.size
        typed, fresh = self._wrapped(self.typed), self._wrapped(output)
        self.log = [*self.log[-KEPT_LINES:], *typed, *fresh]
        log_height = max(len(typed) + len(fresh), height // 6)
        room = height - log_height - 2
        with console:  # it is written in one piece, and so does not flicker
            console.control(_ERASE_PROGRESS)
            if room >= LEAST_HEIGHT and width >= LEAST_WIDTH:
                console.control(Control.home(), Control.clear())
                parts = [self.panels.draw(width, room), Rule(style="dim"), *self.log[-log_height:]]
            else:
                place = [(whereabouts(self.session), "")] if self.session.has_moved else []
                parts = [*fresh, *self._wrapped(place)]
            console.print(Encodable(Group(*parts)))

    def _wrapped(self, lines: list[Styled]) -> list[Text]:
        """As the lines that they take on the screen."""
        wrapped: list[Text] = []
        for text, style in lines:
            line = Text(printable(text), style, no_wrap=_is_aligned(text))
            overflow: OverflowMethod = "ellipsis" if line.no_wrap else "fold"
            wrapped += line.wrap(self.console, self.console.width, overflow=overflow)
        return wrapped

    def _show_progress(self) -> None:
        if time.perf_counter() > self.progress_time:
            self.progress_time = time.perf_counter() + PROGRESS_SECONDS
            print(f"\r{self.session.clock}; Ctrl-C stops the run ", end="", flush=True)


def _is_aligned(line: str) -> bool:
    """Source, and the carets below it, mean nothing once they are wrapped."""
    return bool(re.match(r"[ 0-9]{5} \| |>? +[0-9]+  ", line))


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.text_before_cursor.lstrip()
        name, _ = split(line)
        begun = line if line == name else re.split(r"[^\w.$]", line)[-1]
        for word in sorted(set(self._words("help" if line == name else name, line))):
            if word.startswith(begun):
                yield Completion(word, -len(begun))

    def _words(self, name: str, line: str) -> Iterable[str]:
        session = self.session
        operands = COMMANDS[name].operands if name in COMMANDS else ""
        if "COMMAND" in operands:
            return (command.name for command in COMMANDS.values())
        if "LEVEL" in operands:
            return session.levels
        if "PANEL" in operands:
            return (pane.name for pane in all_panes(session))
        if "PART" in operands:
            return session.target.place_names(session.frame)
        if "PLACE" in operands and " if " not in line:
            files = (os.path.basename(source.path) for source in all_sources(session))
            return *session.target.place_names(session.frame), *files
        if "VALUE" in operands or "PLACE" in operands:
            return session.target.scope(session.frame).names()
        return ()
