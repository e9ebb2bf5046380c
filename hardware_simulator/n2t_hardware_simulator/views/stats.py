"""--stats: what a chip is made of, and how deep it is."""

from collections import Counter
from collections.abc import Iterator

from n2t_hardware_simulator.hdl.chip import Chip
from n2t_hardware_simulator.views.longest_path import longest_path
from n2t_hardware_simulator.views.table import grid
from n2t_shared.diagnostics import counted

MOST_PARTS_SHOWN = 40  # of the longest path
_ELEMENTS = ("Nand", "DFF")


def statistics(chip: Chip) -> Iterator[str]:
    builtins: dict[Chip, Counter[str]] = {}  # those at any depth
    for member in chip.family():
        builtins[member] = Counter([member.name] * member.is_builtin)
        for part, count in Counter(part.chip for part in member.parts).items():
            builtins[member].update(_times(builtins[part], count))
    rows = [["part", "count", *_ELEMENTS, "other built-in chips"]]
    for part, count in Counter(part.chip for part in chip.parts).items():
        rows.append(_row(part.name + " (built-in)" * part.is_builtin, count, _times(builtins[part], count)))
    rows.append(_row(f"all of {chip.name}", len(chip.parts), builtins[chip]))
    whole = builtins[chip].keys() <= set(_ELEMENTS)
    yield from grid([row[:-1] for row in rows], "<>") if whole else grid(rows, "<>>><")
    if not whole:
        yield "The Nands inside a built-in chip are not counted. --parts DIR finds your own chips elsewhere."
    if path := longest_path(chip):
        length = (
            counted(path.length, "Nand")
            if whole
            else f"{counted(path.length, 'gate')} (each built-in is one)"
        )
        yield f"Longest path: {length}, from {path.start} to {path.end}"
        for passed, depth in path.parts[:MOST_PARTS_SHOWN]:
            yield f"  {depth:5}  after {passed.chip.name}, line {passed.span.line}"
        if len(path.parts) > MOST_PARTS_SHOWN:
            yield f"  and {counted(len(path.parts) - MOST_PARTS_SHOWN, 'more part')}"


def _times(counts: Counter[str], factor: int) -> Counter[str]:
    return Counter({name: count * factor for name, count in counts.items()})


def _row(title: str, count: int, builtins: Counter[str]) -> list[str]:
    others = ", ".join(f"{number:,} {name}" for name, number in builtins.items() if name not in _ELEMENTS)
    return [title, f"{count:,}", *(f"{builtins[name]:,}" for name in _ELEMENTS), others]
