"""Assembly before it is final: a call is still one line."""

from typing import NamedTuple

from n2t_shared.source import Span

CALL = "call "  # and a label: it goes there with the return address in D
CALL_WORDS = 4


class Line(NamedTuple):
    text: str  # an instruction, a (label) or a call
    span: Span | None = None
    heat: float = 0.0


type Sections = dict[str, list[Line]]  # in the order of ROM; none runs on into the next


def words(text: str) -> int:
    return 0 if text[0] == "(" else CALL_WORDS if text.startswith(CALL) else 1


def dest_of(text: str) -> str:
    return text.rpartition("=")[0]


def comp_of(text: str) -> str:
    """Of an instruction that sets something."""
    return text.partition("=")[2]


def total_words(sections: Sections) -> int:
    return sum(words(line.text) for lines in sections.values() for line in lines)


def needs_d(texts: list[str]) -> list[bool]:
    """Whether D may be read, from each line on, before it is set."""
    needs, found = True, []
    for text in reversed(texts):
        if text.startswith(CALL):
            needs = False
        elif ";" in text:
            needs = True
        elif "=" in text:
            needs = "D" in comp_of(text) or (needs and "D" not in dest_of(text))
        found.append(needs)
    return found[::-1]
