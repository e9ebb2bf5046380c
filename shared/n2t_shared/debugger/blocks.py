"""What each of the terminal's panels holds: source, values or the screen."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from n2t_shared.debugger.devices import draw_screen
from n2t_shared.debugger.session import SCRIPT, Session
from n2t_shared.debugger.target import Pane
from n2t_shared.diagnostics import InputError
from n2t_shared.display import printable
from n2t_shared.simulation.braille import SCREEN_STYLE, can_draw_screen
from n2t_shared.source import Span

TALL = 30  # lines; from here on there is room for more panels
LONGEST_LINE = 1000  # characters; no terminal shows more
CHANGED, HERE = "bold yellow", "bold green"

type Values = dict[tuple[str, str], str]  # by panel's title and name


class Block(NamedTuple):
    title: str
    wanted: int  # lines
    lines: Callable[[int], list[Text]]  # at most so many
    weight: int = 1  # its share of the room
    can_be_cut: bool = True  # so the title should tell when it is


def one_line(text: str, style: str = "") -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")


def source_blocks(session: Session, width: int, height: int) -> list[Block]:
    """The code in view, the language below it if there is room, and the script."""
    script = session.script
    levels = session.target.levels
    lower = levels[levels.index(session.code_level) :][: 2 if height >= TALL else 1]
    blocks: list[Block] = []
    for level in lower:
        frames = session.target.frames(level)
        place = frames[session.frame].place if session.frame < len(frames) else None
        if place and not any(block.title == os.path.basename(place.source.path) for block in blocks):
            blocks.append(_source(session, place, 1 if blocks else 3, width))
    if script:
        source, command = script.script.source, script.command
        end = Span(source, len(source.text), len(source.text))
        block = _source(session, command.span if command else end, 4 if session.level == SCRIPT else 1, width)
        block = block._replace(title=block.title + (f": {script.echo}" if script.echo else ""))
        blocks.insert(0 if session.level == SCRIPT else len(blocks), block)
    return blocks or [Block("No source", 1, lambda _: [one_line("There is no code here.", "dim")])]


def _source(session: Session, place: Span, weight: int, width: int) -> Block:
    count, lines = len(place.source.line_starts) - 1, partial(_excerpt, session, place, width)
    return Block(os.path.basename(place.source.path), count, lines, weight, can_be_cut=False)


def _excerpt(session: Session, place: Span, width: int, height: int) -> list[Text]:
    """A chip is shown from its start, and has no present line."""
    source, count = place.source, len(place.source.line_starts) - 1
    is_chip = not session.target.has_calls and place == session.frames()[0].place
    first = max(1, min(place.line - (0 if is_chip else (height - 1) // 2), count - height + 1))
    texts = {n: source.line_text(n).expandtabs(4) for n in range(first, min(count + 1, first + height))}
    indent = min((len(text) - len(text.lstrip()) for text in texts.values() if text.strip()), default=0)
    places = (point.place for point in session.points.values())
    marked = {other.line for other in places if other and other.source is source}
    digits = len(str(first + height))
    lines = []
    for number, text in texts.items():
        code = one_line(text[indent:][:LONGEST_LINE])
        code.highlight_regex(r"//.*|/\*.*|^\s*\*.*", "dim")
        if is_here := number == place.line and not is_chip:
            code = _highlighted(place, indent, width - digits - 2)
        gutter = ("●" if number in marked else " ", "red"), (f"{number:{digits}}", "dim")
        lines.append(Text.assemble(*gutter, ("▶" if is_here else " ", HERE), code, no_wrap=True))
    return lines


def _highlighted(place: Span, indent: int, width: int) -> Text:
    """A place's line, moved left if the place would be out of sight."""
    line, start = place.source.line_text(place.line), place.column - 1
    end = start + place.end - place.start
    before = line[:start].expandtabs(4)[indent:]
    if before.strip() and len(before) + end - start >= width:
        before = "…" + before[-width // 4 :]
    parts = (before, ""), (line[start:end], HERE), (line[end:], "")
    return Text.assemble(*(one_line(text[:LONGEST_LINE].expandtabs(4), style) for text, style in parts))


def values_block(pane: Pane, width: int, earlier: Values) -> Block:
    """What differs from the earlier values stands out."""
    name_width = min(width // 2, max(cell_len(name) for name, _ in pane.rows))
    cell_width = name_width + 3 + max(cell_len(value) for _, value in pane.rows)
    across = max(1, (width + 1) // cell_width) if pane.is_grid else 1
    cells = []
    for name, value in pane.rows:
        has_changed = pane.name != "calls" and earlier.get((pane.title, name), value) != value
        cell = one_line(name, "cyan")
        cell.pad_right(name_width - cell_len(name) + bool(name_width))
        cell = Text.assemble(" ", cell, one_line(value, CHANGED if has_changed else ""), no_wrap=True)
        cell.truncate(cell_width if across > 1 else width, overflow="ellipsis", pad=across > 1)
        cells.append(cell)
    lines = [Text(no_wrap=True).join(cells[at : at + across]) for at in range(0, len(cells), across)]
    for line in lines:
        line.rstrip()
    return Block(pane.title, len(lines), lambda height: lines[:height], 2 if pane.is_grid else 1)


def screen_blocks(session: Session, width: int) -> list[Block]:
    """None if there is no screen, it is blank, or the terminal cannot draw it."""
    try:
        screen = session.target.simulator.screen()
    except InputError:
        return []
    if not any(screen) or not can_draw_screen():
        return []

    def lines(height: int) -> list[Text]:
        drawing = draw_screen(screen, width, height)
        return [Text.assemble((line, SCREEN_STYLE)) for line in drawing.split("\n")]

    return [Block("Screen", -(-width // 4), lines, weight=3, can_be_cut=False)]
