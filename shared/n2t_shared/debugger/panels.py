"""Lays out the state of a run to fit the terminal: source on the left, values on the right."""

from collections.abc import Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from n2t_shared.debugger.blocks import (
    TALL,
    Block,
    Values,
    one_line,
    screen_blocks,
    source_blocks,
    values_block,
)
from n2t_shared.debugger.session import Session
from n2t_shared.debugger.target import Pane
from n2t_shared.debugger.views import all_panes

WIDE = 150  # characters; from here on there is room for a third column
VALUES_SHARE, VALUES_WIDTH = 0.44, 56  # of the whole width, and at most
SCREEN_WIDTH = 128  # characters, at most
_IN_ASCII = str.maketrans("│─▶●…→·", "|->*~>-")

type Column = tuple[list[Block], int]  # and its width


class Encodable:
    """For a terminal that is not UTF-8: a character that it lacks must still take one cell."""

    def __init__(self, content: RenderableType) -> None:
        self.content = content

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segment in console.render(self.content, options):
            text = segment.text.translate(_IN_ASCII) if options.ascii_only else segment.text
            yield segment._replace(text=text.encode(options.encoding, "replace").decode(options.encoding))


class Panels:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.moment = 0
        self.values: Values = {}  # as they were last drawn
        self.earlier: Values = {}  # as they were before the last move

    def draw(self, width: int, height: int) -> RenderableType:
        *panes, output = self._panes()
        output_height = min(len(output.rows), max(3, height // 5)) + 1 if output.rows else 0
        height -= output_height + 1
        parts = [self._heading(width), _side_by_side(self._columns(panes, width, height), height)]
        if output.rows:
            header, *rows = output.rows
            last_rows = _narrowed([header, *rows[2 - output_height :]], width - len(" want "))
            block = values_block(output._replace(rows=last_rows), width, self.earlier)
            parts.append(_stacked([block], output_height))
        return Group(*parts)

    def _columns(self, panes: list[Pane], width: int, height: int) -> list[Column]:
        side = min(VALUES_WIDTH, int(width * VALUES_SHARE))
        shown = (pane for pane in panes if len(pane.rows) >= (2 if pane.name == "calls" else 1))
        values = [values_block(pane, side, self.earlier) for pane in shown]
        if values:
            values[0] = values[0]._replace(weight=3)
        screen_width = min(SCREEN_WIDTH, width // 3) if width >= WIDE else side
        screen = screen_blocks(self.session, screen_width) if width >= WIDE or height >= TALL else []
        if width >= WIDE and screen:
            columns = [(values[:2], side), (screen + values[2:], screen_width)]
        else:
            columns = [(values + screen, side)]
        rest = width - sum(room + 1 for _, room in columns)
        return [(source_blocks(self.session, rest, height), rest), *columns]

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
        heading = one_line(f" {'  ·  '.join(parts)}", "reverse")
        heading.truncate(width, pad=True)
        return heading


def _side_by_side(columns: list[Column], height: int) -> RenderableType:
    grid = Table.grid()
    cells: list[RenderableType] = []
    for blocks, width in columns:
        if cells:
            grid.add_column(width=1)
            cells.append(Text("\n".join("│" * height), "dim"))
        grid.add_column(width=width, no_wrap=True)
        cells.append(_stacked(blocks, height))
    grid.add_row(*cells)
    return grid


def _narrowed(rows: list[tuple[str, str]], width: int) -> list[tuple[str, str]]:
    """A script's rows without their padding if they are too wide, and then without their first columns."""
    table = [[cell.strip() for cell in text.split("|")[1:-1]] for _, text in rows]
    if all(len(text) <= width for _, text in rows) or len({len(cells) for cells in table}) > 1:
        return rows
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    first = next((at for at in range(len(widths)) if sum(widths[at:]) + len(widths) - at + 2 <= width), 0)
    return [
        (
            name,
            "|".join(
                ["…" if first else "", *map(str.rjust, cells[first:], widths[first:], strict=False), ""]
            ),
        )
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
        title = Text.assemble(("─ ", "dim"), one_line(block.title, "bold"))
        if block.can_be_cut and lines < block.wanted:
            title.append(f" +{block.wanted - lines}", "dim")
        drawn += [Rule(title, align="left", style="dim"), *block.lines(lines)]
    return Group(*drawn)
