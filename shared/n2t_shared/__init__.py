"""What the Nand2Tetris tools have in common, and TextComparer."""

VERSION = "0.1.0"
