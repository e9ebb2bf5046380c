"""The prompt in a terminal: entries of several lines, history, completion and colour."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.eventloop import InputHookContext
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer

from n2t_cpu_emulator.shell.commands import Shell
from n2t_cpu_emulator.shell.dictionary import NO_MEMBERS
from n2t_cpu_emulator.shell.entries import (
    BLOCK_WORDS,
    COMMAND_MARK,
    CONSTANT_WORDS,
    STATEMENT_WORDS,
    TYPE_WORDS,
    Draft,
    is_command,
    pieces,
)
from n2t_cpu_emulator.shell.stages import HOME
from n2t_cpu_emulator.shell.views import heading

PROMPT, CONTINUATION = "jack> ", "  ... "
HISTORY = "~/.jack_shell_history"
INDENT = "    "
REFRESH_SECONDS = 0.01

_WORD_STYLES = {
    **dict.fromkeys(BLOCK_WORDS | STATEMENT_WORDS, "bold ansimagenta"),
    **dict.fromkeys(TYPE_WORDS, "ansiblue"),
    **dict.fromkeys(CONSTANT_WORDS, "ansicyan"),
}
_STYLES = {
    "comment": "ansibrightblack",
    "open_comment": "ansibrightblack",
    "string": "ansigreen",
    "number": "ansicyan",
}


def new_prompt(shell: Shell) -> Callable[[], str]:
    """Gives a function that reads an entry. That is empty at Ctrl-C; it raises EOFError at Ctrl-D."""
    viewer = shell.session.viewer
    prompt: PromptSession[str] = PromptSession(
        [("bold", PROMPT)],
        multiline=True,
        prompt_continuation=CONTINUATION,
        history=_History(os.path.expanduser(HISTORY)),
        completer=_Completer(shell),
        complete_while_typing=False,
        reserve_space_for_menu=4,
        lexer=_Colours(),
        key_bindings=_key_bindings(),
    )

    def keep_window_alive(context: InputHookContext) -> None:
        while (viewer.window or viewer.is_due) and not context.input_is_ready():
            viewer.refresh()
            time.sleep(REFRESH_SECONDS)

    def read() -> str:
        hook = keep_window_alive if viewer.window or viewer.is_due else None
        text = prompt.prompt(inputhook=hook, handle_sigint=False)  # here Ctrl-C is a key, and no signal
        viewer.refresh()
        return text

    return read


def _key_bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter")
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
            return
        draft = Draft(buffer.text)
        awaits_else = draft.may_take_else and len(draft.lines) > 1 and draft.lines[-1].strip()
        if is_command(buffer.text) or (draft.is_complete and not awaits_else):
            buffer.validate_and_handle()
        else:
            new_line(event)

    @bindings.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        buffer.insert_text("\n" + INDENT * Draft(buffer.document.text_before_cursor).braces)

    @bindings.add("c-c")
    def drop_draft(event: KeyPressEvent) -> None:
        """A prompt with an input hook leaves five files open if it ends in an exception."""
        event.app.exit(result="", style="class:aborting")

    @bindings.add("}")
    def close_block(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        before = buffer.document.current_line_before_cursor
        if before.isspace():
            buffer.delete_before_cursor(len(before))
            buffer.insert_text(INDENT * (Draft(buffer.document.text_before_cursor).braces - 1))
        buffer.insert_text("}")

    return bindings


class _History(FileHistory):
    """A home folder that cannot be written costs only the history of other sessions."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            super().store_string(string)


class _Colours(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        lines: list[StyleAndTextTuples] = []
        in_comment = False
        for line in document.lines:
            found = (
                [("command", line)] if is_command(line) and not in_comment else list(pieces(line, in_comment))
            )
            in_comment = bool(found) and found[-1][0] == "open_comment"
            lines.append([(_STYLES.get(kind) or _WORD_STYLES.get(text, ""), text) for kind, text in found])
        return lambda number: lines[number] if number < len(lines) else []


class _Completer(Completer):
    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor.lstrip()
        command, space, argument = line.removeprefix(COMMAND_MARK).partition(" ")
        known = self.shell.commands.get(command) if is_command(line) else None
        if space and known and known.argument in ("PATH", "FILE", "[F.png]"):
            yield from PathCompleter(expanduser=True).get_completions(Document(argument), complete_event)
            return
        if not line:
            yield Completion(INDENT)
            return
        receiver, start = re.findall(r"(?:(\w+)\.)?(\w*)$", line[-200:])[0]
        if is_command(line) and not space:
            choices = {name: found.purpose for name, found in self.shell.commands.items()}
        else:
            choices = self._members(receiver) if receiver else self._names()
        for name in sorted(choices):
            if name.startswith(start):
                yield Completion(name, -len(start), display_meta=choices[name])

    def _names(self) -> dict[str, str]:
        dictionary = self.shell.session.dictionary
        return (
            dict.fromkeys(_WORD_STYLES, "")
            | dict.fromkeys(dictionary.classes, "class")
            | self._members(HOME)
            | self._variables()
        )

    def _variables(self) -> dict[str, str]:
        """Each with its type."""
        return {found.name: found.type for found in self.shell.session.dictionary.variables(HOME, "static")}

    def _members(self, receiver: str) -> dict[str, str]:
        """A variable's methods, or a class's functions and constructors."""
        dictionary = self.shell.session.dictionary
        types = self._variables()
        class_name = types.get(receiver, receiver)
        return {
            name: heading(dictionary, f"{class_name}.{name}")
            for name, found in dictionary.classes.get(class_name, NO_MEMBERS).subroutines.items()
            if not found or (found.kind == "method") == (receiver in types)
        }
