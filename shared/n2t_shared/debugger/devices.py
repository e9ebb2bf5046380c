"""The screen and the keyboard, as the debugger and JackShell offer them at a prompt."""

from collections.abc import Iterable

from n2t_shared.command_line import ArgumentTypeError
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import has_extension
from n2t_shared.simulation.braille import braille, require_braille
from n2t_shared.simulation.keyboard import Stroke, parse_keys


def typed_keys(text: str, rate: int) -> list[Stroke]:
    try:
        return parse_keys(text, rate)
    except ArgumentTypeError as error:
        raise SourceError(str(error)) from None


def timed_from(now: int, strokes: Iterable[Stroke]) -> list[Stroke]:
    return [each if each.start is None else each._replace(start=now + each.start) for each in strokes]


def draw_screen(screen: bytes, columns: int, rows: int) -> str:
    require_braille("name a .png file to save it in")
    return braille(screen, columns, rows)


def save_screen(screen: bytes, path: str) -> None:
    if not has_extension(path, ".png"):
        raise SourceError(f"{path} does not end in .png")
    from n2t_shared.simulation.picture import save_screenshot

    save_screenshot(screen, path)
