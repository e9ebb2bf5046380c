"""Measures the tools. Run it alone on a quiet machine; only ratios from one run can be compared."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import measure_commands
from emulators import measure_hack, measure_vm
from options import measure_options

SUITES = {"hack": measure_hack, "vm": measure_vm, "commands": measure_commands, "options": measure_options}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", choices=SUITES, action="append", help="run just this table")
    add("--course", type=Path, metavar="DIR", help="the course's files, with its projects in DIR/classic")
    add("--java", type=Path, metavar="DIR", help="the official tools' folder")
    for option, machine in (("--peer", "Hack"), ("--vm-peer", "VM")):
        words = "with {program} and {cycles} in its command; it prints its steady cycles a second last"
        add(option, metavar="COMMAND", help=f"another {machine} emulator, {words}")
    add(
        "--program",
        type=Path,
        metavar="FILE",
        action="append",
        default=[],
        help="one more .asm or .hack program that halts",
    )
    add("--jack", type=Path, metavar="DIR", help="a large Jack program to compile")
    options = parser.parse_args()
    with TemporaryDirectory() as work:
        for name in options.only or SUITES:
            if name in ("hack", "vm") or options.course:
                SUITES[name](options, Path(work))


if __name__ == "__main__":
    main()
