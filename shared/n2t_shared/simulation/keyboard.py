"""The Hack key codes, and keys that are pressed on a schedule."""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from n2t_shared.command_line import ArgumentTypeError
from n2t_shared.diagnostics import did_you_mean
from n2t_shared.hack import LARGEST_CONSTANT
from n2t_shared.simulation.simulator import Simulator, Status

_SPECIAL_KEYS = "newline backspace left up right down home end pageup pagedown insert delete esc"
KEY_CODES = {
    **{name: code for code, name in enumerate(_SPECIAL_KEYS.split(), 128)},
    **{f"f{number}": 140 + number for number in range(1, 13)},
    "none": 0,
    "space": ord(" "),
    "comma": ord(","),
}
KEY_CODES |= {"enter": KEY_CODES["newline"], "return": KEY_CODES["newline"], "escape": KEY_CODES["esc"]}
HOLDS_PER_SECOND = 10  # a key is held for 100 ms of the nominal clock, unless the schedule says otherwise
LOOKAHEAD_SECONDS = 60  # of the nominal clock

_TIME = r"([0-9]{1,15}(?:\.[0-9]{1,9})?)(ms|s|)"
_STROKE = rf"(.+?)(?:@{_TIME})?(?::{_TIME})?"


class Stroke(NamedTuple):
    key: int
    start: int | None  # the cycle at which it goes down; None: in its turn
    hold: int  # cycles from its start; with no start, from its first read
    is_postponed: bool = False  # its turn came before the program polled


def parse_keys(text: str, rate: int) -> list[Stroke]:
    """KEY[@START][:HOLD],... A time is in cycles, or in s or ms of the nominal clock."""

    def cycles(number: str, unit: str) -> int:
        return round(float(number) * {"": 1, "s": rate, "ms": rate / 1000}[unit])

    strokes = []
    for item in text.split(","):
        match = re.fullmatch(_STROKE, item.strip() or item, re.DOTALL)
        if not match:
            raise ArgumentTypeError("a key is missing between commas; the comma key is called comma")
        start = cycles(match[2], match[3]) if match[2] else None
        hold = cycles(match[4], match[5]) if match[4] else rate // HOLDS_PER_SECOND
        strokes.append(Stroke(_key_code(match[1]), start, hold))
    return strokes


def _key_code(name: str) -> int:
    if len(name) == 1 and " " <= name <= "~":
        return ord(name)
    if re.fullmatch("[0-9]{2,5}", name) and int(name) <= LARGEST_CONSTANT:
        return int(name)
    if name.lower() not in KEY_CODES:
        hint = (
            did_you_mean(name, KEY_CODES) or f"give one character, a code, or one of: {', '.join(KEY_CODES)}"
        )
        raise ArgumentTypeError(f"{name!r} is not a key; {hint}")
    return KEY_CODES[name.lower()]


class Typist:
    """Runs a program while it presses keys, each for long enough that the program sees it come and go."""

    def __init__(self, simulator: Simulator, strokes: Iterable[Stroke]) -> None:
        self.simulator = simulator
        self.waiting: deque[Stroke] = deque()
        for stroke in strokes:
            if stroke.start is None:
                self.waiting += [stroke, Stroke(0, None, simulator.nominal_rate // HOLDS_PER_SECOND)]
            else:
                self.waiting += [stroke, Stroke(0, stroke.start + stroke.hold, 0)]
        self.key = 0  # the one that it holds down
        self.unread: Stroke | None = None  # it is down, and its time has not begun
        self.until = 0  # the cycle at which the present key's time is up

    def advance(self, cycles: int, stop_when_idle: bool) -> Status:
        simulator = self.simulator
        end = simulator.time + cycles
        while True:
            due = self._press_next()
            if due is None and not self.unread:
                return simulator.advance(end - simulator.time, stop_when_idle=stop_when_idle)
            # Only a halt ends the run here: a program that waits has a key coming.
            limit = end if due is None else min(end, due)
            status = simulator.advance(
                limit - simulator.time, stop_at_key_read=bool(self.unread), stop_when_idle=True
            )
            if status == "key read" and self.unread:
                self._begin_hold(self.unread)
            elif status == "halted" and stop_when_idle:
                return status
            elif simulator.time < limit:
                simulator.advance(limit - simulator.time)
            if simulator.time >= end:
                return status if status == "halted" else "running"

    def _begin_hold(self, stroke: Stroke) -> None:
        """The program is about to read the key. If it does not poll yet, the key is kept until it does."""
        wait = self._cycles_until_polling() if stroke.key and not stroke.is_postponed else 0
        if wait:
            self._press(0)
            self.waiting.appendleft(stroke._replace(is_postponed=True))
        self.until, self.unread = self.simulator.time + (wait or stroke.hold), None

    def _cycles_until_polling(self) -> int:
        from n2t_shared.simulation.polling import cycles_until_polling

        if not (run := self.simulator.look_ahead()):
            return 0
        with closing(run):
            return cycles_until_polling(run, LOOKAHEAD_SECONDS * self.simulator.nominal_rate)

    def _press_next(self) -> int | None:
        """Press what is due. Gives the cycle of the next change, if that is known."""
        time = self.simulator.time
        while not self.unread:
            stroke = self.waiting[0] if self.waiting else None
            due = self.until if stroke is None or stroke.start is None else stroke.start
            if time < due:
                return due
            if stroke is None:
                break
            self._press(self.waiting.popleft().key)
            if stroke.start is None:
                self.unread = stroke
        return None

    def _press(self, key: int) -> None:
        self.key = key
        self.simulator.press(key)
