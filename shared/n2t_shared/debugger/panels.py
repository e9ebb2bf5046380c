"""Draws the state of a run to fit the terminal: source on the left, values on the right."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from n2t_shared.debugger.session import SCRIPT, Session
from n2t_shared.debugger.target import Pane
from n2t_shared.debugger.views import all_panes
from n2t_shared.diagnostics import InputError
from n2t_shared.display import printable
from n2t_shared.source import Span

WIDE, TALL = 150, 30  # from here on there is room for a third column, and for more panels
VALUES_SHARE, VALUES_WIDTH = 0.44, 56  # of the whole width, and at most
LONGEST_LINE = 1000  # characters; no terminal shows more
CHANGED, HERE = "bold yellow", "bold green"


class Block(NamedTuple):
    title: str
    wanted: int  # lines
    lines: Callable[[int], list[Text]]  # at most so many
    weight: int = 1
    can_be_cut: bool = True  # so the title should tell when it is


class Panels:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.moment = 0
        self.values: dict[tuple[str, str], str] = {}  # as they were last drawn
        self.earlier: dict[tuple[str, str], str] = {}  # as they were before the last move

    def draw(self, width: int, height: int) -> RenderableType:
        *panes, output = self._panes()
        panes = [pane for pane in panes if pane.rows and (pane.name != "calls" or len(pane.rows) > 1)]
        below = min(len(output.rows), max(3, height // 5)) + 1 if output.rows else 0
        height -= below + 1
        side = min(VALUES_WIDTH, int(width * VALUES_SHARE))
        screen_width = min(128, width // 3) if width >= WIDE else side
        screen = self._screen(screen_width) if width >= WIDE or height >= TALL else []
        values = [self._values(pane, side) for pane in panes]
        values[:1] = [block._replace(weight=3) for block in values[:1]]
        columns = [(values + screen, side)]
        if width >= WIDE and screen:
            columns = [(values[:2], side), (screen + values[2:], screen_width)]
        rest = width - sum(room + 1 for _, room in columns)
        columns.insert(0, (self._sources(rest, height), rest))
        grid = Table.grid()
        cells: list[Group] = []
        for blocks, room in columns:
            if cells:
                grid.add_column(width=1)
                cells.append(Group(Text("\n".join("│" * height), "dim")))
            grid.add_column(width=room, no_wrap=True)
            cells.append(_stacked(blocks, height))
        grid.add_row(*cells)
        rows = _narrowed([*output.rows[:1], *output.rows[1:][2 - below :]], width - len(" want "))
        last = [_stacked([self._values(output._replace(rows=rows), width)], below)] if below else []
        return Group(self._heading(width), grid, *last)

    def _panes(self) -> list[Pane]:
        panes, moment = all_panes(self.session), self.session.timeline.moment
        if moment != self.moment:
            self.moment, self.earlier = moment, self.values
        self.values = {(pane.title, name): value for pane in panes for name, value in pane.rows if name}
        return panes

    def _heading(self, width: int) -> Text:
        session = self.session
        parts = [session.frames()[session.frame].name, session.clock, f"level {session.level}"]
        if session.timeline.moment < session.timeline.latest:
            parts.append("in the past")
        heading = _line(f" {'  ·  '.join(parts)}", "reverse")
        heading.truncate(width, pad=True)
        return heading

    def _sources(self, width: int, height: int) -> list[Block]:
        session, script = self.session, self.session.script
        levels = session.target.levels
        lower = levels[levels.index(session.code_level) :][: 2 if height >= TALL else 1]
        blocks: list[Block] = []
        for level in lower:
            frames = session.target.frames(level)
            place = frames[session.frame].place if session.frame < len(frames) else None
            if place and not any(block.title == os.path.basename(place.source.path) for block in blocks):
                blocks.append(self._source(place, 1 if blocks else 3, width))
        if script:
            source, command = script.script.source, script.command
            end = Span(source, len(source.text), len(source.text))
            block = self._source(command.span if command else end, 4 if session.level == SCRIPT else 1, width)
            block = block._replace(title=block.title + (f": {script.echo}" if script.echo else ""))
            blocks.insert(0 if session.level == SCRIPT else len(blocks), block)
        return blocks or [Block("No source", 1, lambda _: [_line("There is no code here.", "dim")])]

    def _source(self, place: Span, weight: int, width: int) -> Block:
        count, lines = len(place.source.line_starts) - 1, partial(self._excerpt, place, width)
        return Block(os.path.basename(place.source.path), count, lines, weight, False)

    def _excerpt(self, place: Span, width: int, height: int) -> list[Text]:
        """A chip is shown from its start, and has no present line."""
        source, count = place.source, len(place.source.line_starts) - 1
        is_chip = not self.session.target.has_calls and place == self.session.frames()[0].place
        first = max(1, min(place.line - (0 if is_chip else (height - 1) // 2), count - height + 1))
        texts = {n: source.line_text(n).expandtabs(4) for n in range(first, min(count + 1, first + height))}
        indent = min((len(text) - len(text.lstrip()) for text in texts.values() if text.strip()), default=0)
        places = (point.place for point in self.session.points.values())
        marked = {other.line for other in places if other and other.source is source}
        digits = len(str(first + height))
        lines = []
        for number, text in texts.items():
            code = _line(text[indent:][:LONGEST_LINE])
            code.highlight_regex(r"//.*|/\*.*|^\s*\*.*", "dim")
            if is_here := number == place.line and not is_chip:
                code = _highlighted(place, indent, width - digits - 2)
            gutter = ("●" if number in marked else " ", "red"), (f"{number:{digits}}", "dim")
            lines.append(Text.assemble(*gutter, ("▶" if is_here else " ", HERE), code, no_wrap=True))
        return lines

    def _values(self, pane: Pane, width: int) -> Block:
        name_width = min(width // 2, max(cell_len(name) for name, _ in pane.rows))
        cell_width = name_width + 3 + max(cell_len(value) for _, value in pane.rows)
        across = max(1, (width + 1) // cell_width) if pane.is_grid else 1
        cells = []
        for name, value in pane.rows:
            has_changed = pane.name != "calls" and self.earlier.get((pane.title, name), value) != value
            cell = _line(name, "cyan")
            cell.pad_right(name_width - cell_len(name) + bool(name_width))
            cell = Text.assemble(" ", cell, _line(value, CHANGED if has_changed else ""), no_wrap=True)
            cell.truncate(cell_width if across > 1 else width, overflow="ellipsis", pad=across > 1)
            cells.append(cell)
        lines = [Text(no_wrap=True).join(cells[at : at + across]) for at in range(0, len(cells), across)]
        for line in lines:
            line.rstrip()
        return Block(pane.title, len(lines), lambda height: lines[:height], 2 if pane.is_grid else 1)

    def _screen(self, width: int) -> list[Block]:
        with suppress(InputError):
            if (screen := self.session.target.simulator.screen()).strip(b"\0"):
                from n2t_shared.simulation.terminal import braille

                def lines(height: int) -> list[Text]:
                    drawing = braille(screen, width, height).split("\n")
                    return [Text.assemble((line, "black on bright_white")) for line in drawing]

                return [Block("Screen", -(-width // 4), lines, 3, False)]
        return []


def _line(text: str, style: str = "") -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")


def _highlighted(place: Span, indent: int, width: int) -> Text:
    """A place's line, moved left if the place would be out of sight."""
    line, start = place.source.line_text(place.line), place.column - 1
    end = start + place.end - place.start
    before = line[:start].expandtabs(4)[indent:]
    if before.strip() and len(before) + end - start >= width:
        before = "…" + before[-width // 4 :]
    parts = (before, ""), (line[start:end], HERE), (line[end:], "")
    return Text.assemble(*(_line(text[:LONGEST_LINE].expandtabs(4), style) for text, style in parts))


def _narrowed(rows: list[tuple[str, str]], width: int) -> list[tuple[str, str]]:
    """A script's rows without their padding if they are too wide, and then without their first columns."""
    table = [[cell.strip() for cell in text.split("|")[1:-1]] for _, text in rows]
    if all(len(text) <= width for _, text in rows) or len({len(cells) for cells in table}) > 1:
        return rows
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    first = next((at for at in range(len(widths)) if sum(widths[at:]) + len(widths) - at + 2 <= width), 0)
    return [
        (name, "|".join(["…" * bool(first), *map(str.rjust, cells[first:], widths[first:]), ""]))
        for (name, _), cells in zip(rows, table, strict=True)
    ]


def _stacked(blocks: Sequence[Block], height: int) -> Group:
    """Each block gets a title and a line, then they share what is left. The last may get no room."""
    blocks = blocks[: height // 2]
    heights = [1] * len(blocks)
    for _ in range(height - 2 * len(blocks)):
        hungry = [index for index, block in enumerate(blocks) if heights[index] < block.wanted]
        if hungry:
            heights[min(hungry, key=lambda index: heights[index] / blocks[index].weight)] += 1
    drawn: list[RenderableType] = []
    for block, lines in zip(blocks, heights, strict=True):
        title = Text.assemble(("─ ", "dim"), _line(block.title, "bold"))
        if block.can_be_cut and lines < block.wanted:
            title.append(f" +{block.wanted - lines}", "dim")
        drawn += [Rule(title, align="left", style="dim"), *block.lines(lines)]
    return Group(*drawn)
