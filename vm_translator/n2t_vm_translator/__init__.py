"""Translates VM code to Hack assembly."""
