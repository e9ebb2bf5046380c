"""Runs a program for an exact number of cycles, compiling what is hot. It knows no instruction set."""
