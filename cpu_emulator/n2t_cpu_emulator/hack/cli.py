"""The CPUEmulator command."""

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.command_line import new_parser, run_command
from n2t_shared.simulation.command import simulate
from n2t_shared.simulation.options import add_run_options

EXAMPLES = """\
  CPUEmulator Mult.tst       run a test script
  CPUEmulator projects       run every script of this tool's in and below a folder
  CPUEmulator Pong.hack      play a program in a window
  CPUEmulator Max.asm --headless --set 'RAM[0]=3' --set 'RAM[1]=5' --print 'RAM[2]'
"""


def main() -> int:
    parser = new_parser(CPUEmulator.name, "Run Hack machine code, by test script or on its own.", EXAMPLES)
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="scripts or folders; or a .hack or .asm file"
    )
    add_run_options(parser, CPUEmulator, builtin_help=None)
    return run_command(parser, lambda arguments, report: simulate(parser, arguments, report, CPUEmulator))
