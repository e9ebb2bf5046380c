"""The JackOS command: copies the OS classes that a folder lacks."""

import os

from n2t_shared.command_line import Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report, SourceError
from n2t_shared.display import printable
from n2t_shared.files import files_in, folder_name, write_whole
from n2t_shared.source import stem_of
from n2t_shared.vm.linker import OS_CLASSES, TESTED_CLASSES

CLASSES = os.path.join(os.path.dirname(__file__), "classes")

EXAMPLES = """\
  JackOS Pong             add the .vm files that another translator or emulator needs
  JackOS Pong --source    add the Jack sources instead
"""


def main() -> int:
    parser = new_parser(
        "JackOS",
        "Copies the OS classes that a folder lacks into it. It never overwrites a file.\n"
        "VMTranslator and VMEmulator find the OS by themselves, and do not need this.",
        EXAMPLES,
    )
    parser.add_argument("folder", metavar="DIR", help="the program's folder")
    parser.add_argument("--source", action="store_true", help="copy .jack files, not .vm files")
    return run_command(parser, _copy_missing)


def _copy_missing(options: Namespace, report: Report) -> None:
    folder: str = options.folder
    if not os.path.isdir(folder):
        problem = "is not a folder" if os.path.exists(folder) else "does not exist"
        raise SourceError(f"{folder} {problem}", hint="name the folder that holds your program")
    # Names are compared without case: on many file systems math.vm is Math.vm.
    present = {name.lower() for name in os.listdir(folder)}
    tests = {folder_name(folder), *map(stem_of, files_in(folder, ".tst"))}
    copied = []
    for name in OS_CLASSES:
        if f"{name.lower()}.vm" in present:
            continue
        if f"{name.lower()}.jack" in present:
            if not options.source:
                report.warning(f"{name}.jack has not been compiled", hint=f"run: JackCompiler {folder}")
        elif name in map(TESTED_CLASSES.get, tests):
            report.warning(
                f"{name} is the class under test, so it was not copied",
                hint=f"put your {name}.jack in {folder} and compile it",
            )
        else:
            file_name = name + (".jack" if options.source else ".vm")
            with open(os.path.join(CLASSES, file_name), "rb") as file:
                write_whole(os.path.join(folder, file_name), file.read())
            copied.append(file_name)
    outcome = f"Copied {', '.join(copied)}" if copied else "Nothing to copy"
    print(printable(f"{outcome} to {folder}"))
