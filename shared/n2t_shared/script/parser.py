"""Parses a .tst script into commands and loops."""

import os
import re
from collections.abc import Iterator, Sequence

from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.light_typing import NamedTuple
from n2t_shared.simulation.simulator import Word
from n2t_shared.source import Source, Span

# The Java tools also take a lone slash for the start of a comment.
_GAP = r"""\s+ | /[/\ \t][^\n]* | /\*.*?\*/"""
_WORD = r""" "[^"\n]*"? | <> | <= | >= | [<>=] | (?: [^\s,;!{}<>="/]+ | /(?![/*]) )+ """
_TOKEN = re.compile(f"{_GAP} | ({_WORD})", re.VERBOSE | re.DOTALL)
_PLAIN = r"""[^,;!{}"/]*+ (?![/"])"""  # most phrases have no comment and no string, and this is quicker
# All up to the next mark. A long script repeats most phrases, and each is split into words only once.
_PHRASE = re.compile(
    rf"({_PLAIN} | (?: {_GAP} | {_WORD} )*) ([,;!{{}}] | /\*.* | \Z)", re.VERBOSE | re.DOTALL
)
TERMINATORS = (",", ";", "!")
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")


class Command(NamedTuple):
    name: str
    texts: tuple[str, ...]  # of all its words, with their quotes
    terminator: str
    span: Span

    @property
    def words(self) -> list[Word]:
        return _words(self.span)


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
        texts = set().union(*{command.texts for command in self._commands})
        return {*(word.text for word in sides), *map(_unquoted, texts)}


def parse(source: Source, report: Report) -> Script:
    """Report every fault, and give all that could be understood."""
    return Script(source, _Parser(source, report).steps(loop=None))


class _Parser:
    def __init__(self, source: Source, report: Report) -> None:
        self.report = report
        self.source = source
        self.phrases = self._phrases()

    def _phrases(self) -> Iterator[tuple[tuple[str, ...], Span, str, int]]:
        """The words before each mark and their place, then the mark and its offset. The end is a mark, ''."""
        source = self.source
        known: dict[str, tuple[tuple[str, ...], int, int]] = {}
        for match in _PHRASE.finditer(source.text):
            phrase, ending = match.groups()
            texts, first, last = known.get(phrase) or known.setdefault(phrase, _split(phrase))
            start, at = match.span(1)
            if ending.startswith("/*"):
                self.report.error("this comment is never closed", Span(source, at, at + 2), "end it with */")
                ending = ""
            yield texts, Span(source, start + first, start + last), ending, at
            if not ending:
                return

    def steps(self, loop: Span | None) -> list[Step]:
        """steps: (command | loop)*"""
        steps: list[Step] = []
        nested = 0
        for texts, span, ending, at in self.phrases:
            if ending == "{" and loop:
                if not nested:
                    first = span._replace(end=span.start + len(texts[0])) if texts else self._mark(at)
                    self.report.error("a loop cannot be inside another", first)
                nested += 1
                continue
            try:
                if ending == "{":
                    steps.append(self._loop(texts, span if texts else self._mark(at), self._mark(at)))
                elif texts:
                    steps.append(_command(texts, ending, span))
                elif ending in TERMINATORS:
                    claim = f"there is no command before this '{ending}'"
                    raise SourceError(claim, self._mark(at), "remove it")
            except SourceError as error:
                self.report.recover(error)
            if ending == "}" and nested:
                nested -= 1
            elif ending == "}" and not loop:
                self.report.error("this '}' closes no loop", self._mark(at))
            elif ending == "}":
                return steps
        if loop:
            self.report.error("this loop is never closed", loop, "end it with '}'")
        return steps

    def _mark(self, at: int) -> Span:
        return Span(self.source, at, at + 1)

    def _loop(self, texts: tuple[str, ...], span: Span, brace: Span) -> Repeat | While:
        """loop: ('repeat' number? | 'while' word comparison word) '{' command+ '}'"""
        errors = self.report.error_count
        body = [step for step in self.steps(loop=brace) if isinstance(step, Command)]
        if not body and errors == self.report.error_count:
            raise SourceError("this loop has no commands", span)
        match texts:
            case ["repeat"]:
                return Repeat(None, body, span)
            case ["repeat", times] if re.fullmatch("[0-9]{1,18}", times) and int(times):
                return Repeat(int(times), body, span)
            case ["repeat", *_]:
                raise SourceError("'repeat' takes one whole number, 1 or more", span)
            case ["while", _, op, _] if op in COMPARISONS:
                _, left, _, right = _words(span)
                return While(left, op, right, body, span)
            case ["while", *_]:
                hint = f"as in 'while out <> 75'; the comparisons are {' '.join(COMPARISONS)}"
                raise SourceError("'while' takes one comparison", span, hint)
        for text, before in zip(texts[1:], _words(span), strict=False):
            if text in ("repeat", "while"):
                raise missing_terminator(before.span or span)
        raise SourceError("only 'repeat' or 'while' can come before '{'", span)


def _command(texts: tuple[str, ...], terminator: str, span: Span) -> Command:
    """command: word+ (',' | ';' | '!')"""
    if texts[0] in ("repeat", "while"):
        raise SourceError(f"'{texts[0]}' needs its commands between '{{' and '}}'", span)
    has_string = '"' in "".join(texts)  # then `_words` checks that it is closed
    name = _words(span)[0].text if has_string else texts[0]
    if terminator not in TERMINATORS:
        raise missing_terminator(span)
    return Command(name, texts, terminator, span)


def _split(phrase: str) -> tuple[tuple[str, ...], int, int]:
    """Its words, where the first starts, and where the last ends."""
    found = [match for match in _TOKEN.finditer(phrase) if match[1]]
    return (tuple(match[1] for match in found), found[0].start(), found[-1].end()) if found else ((), 0, 0)


def _words(span: Span) -> list[Word]:
    source, start, end = span
    found = _TOKEN.finditer(source.text, start, end)
    return [_word(match[1], Span(source, *match.span())) for match in found if match[1]]


def _word(text: str, span: Span) -> Word:
    if text[0] == '"' and (len(text) == 1 or text[-1] != '"'):
        raise SourceError("this string is not closed on its line", span, 'end it with "')
    return Word(_unquoted(text), span)


def _unquoted(text: str) -> str:
    return text.strip('"')


def missing_terminator(command: Span) -> SourceError:
    after = Span(command.source, command.end, command.end)
    return SourceError("this command is not ended", after, "put ',' or ';' after it")
