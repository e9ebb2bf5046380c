"""Facts of the Hack platform."""

WORD_MASK = 0xFFFF
SIGN_BIT = 0x8000
LARGEST_CONSTANT = 0x7FFF
ROM_SIZE = 32768

SP, LCL, ARG, THIS, THAT = range(5)
TEMP = 5
TEMP_SIZE = 8
STATIC = 16
STACK = 256
HEAP = 2048
SCREEN = 16384
KBD = 24576

FRAME_SIZE = 5  # the return address, then LCL, ARG, THIS and THAT
SCREEN_WIDTH = 512
SCREEN_HEIGHT = 256

# What a plain run is paced at, and what the OS's Sys.wait is tuned to.
NOMINAL_CLOCK = 2_000_000  # Hack instructions a second: the course's Pong.asm then draws 30 frames a second


def signed(word: int) -> int:
    return ((word & WORD_MASK) ^ SIGN_BIT) - SIGN_BIT
