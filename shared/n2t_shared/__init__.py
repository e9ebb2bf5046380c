"""What the Nand2Tetris tools have in common, and TextComparer."""

import atexit
import gc

VERSION = "0.4.0"

# Every tool makes many small objects and few cycles. Searching for those as Python starts and as it
# exits would be a fifth of a short run.
gc.set_threshold(500_000)
atexit.register(gc.freeze)
