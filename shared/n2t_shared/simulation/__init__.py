"""What the three simulators have in common: their command line, plain runs, the screen and the keyboard."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame greets on standard output as it is imported
