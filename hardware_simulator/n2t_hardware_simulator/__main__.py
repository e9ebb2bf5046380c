import sys

from n2t_hardware_simulator.cli import main

sys.exit(main())
