"""Tests and runs chips written in the Nand2Tetris HDL."""
