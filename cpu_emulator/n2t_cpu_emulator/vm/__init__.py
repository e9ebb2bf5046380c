"""The VMEmulator: VM commands."""
