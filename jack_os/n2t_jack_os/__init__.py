"""The Jack operating system, as .jack and .vm files."""
