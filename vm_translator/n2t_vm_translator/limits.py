"""Tells by how much a program is too big for the Hack computer, and what in it is largest."""

from collections import Counter

from n2t_shared.diagnostics import SourceError, counted
from n2t_shared.hack import ROM_SIZE, STACK, STATIC
from n2t_shared.vm.commands import class_of

STATIC_ROOM = STACK - STATIC
SHOWN = 5


def check_rom(sizes: Counter[str], hint: str | None) -> None:
    if (total := sizes.total()) <= ROM_SIZE:
        return
    classes: Counter[str] = Counter()
    for name, words in sizes.items():
        classes[class_of(name)] += words
    raise SourceError(
        f"the program needs {total:,} words of ROM, {total - ROM_SIZE:,} more than its {ROM_SIZE:,}",
        hint=hint,
        notes=[f"largest classes: {_largest(classes)}", f"largest functions: {_largest(sizes)}"],
    )


def check_statics(counts: Counter[str], hint: str) -> None:
    if (total := counts.total()) > STATIC_ROOM:
        raise SourceError(
            f"the program has {counted(total, 'static variable')}, {total - STATIC_ROOM:,} more than "
            f"the {STATIC_ROOM} that fit in RAM[{STATIC}..{STACK - 1}]",
            hint=hint,
            notes=[f"most are in: {_largest(counts)}"],
        )


def _largest(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(SHOWN))
