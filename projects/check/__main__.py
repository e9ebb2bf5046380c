"""Checks a tool of your own, or the whole course with these solutions. It needs the tools on the PATH."""

import os
import shlex
import shutil
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import mkdtemp

from own_tools import CHECKS, OwnTool
from results import Result
from whole_course import check_course
from workspace import PROJECTS, Workspace

EXAMPLES = """\
examples:
  check assembler "python3 assembler.py"
  check translator "java VMTranslator" --project 7 --course ~/nand2tetris/projects
  check course ~/nand2tetris/projects"""


def main() -> int:
    parser = new_parser()
    arguments = parser.parse_args()
    if arguments.course and not arguments.course.is_dir():
        parser.error(f"there is no folder {arguments.course}")
    if not shutil.which("HardwareSimulator"):
        parser.error("the Nand2Tetris tools are not on the PATH")
    if arguments.what == "course":
        sources = {"course": arguments.course}
    else:
        if not (arguments.command and shutil.which(arguments.command[0])):
            parser.error(f"there is no program to run in '{' '.join(arguments.command)}'")
        sources = {"examples": PROJECTS} | ({"course": arguments.course} if arguments.course else {})

    folder = Path(mkdtemp(prefix="check-"))
    results: list[Result] = []
    for name, source in sources.items():
        workspace = Workspace(source, folder / name, arguments.project)
        if arguments.what == "course":
            found = check_course(workspace)
        else:
            found = CHECKS[arguments.what](workspace, OwnTool(arguments.command, arguments.timeout))
        before = len(results)
        for result in found:
            print(printable(str(result)), flush=True)
            results.append(result)
        if len(results) == before:
            shutil.rmtree(folder)
            sys.exit(f"error: {source} has no project folder with anything to check")

    if failed := sum(not result.passed for result in results):
        print(f"{failed} of {len(results)} checks failed. The files are in {folder}")
        return 1
    shutil.rmtree(folder)
    print(f"All {len(results)} checks passed")
    return 0


def new_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="check", description=__doc__, epilog=EXAMPLES, formatter_class=RawDescriptionHelpFormatter
    )
    parser.set_defaults(project=None)
    add_parser = parser.add_subparsers(dest="what", required=True).add_parser
    for name, check in CHECKS.items():
        add = add_parser(name, help=check.__doc__).add_argument
        add("command", type=words, help="what runs yours; the path of a file or a folder is added to it")
        add("--course", type=Path, metavar="DIR", help="also use the files in the course's projects folder")
        add("--timeout", type=float, default=60, metavar="SECONDS", help="for each run of yours")
        if name == "translator":
            add("--project", type=int, choices=(7, 8), help="only this project's programs")
    add_parser("course", help=check_course.__doc__).add_argument("course", type=Path, metavar="DIR")
    return parser


def printable(text: str) -> str:
    """What a student's tool prints must not drive the terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def words(command: str) -> list[str]:
    return shlex.split(command, posix=os.name != "nt")


if __name__ == "__main__":
    sys.exit(main())
