"""Saves ROM in cold code by keeping one copy of instructions that occur many times.

A shared sequence that ends in a jump is simply jumped to. Any other is called, and comes back through R14;
if it ends in a call, the callee comes back for it. A call needs D, so a value there waits in R13.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import accumulate
from typing import NamedTuple

from n2t_vm_translator.optimiser.backend.code import CALL, Line, Sections, needs_d, words

LONGEST = 24  # steps in a sequence
JUMP = "0;JMP"

type Text = tuple[str, ...]


class _Step(NamedTuple):
    """A label, a call, or instructions that do not depend on what A holds before them."""

    section: str
    lines: list[Line]
    text: Text
    may_move: bool

    @property
    def leaves(self) -> bool:
        return self.text[-1] == JUMP or self.text[-1].startswith(CALL)


class _Sequence(NamedTuple):
    length: int
    starts: list[int]


def outlined(sections: Sections, hottest: float) -> Sections:
    """Only lines that are expected to run fewer times than `hottest` are touched."""
    steps = _steps(sections, hottest)
    replaced: dict[int, list[Line]] = {}
    shared: list[Line] = []
    chooser = _Chooser(steps)
    for number, (length, starts) in enumerate(chooser.best_first()):
        site, routine = chooser.sharing(_Sequence(length, starts), f"$shared.{number}")
        shared += map(Line, routine)
        for start in starts:
            replaced |= {index: [] for index in range(start, start + length)}
            replaced[start] = [steps[start].lines[0]._replace(text=text) for text in site]
    result: Sections = {name: [] for name in sections}
    for index, step in enumerate(steps):
        result[step.section] += replaced.get(index, step.lines)
    return {**result, "shared sequences": shared}


def _steps(sections: Sections, hottest: float) -> list[_Step]:
    steps = []
    for section, lines in sections.items():
        runs: list[list[Line]] = []
        for line in lines:
            if not runs or line.text[0] == "@" or words(line.text) != 1 or words(runs[-1][0].text) != 1:
                runs.append([])
            runs[-1].append(line)
        for run in runs:
            text = tuple(line.text for line in run)
            is_fixed = text[0][0] == "(" or any(";" in each and each != JUMP for each in text)
            steps.append(_Step(section, run, text, not is_fixed and run[0].heat < hottest))
    return steps


class _Chooser:
    def __init__(self, steps: list[_Step]) -> None:
        self.steps = steps
        by_line = needs_d([text for step in steps for text in step.text])
        ends = accumulate(len(step.text) for step in steps)
        self.needs_d = [by_line[end - len(step.text)] for step, end in zip(steps, ends, strict=True)]
        self.taken = bytearray(len(steps))

    def best_first(self) -> Iterator[_Sequence]:
        offers = [(-self._offer(sequence)[0], sequence) for sequence in self._repeated()]
        heapify(offers)
        while offers and offers[0][0] < 0:
            saving, sequence = self._offer(heappop(offers)[1])
            if offers and -saving > offers[0][0]:  # some of its places have been taken since
                heappush(offers, (-saving, sequence))
            elif saving > 0:
                for start in sequence.starts:
                    self.taken[start : start + sequence.length] = b"\1" * sequence.length
                yield sequence

    def _repeated(self) -> Iterator[_Sequence]:
        growing = [_Sequence(0, list(range(len(self.steps))))]
        for length, starts in growing:  # the list grows
            longer: defaultdict[Text, list[int]] = defaultdict(list)
            for start in starts:
                if start + length < len(self.steps) and self.steps[start + length].may_move:
                    longer[self.steps[start + length].text].append(start)
            for alike in (alike for alike in longer.values() if len(alike) > 1):
                yield _Sequence(length + 1, alike)
                if length + 1 < LONGEST and not self.steps[alike[0] + length].leaves:
                    growing.append(_Sequence(length + 1, alike))

    def _offer(self, sequence: _Sequence) -> tuple[int, _Sequence]:
        """The words that sharing a sequence would save now, and the places where it still can be shared."""
        length = sequence.length
        starts: list[int] = []
        for start in sequence.starts:
            if not (starts and start < starts[-1] + length) and not any(self.taken[start : start + length]):
                starts.append(start)
        sequence = _Sequence(length, starts)
        if len(starts) < 2:
            return 0, sequence
        site, routine = (sum(map(words, code)) for code in self.sharing(sequence, "any"))
        return len(starts) * (sum(map(words, self._code(sequence))) - site) - routine, sequence

    def _code(self, sequence: _Sequence) -> list[str]:
        first = sequence.starts[0]
        return [text for step in self.steps[first : first + sequence.length] for text in step.text]

    def sharing(self, sequence: _Sequence, label: str) -> tuple[list[str], list[str]]:
        """What stands in each place where the sequence stood, and its one copy."""
        site, code = [CALL + label], self._code(sequence)
        if code[-1] == JUMP:
            return [f"@{label}", JUMP], [f"({label})", *code]
        if any(self.needs_d[start] for start in sequence.starts):
            site, code = ["@R13", "M=D", *site], ["@R13", "D=M", *code]
        if code[-1].startswith(CALL):
            code = [*code[:-1], "@R14", "D=M", "@" + code[-1].removeprefix(CALL)]
        else:
            code = [*code, "@R14", "A=M"]
        return site, [f"({label})", "@R14", "M=D", *code, JUMP]
