"""The CPUEmulator: Hack machine code."""
