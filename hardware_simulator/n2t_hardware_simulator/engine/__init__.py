"""From a checked chip to running code: a circuit of word operations, its routines, and their machine."""
