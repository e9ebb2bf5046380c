"""Parses a .tst script into commands and loops."""

import os
import re
from collections.abc import Sequence

from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.light_typing import NamedTuple
from n2t_shared.simulation.simulator import Word
from n2t_shared.source import Source, Span, split_tokens

# The Java tools also take a lone slash for the start of a comment.
_TOKEN = re.compile(
    r"""( (?: \s++ | /[/\ \t][^\n]*+ | /\*.*?\*/ )*+ )
        ( (?: [^\s,;!{}<>="/]++ | /(?![/*]) )++ | "[^"\n]*+"? | /\*.* | <> | [<>]= | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
TERMINATORS = (",", ";", "!")
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_ENDINGS = frozenset((*TERMINATORS, "{", "}", ""))


class Command(NamedTuple):
    words: tuple[Word, ...]
    terminator: str
    span: Span

    @property
    def name(self) -> str:
        return self.words[0].text


class Repeat(NamedTuple):
    times: int | None  # None: for ever
    body: list[Command]
    span: Span


class While(NamedTuple):
    left: Word
    op: str
    right: Word
    body: list[Command]
    span: Span


Step = Command | Repeat | While


class Script:
    def __init__(self, source: Source, steps: list[Step]) -> None:
        self.source = source
        self.steps = steps
        groups = ([step] if isinstance(step, Command) else step.body for step in steps)
        self._commands = [command for group in groups for command in group]
        self._by_name: dict[str, list[Command]] = {}
        for command in self._commands:
            self._by_name.setdefault(command.name, []).append(command)

    def commands(self, name: str | None = None) -> Sequence[Command]:
        return self._commands if name is None else self._by_name.get(name, ())

    def files(self, name: str) -> list[str]:
        """The paths that the commands of one name end with."""
        folder = os.path.dirname(self.source.path)
        texts = (command.words[-1].text for command in self.commands(name))
        return [os.path.join(folder, text) for text in texts if "\0" not in text]

    def words(self) -> set[str]:
        sides = (word for step in self.steps if isinstance(step, While) for word in (step.left, step.right))
        return {word.text for words in (sides, *(c.words for c in self.commands())) for word in words}


def parse(source: Source, report: Report) -> Script:
    """Report every fault, and give all that could be understood."""
    return Script(source, _Parser(source, report).steps(loop=None))


class _Parser:
    def __init__(self, source: Source, report: Report) -> None:
        self.report = report
        tokens = zip(*split_tokens(_TOKEN, source), strict=True)
        self.tokens = [token for token in tokens if token[0]]
        if self.tokens and self.tokens[-1][0].startswith("/*"):
            start = self.tokens.pop()[1].start
            report.error("this comment is never closed", Span(source, start, start + 2), "end it with */")
        end = len(source.text.rstrip())
        self.tokens.append(("", Span(source, end, end)))
        self.at = 0

    def steps(self, loop: Span | None) -> list[Step]:
        """steps: (command | loop)*"""
        steps: list[Step] = []
        nested = 0
        while True:
            first = self.at
            while self.tokens[self.at][0] not in _ENDINGS:
                self.at += 1
            phrase, (ending, place) = self.tokens[first : self.at], self.tokens[self.at]
            self.at += ending != ""
            if ending == "{" and loop:
                if not nested:
                    self.report.error("a loop cannot be inside another", phrase[0][1] if phrase else place)
                nested += 1
                continue
            try:
                if ending == "{":
                    steps.append(self._loop(phrase, place))
                elif phrase:
                    steps.append(self._command(phrase, ending))
                elif ending in TERMINATORS:
                    raise SourceError(f"there is no command before this '{ending}'", place, "remove it")
            except SourceError as error:
                self.report.recover(error)
            if ending == "}" and nested:
                nested -= 1
            elif ending == "}" and not loop:
                self.report.error("this '}' closes no loop", place)
            elif ending in ("}", ""):
                if loop and not ending:
                    self.report.error("this loop is never closed", loop, "end it with '}'")
                return steps

    def _command(self, phrase: list[tuple[str, Span]], terminator: str) -> Command:
        """command: word+ (',' | ';' | '!')"""
        span = phrase[0][1].through(phrase[-1][1])
        if phrase[0][0] in ("repeat", "while"):
            raise SourceError(f"'{phrase[0][0]}' needs its commands between '{{' and '}}'", span)
        words = tuple(map(_word, phrase))
        if terminator not in TERMINATORS:
            raise missing_terminator(span)
        return Command(words, terminator, span)

    def _loop(self, phrase: list[tuple[str, Span]], brace: Span) -> Repeat | While:
        """loop: ('repeat' number? | 'while' word comparison word) '{' command+ '}'"""
        errors = self.report.error_count
        body = [step for step in self.steps(loop=brace) if isinstance(step, Command)]
        span = phrase[0][1].through(phrase[-1][1]) if phrase else brace
        if not body and errors == self.report.error_count:
            raise SourceError("this loop has no commands", span)
        match [text for text, _ in phrase]:
            case ["repeat"]:
                return Repeat(None, body, span)
            case ["repeat", times] if re.fullmatch("[0-9]{1,18}", times) and int(times):
                return Repeat(int(times), body, span)
            case ["repeat", *_]:
                raise SourceError("'repeat' takes one whole number, 1 or more", span)
            case ["while", _, op, _] if op in COMPARISONS:
                return While(_word(phrase[1]), op, _word(phrase[3]), body, span)
            case ["while", *_]:
                hint = f"as in 'while out <> 75'; the comparisons are {' '.join(COMPARISONS)}"
                raise SourceError("'while' takes one comparison", span, hint)
        for index, (text, _) in enumerate(phrase):
            if text in ("repeat", "while"):
                raise missing_terminator(phrase[index - 1][1])
        raise SourceError("only 'repeat' or 'while' can come before '{'", span)


def _word(token: tuple[str, Span]) -> Word:
    text, span = token
    if text[0] != '"':
        return Word(text, span)
    if len(text) == 1 or text[-1] != '"':
        raise SourceError("this string is not closed on its line", span, 'end it with "')
    return Word(text[1:-1], span)


def missing_terminator(command: Span) -> SourceError:
    after = Span(command.source, command.end, command.end)
    return SourceError("this command is not ended", after, "put ',' or ';' after it")
