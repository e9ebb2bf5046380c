"""Translates Hack assembly to machine code, and back."""
