import sys

from n2t_cpu_emulator.hack.cli import main

sys.exit(main())
