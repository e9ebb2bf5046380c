"""Parses a .tst script into commands and loops."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.simulation.simulator import Word
from n2t_shared.source import Source, Span, decimal

# The Java tools also take a lone slash for the start of a comment.
_GAP = r"""\s+ | /[/\ \t][^\n]* | /\*.*?\*/"""
_WORD = r""" "[^"\n]*"? | <> | <= | >= | [<>=] | (?: [^\s,;!{}<>="/]+ | /(?![/*]) )+ """
_TOKEN = re.compile(f"{_GAP} | ({_WORD})", re.VERBOSE | re.DOTALL)
_PLAIN = r"""[^,;!{}"/]*+ (?![/"])"""  # most phrases have no comment and no string, and this is quicker
# All up to the next mark, and that. A long script repeats most of these, and each is looked into only once.
_PHRASE = re.compile(
    rf"(?: {_PLAIN} | (?: {_GAP} | {_WORD} )* ) ([,;!{{}}] | /\*.* | \Z)", re.VERBOSE | re.DOTALL
)
TERMINATORS = (",", ";", "!")
_LOOPS = ("repeat", "while")
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")


class Command(NamedTuple):
    """Its places are worked out when they are wanted, which for most commands is never."""

    name: str
    texts: tuple[str, ...]  # of all its words, with their quotes
    terminator: str
    source: Source
    starts: tuple[int, ...]  # of its words, counted from `offset`
    offset: int

    @property
    def span(self) -> Span:
        _, texts, _, source, starts, offset = self
        return Span(source, offset + starts[0], offset + starts[-1] + len(texts[-1]))

    @property
    def words(self) -> list[Word]:
        _, texts, _, source, starts, offset = self
        return [
            Word(_unquoted(text), Span(source, offset + start, offset + start + len(text)))
            for text, start in zip(texts, starts, strict=True)
        ]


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


type Step = Command | Repeat | While


class Script:
    def __init__(self, source: Source, steps: list[Step]) -> None:
        self.source = source
        self.steps = steps
        self._commands: list[Command] = []
        for step in steps:
            if isinstance(step, Command):
                self._commands.append(step)
            else:
                self._commands += step.body
        self._by_name: defaultdict[str, list[Command]] = defaultdict(list)
        for command in self._commands:
            self._by_name[command.name].append(command)

    def commands(self, name: str | None = None) -> Sequence[Command]:
        return self._commands if name is None else self._by_name.get(name, ())

    @cached_property
    def wordings(self) -> set[tuple[str, ...]]:
        return {command.texts for command in self._commands}

    def files(self, name: str) -> list[str]:
        """The paths that the commands of one name end with."""
        folder = os.path.dirname(self.source.path)
        texts = (command.words[-1].text for command in self.commands(name))
        return [os.path.join(folder, text) for text in texts if "\0" not in text]

    def words(self) -> set[str]:
        sides = (word for step in self.steps if isinstance(step, While) for word in (step.left, step.right))
        texts = set().union(*self.wordings)
        return {*(word.text for word in sides), *map(_unquoted, texts)}


def parse(source: Source, report: Report) -> Script:
    """Report every fault, and give all that could be understood."""
    return Script(source, _Parser(source, report).steps(loop=None))


class _Parser:
    def __init__(self, source: Source, report: Report) -> None:
        self.report = report
        self.source = source
        self.matches = _PHRASE.finditer(source.text)
        self.phrases: dict[str, Command] = {}  # by their text, with its mark

    def steps(self, loop: Span | None) -> list[Step]:
        """steps: (command | loop)*"""
        steps: list[Step] = []
        nested = 0
        for match in self.matches:
            phrase = self._phrase(match)
            ending = phrase.terminator
            if ending == "{" and loop:
                if not nested:
                    first = phrase.words[0].span if phrase.texts else self._mark(match)
                    self.report.error("a loop cannot be inside another", first)
                nested += 1
                continue
            try:
                if ending == "{":
                    steps.append(self._loop(phrase, self._mark(match)))
                elif phrase.texts:
                    steps.append(phrase if phrase.name else _command(phrase))
                elif ending in TERMINATORS:
                    claim = f"there is no command before this '{ending}'"
                    raise SourceError(claim, self._mark(match), "remove it")
            except SourceError as error:
                self.report.recover(error)
            if ending == "}" and nested:
                nested -= 1
            elif ending == "}" and not loop:
                self.report.error("this '}' closes no loop", self._mark(match))
            elif ending == "}":
                return steps
        if loop:
            self.report.error("this loop is never closed", loop, "end it with '}'")
        return steps

    def _phrase(self, match: re.Match[str]) -> Command:
        """The words before a mark. They have a name only if they are plainly a command."""
        if first := self.phrases.get(match[0]):
            name, texts, ending, source, starts, _ = first
            return Command(name, texts, ending, source, starts, match.start())
        ending, (at, _) = match[1], match.span(1)
        if ending.startswith("/*"):
            self.report.error("this comment is never closed", Span(self.source, at, at + 2), "end it with */")
        words = [word for word in _TOKEN.finditer(match[0], 0, at - match.start()) if word[1]]
        texts, starts = tuple([word[1] for word in words]), tuple([word.start() for word in words])
        is_plain = texts and ending in TERMINATORS and texts[0] not in _LOOPS and '"' not in match[0]
        phrase = Command(texts[0] if is_plain else "", texts, ending, self.source, starts, match.start())
        return self.phrases.setdefault(match[0], phrase)

    def _mark(self, match: re.Match[str]) -> Span:
        return Span(self.source, *match.span(1))

    def _loop(self, head: Command, brace: Span) -> Repeat | While:
        """loop: ('repeat' number? | 'while' word comparison word) '{' command+ '}'"""
        errors, span = self.report.error_count, head.span if head.texts else brace
        body = [step for step in self.steps(loop=brace) if isinstance(step, Command)]
        if not body and errors == self.report.error_count:
            raise SourceError("this loop has no commands", span)
        match head.texts:
            case ["repeat"]:
                return Repeat(None, body, span)
            case ["repeat", times] if decimal(times, 18):
                return Repeat(int(times), body, span)
            case ["repeat", *_]:
                raise SourceError("'repeat' takes one whole number, 1 or more", span)
            case ["while", _, op, _] if op in COMPARISONS:
                _, left, _, right = _closed_words(head)
                return While(left, op, right, body, span)
            case ["while", *_]:
                hint = f"as in 'while out <> 75'; the comparisons are {' '.join(COMPARISONS)}"
                raise SourceError("'while' takes one comparison", span, hint)
        for text, before in zip(head.texts[1:], _closed_words(head), strict=False):
            if text in _LOOPS:
                raise missing_terminator(before.span or span)
        raise SourceError("only 'repeat' or 'while' can come before '{'", span)


def _command(phrase: Command) -> Command:
    """command: word+ (',' | ';' | '!')"""
    if phrase.texts[0] in _LOOPS:
        raise SourceError(f"'{phrase.texts[0]}' needs its commands between '{{' and '}}'", phrase.span)
    name = _closed_words(phrase)[0].text
    if phrase.terminator not in TERMINATORS:
        raise missing_terminator(phrase.span)
    return phrase._replace(name=name)


def _closed_words(phrase: Command) -> list[Word]:
    words = phrase.words
    for text, word in zip(phrase.texts, words, strict=True):
        if text[0] == '"' and (len(text) == 1 or text[-1] != '"'):
            raise SourceError("this string is not closed on its line", word.span, 'end it with "')
    return words


def _unquoted(text: str) -> str:
    return text.strip('"')


def missing_terminator(command: Span) -> SourceError:
    after = Span(command.source, command.end, command.end)
    return SourceError("this command is not ended", after, "put ',' or ';' after it")
