"""The CPUEmulator command."""

from n2t_cpu_emulator.hack.emulator import CPUEmulator
from n2t_shared.command_line import Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.simulation.command import simulate
from n2t_shared.simulation.options import add_run_options, run_options

EXAMPLES = """\
  CPUEmulator Mult.tst       run a test script
  CPUEmulator projects       run every script of this tool's in and below a folder
  CPUEmulator Pong.hack      play a program in a window
  CPUEmulator Max.asm --headless --set 'RAM[0]=3' --set 'RAM[1]=5' --print 'RAM[2]'
"""


def run() -> int:
    parser = new_parser(CPUEmulator.name, "Run Hack machine code, by test script or on its own.", EXAMPLES)
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="scripts or folders; or a .hack or .asm file"
    )
    add_run_options(parser, CPUEmulator, builtin_help=None)
    against_help = "run a translator's .asm beside this VM code, and name the function where they part ways"
    parser.add_argument("--against", metavar="X.vm|DIR", help=against_help)

    def command(arguments: Namespace, report: Report) -> int:
        if not arguments.against:
            return simulate(parser, arguments, report, CPUEmulator)
        for name, value in vars(arguments).items():
            if value and name not in ("paths", "against", "settings", "keys", "cycles", "headless"):
                parser.error("--against goes only with --set, --keys and --cycles")
        if len(arguments.paths) > 1:
            parser.error("--against takes one .asm file, or one script")
        from n2t_cpu_emulator.debug.translation import check_translation

        check_translation(arguments.paths[0], arguments.against, run_options(arguments), report)
        return 0

    return run_command(parser, command)
