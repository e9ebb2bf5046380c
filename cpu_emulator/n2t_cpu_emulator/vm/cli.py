"""The VMEmulator command."""

from n2t_cpu_emulator.vm.emulator import VMEmulator
from n2t_shared.command_line import Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import files_in
from n2t_shared.simulation.command import simulate
from n2t_shared.simulation.options import add_run_options

EXAMPLES = """\
  VMEmulator BasicTestVME.tst   run a test script
  VMEmulator projects           run every script of this tool's in and below a folder
  VMEmulator Pong               play a folder of .vm files in a window; missing OS classes are supplied
  VMEmulator Average --headless --keys 2,enter,4,enter,8,enter --screenshot average.png
"""


def main() -> int:
    parser = new_parser(VMEmulator.name, "Run VM code, by test script or on its own.", EXAMPLES)
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="scripts or folders; or a .vm file or folder"
    )
    add_run_options(parser, VMEmulator, "use our OS classes of these names, even if the folder has its own")

    def command(arguments: Namespace, report: Report) -> int:
        return simulate(parser, arguments, report, VMEmulator, _is_program)

    return run_command(parser, command)


def _is_program(folder: str) -> bool:
    return bool(files_in(folder, ".vm") or files_in(folder, ".jack"))
