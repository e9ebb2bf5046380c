"""Looks ahead for the moment at which a program polls the keyboard: a person presses a key no sooner.

A program may first wait for the last key's release, and that wait would throw a new key away. With no key
down, it makes such a read once. A read that waits for a key, it makes again and again.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from n2t_shared.simulation.simulator import Status

MOST_READS = 32
POLLING_READS = 4  # so many from one place are taken for a loop
LONGEST_PATH = 400  # cycles: enough to return from the functions that every read goes through


class Lookahead(ABC):
    """The run as it would go on with no key down. Nothing observes it, and closing it undoes it."""

    @property
    @abstractmethod
    def time(self) -> int: ...

    @property
    @abstractmethod
    def pc(self) -> int: ...

    @abstractmethod
    def advance(self, cycles: int, stop_at_key_read: bool) -> Status:
        """As a simulator does, but a fault is a halt."""

    @abstractmethod
    def close(self) -> None: ...


class Read(NamedTuple):
    time: int
    path: list[int]  # its pc, and those that follow


def cycles_until_polling(run: Lookahead, most: int) -> int:
    """0 if the next read is one of a loop's, and also if no loop comes: a single read gets its key."""
    now = run.time
    places: list[list[Read]] = []  # the reads made at each
    for read in islice(_reads(run, now + most), MOST_READS):
        if not (place := next((each for each in places if _is_same_place(each[0], read)), [])):
            places.append(place)
        place.append(read)
        if len(place) == POLLING_READS:
            break
    loop = max(places, key=len, default=[])  # of equals, the earliest
    if len(loop) > 2 and loop[0].path != loop[1].path == loop[2].path:
        return loop[1].time - now  # one loop may do both, and note the release in its first pass
    return loop[0].time - now if loop and loop is not places[0] else 0


def _is_same_place(first: Read, second: Read) -> bool:
    """Paths that part at a branch differ in their data. Those that part at a return have other callers."""
    previous = None
    for pcs in zip(first.path, second.path, strict=False):
        if pcs[0] != pcs[1]:
            return previous is not None and previous + 1 in pcs
        previous = pcs[0]
    return True


def _reads(run: Lookahead, end: int) -> Iterator[Read]:
    while run.time < end and run.advance(end - run.time, stop_at_key_read=True) == "key read":
        read = Read(run.time, [run.pc])
        status = run.advance(1, stop_at_key_read=False)
        while status == "running" and len(read.path) < LONGEST_PATH:
            read.path.append(run.pc)
            status = run.advance(1, stop_at_key_read=True)
        yield read
