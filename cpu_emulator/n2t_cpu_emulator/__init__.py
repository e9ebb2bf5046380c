"""Runs Hack machine code and VM code."""
