"""The options that all three simulators take."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from n2t_shared.command_line import ArgumentParser, ArgumentTypeError, Namespace
from n2t_shared.display import printable
from n2t_shared.files import has_extension
from n2t_shared.script.values import assignment
from n2t_shared.simulation.simulator import Simulator, Word

if TYPE_CHECKING:
    from n2t_shared.simulation.keyboard import Stroke

FULL_SPEED = 0


class RunOptions(NamedTuple):
    builtin: list[str]
    parts: list[str]  # folders to search for the chips that a chip's own folder lacks
    keys: list[Stroke]
    cycles: int | None
    settings: list[tuple[str, str]]
    printed: list[str]
    screenshot: str | None
    speed: int | None  # cycles a second, or FULL_SPEED; None for the default
    headless: bool
    window: bool
    terminal: bool
    trace: bool
    profile: bool

    @property
    def variables(self) -> set[str]:
        return {*self.printed, *(name for name, _ in self.settings)}


def add_run_options(parser: ArgumentParser, kind: type[Simulator], builtin_help: str | None) -> None:
    add = parser.add_argument
    units = f"{kind.unit}s"
    keys_help = "keys to press in order: K,Y or left,space; timed, KEY[@START][:HOLD], as in left@2s:500ms"
    add("--keys", type=lambda text: _keys(text, kind.nominal_rate), default=[], help=keys_help)
    add(
        "--cycles", metavar="N", type=_count, help=f"run a program for N {units}; bound a script's open loops"
    )
    add(
        "--set",
        dest="settings",
        metavar="NAME=VALUE",
        type=_setting,
        action="append",
        default=[],
        help=_SET_HELP,
    )
    add("--print", dest="printed", metavar="NAME", type=_names, action="extend", default=[], help=_PRINT_HELP)
    add("--screenshot", metavar="F.png", type=_file_ending(".png"), help="save the screen at the end")
    add(
        "--speed",
        metavar="HZ|max",
        type=parse_speed,
        help=f"{units} a second; in a window, {kind.nominal_rate:,}",
    )
    view = parser.add_mutually_exclusive_group().add_argument
    view("--headless", action="store_true", help="open no window, and run at full speed")
    view("--window", action="store_true", help="open a window, even for a script")
    view("--terminal", action="store_true", help="draw the screen in this terminal")
    look = parser.add_argument_group("looking into a run").add_mutually_exclusive_group().add_argument
    look("--debug", action="store_true", help="step through it at a prompt, forwards and backwards")
    look("--trace", action="store_true", help="print a line for each step")
    if kind.can_profile:
        look("--profile", action="store_true", help=f"count the {units} and calls of each function")
    parser.set_defaults(profile=False, builtin=[], parts=[])
    if builtin_help:
        add("--builtin", metavar="NAMES", type=_names, action="extend", default=[], help=builtin_help)
    add = parser.add_argument_group("many scripts").add_argument
    add(
        "--tests",
        metavar="DIR",
        help="take the scripts from DIR, and try them on each PATH: a student's folder",
    )
    add("--junit", metavar="F.xml", type=_file_ending(".xml"), help="write the results as JUnit XML")
    add("--json", metavar="F.json", type=_file_ending(".json"), help="write the results as JSON")
    add(
        "--timeout",
        metavar="SECONDS",
        type=parse_positive,
        help="fail a script that takes longer; with --tests, 60",
    )
    add(
        "--jobs",
        metavar="N",
        type=parse_positive,
        help="how many scripts may run at once; by default, one a core",
    )
    add("--watch", action="store_true", help="run again whenever a file is saved")


_SET_HELP = "set a script variable after loading, as in 'RAM[0]=5'"
_PRINT_HELP = "print a script variable at the end: 'RAM[2]', 'RAM[0..4]'"


def run_options(arguments: Namespace) -> RunOptions:
    return RunOptions(*(getattr(arguments, field) for field in RunOptions._fields))


def apply_settings(simulator: Simulator, options: RunOptions) -> None:
    if options.trace or options.profile:
        simulator.observe(options)
    for name, value in options.settings:
        assignment(simulator, Word(name, None), Word(value, None))()
    for name in options.printed:
        simulator.variable(Word(name, None))  # a misspelt name should not wait for the end of a long run


def show_results(simulator: Simulator, options: RunOptions) -> None:
    simulator.conclude()
    if options.screenshot:
        from n2t_shared.simulation.picture import save_screenshot

        save_screenshot(simulator.screen(), options.screenshot)
    for name in options.printed:
        print(printable(f"{name}={simulator.variable(Word(name, None)).get()}"))


def _keys(text: str, rate: int) -> list[Stroke]:
    from n2t_shared.simulation.keyboard import parse_keys

    return parse_keys(text, rate)


def _count(text: str) -> int:
    match = re.fullmatch(r"([0-9][0-9_,]{0,24})([kMG]?)", text)
    if not match:
        raise ArgumentTypeError(f"'{text}' is not a count, such as 5000 or 20M")
    return int(re.sub("[_,]", "", match[1])) * {"": 1, "k": 10**3, "M": 10**6, "G": 10**9}[match[2]]


def parse_positive(text: str) -> int:
    if not (number := _count(text)):
        raise ArgumentTypeError("it must be at least 1")
    return number


def parse_speed(text: str) -> int:
    return FULL_SPEED if text == "max" else parse_positive(text)


def _file_ending(extension: str) -> Callable[[str], str]:
    """An output's extension is checked, so that a forgotten file name cannot cost the input that follows."""

    def checked(path: str) -> str:
        if not has_extension(path, extension):
            raise ArgumentTypeError(f"'{path}' does not end in {extension}")
        return path

    return checked


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def _names(text: str) -> Iterator[str]:
    """Names between commas, where RAM[0..2] stands for three."""
    for name in map(str.strip, text.split(",")):
        if match := re.fullmatch(
            r"((?:RAM|ROM|Screen|temp|local|argument|this|that)\w*)\[(\d{1,5})\.\.(\d{1,5})\]", name
        ):
            first, last = sorted((int(match[2]), int(match[3])))
            yield from (f"{match[1]}[{index}]" for index in range(first, last + 1))
        else:
            yield name
